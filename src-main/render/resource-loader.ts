import { LRUCache } from 'lru-cache';
import type { LimitFunction } from 'p-limit';
import type { Protocol } from 'puppeteer-core';
import type { Settings } from '../../src-shared/settings.ts';
import type { Line } from '../crawl/line.ts';
import type { RobotsKeeper } from '../crawl/robots-keeper.ts';
import { Scope } from '../crawl/scope.ts';
import type { FetchResult, Response } from '../fetch/result.ts';
import { looksLikeAction } from '../page/actions.ts';
import { LIMITS } from '../page/limits.ts';
import { originOf } from '../page/references.ts';
import { isTracker } from './trackers.ts';

export type PausedRequest = Pick<Protocol.Fetch.RequestPausedEvent, 'request' | 'resourceType'>;

/** Why Sitewalk answers a page's request without asking anyone. */
export type Refusal = 'robots' | 'tracker' | 'unwanted';

export interface LoadOptions {
  /** Aborts the request while it is queued. A static file that has been sent is read to its end, for the next page. */
  signal: AbortSignal;
  /** What is fetched again even if it is cached. */
  bypassesCache: 'nothing' | 'data' | 'everything';
  /** The Chrome instance's limit on concurrent requests to the host of `url`. */
  limit: LimitFunction;
  /** Called when the request has left Sitewalk's queues. */
  onStart(): void;
}

const CACHE_BYTES = 100_000_000;
const ENTRY_BYTES = 2_000;
const STATIC_TYPES = new Set(['Script', 'Stylesheet', 'Image', 'Font']);
const UNWANTED_TYPES = new Set(['Document', 'Media', 'Manifest', 'Prefetch', 'CSPViolationReport', 'TextTrack']);
/** POST is how GraphQL and many search APIs read, and Googlebot sends it too. */
const ALLOWED_METHODS = new Set(['GET', 'HEAD', 'POST', 'OPTIONS']);
const OWN_HEADERS =
  /^(host|connection|content-length|transfer-encoding|upgrade|keep-alive|expect|if-none-match|if-modified-since)$/;

function isShareable({ status, headers }: Response, isStatic: boolean): boolean {
  const control = `${headers['cache-control'] ?? ''}`;
  if (/no-store/i.test(control) || /cookie|authorization|\*/i.test(`${headers.vary ?? ''}`)) return false;
  return (
    (status === 200 || (isStatic && [301, 308, 404, 410].includes(status))) &&
    (isStatic || /max-age=[1-9]/.test(control))
  );
}

/** Fetches the requests of rendered pages with Sitewalk's own client, so that scope, credentials and pacing apply. */
export class ResourceLoader {
  private readonly cache = new LRUCache<string, Response>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body }) => (body?.length ?? 0) + ENTRY_BYTES,
  });
  private readonly loading = new Map<string, Promise<unknown>>();
  private readonly scope: Scope;

  constructor(
    private readonly settings: Settings,
    private readonly line: Line,
    private readonly robots: RobotsKeeper,
  ) {
    this.scope = new Scope('http://unused/', settings);
  }

  getCached(url: string): Response | undefined {
    return this.cache.get(url);
  }

  async load(url: string, paused: PausedRequest, options: LoadOptions): Promise<FetchResult | Refusal> {
    const headers = Object.fromEntries(
      Object.entries(paused.request.headers).flatMap(([name, value]) =>
        OWN_HEADERS.test(name.toLowerCase()) ? [] : [[name.toLowerCase(), value]],
      ),
    );
    const refusal = await this.getRefusal(url, paused, headers);
    if (refusal) return refusal;
    const { method, postDataEntries } = paused.request;
    const isStatic = STATIC_TYPES.has(paused.resourceType);
    const { signal, bypassesCache, limit, onStart } = options;
    const usesCache = bypassesCache === 'nothing' || (bypassesCache === 'data' && isStatic);
    const mayShare = method === 'GET' && usesCache && !headers.range;
    if (mayShare && this.loading.has(url)) await this.loading.get(url);
    const cached = mayShare && this.getCached(url);
    if (cached) return cached;

    const { line, settings } = this;
    const request = {
      method,
      headers,
      body: postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))),
      keep: () => LIMITS.pageBytes,
      ttfbLimitMs: Math.max(line.ttfbLimitMs, settings.renderTimeoutSeconds * 1000),
      signal: isStatic ? undefined : signal,
    };
    const fetched = limit(async () => {
      signal.throwIfAborted();
      const slot = line.isInternal(url) ? await line.scheduler.acquireSlot('subresource', signal) : null;
      onStart();
      const result = await line.send(url, slot, request);
      if (mayShare && result.kind === 'response' && isShareable(result, isStatic)) {
        // A cached Set-Cookie would pass from page to page.
        this.cache.set(url, { ...result, headers: { ...result.headers, 'set-cookie': undefined } });
      }
      return result;
    });
    if (mayShare && isStatic)
      this.loading.set(
        url,
        fetched.catch(() => undefined).then(() => this.loading.delete(url)),
      );
    return fetched;
  }

  private async getRefusal(url: string, { request, resourceType }: PausedRequest, headers: Record<string, string>) {
    const { settings, line } = this;
    if (settings.blockTrackers && (resourceType === 'Ping' || isTracker(url))) return 'tracker';
    const isPrefetch =
      /prefetch/.test(`${headers.purpose}${headers['sec-purpose']}`) || 'next-router-prefetch' in headers;
    const isTabIcon = resourceType === 'Other' && headers.accept?.startsWith('image/');
    if (UNWANTED_TYPES.has(resourceType) || isPrefetch || isTabIcon || !ALLOWED_METHODS.has(request.method))
      return 'unwanted';
    const isInternal = line.isInternal(url);
    if (this.scope.objection(url, isInternal, false)) return 'unwanted';
    if (!isInternal) return null;
    const mayAct = line.credentials.holdsSecretsFor(originOf(url)) && !settings.followActions;
    if (mayAct && looksLikeAction(url)) return 'unwanted';
    return settings.obeyRobots && (await this.robots.load(url)).objection(url) ? 'robots' : null;
  }
}
