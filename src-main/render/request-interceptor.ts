import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';
import type { CDPSession, Protocol } from 'puppeteer-core';
import { MAX_REQUESTS_PER_INSTANCE } from '../crawl/request-scheduler.ts';
import type { FetchResult, Response } from '../fetch/result.ts';
import { decodeText } from '../page/read-page.ts';
import { Kind, type Reference, reference, resolveUrl, withoutQuery } from '../page/references.ts';
import { getEndpoint } from './endpoints.ts';
import type { QueueTimer } from './queue-timer.ts';
import { isFailedResult, type PageRequest } from './request-log.ts';
import type { LoadOptions, Refusal, ResourceLoader } from './resource-loader.ts';

const KINDS = new Map<string, Kind>([
  ['Script', Kind.script],
  ['Stylesheet', Kind.style],
  ['Font', Kind.font],
  ['Image', Kind.decoration],
]);
/** What a page's content may depend on. */
const AWAITED = new Map<string, PageRequest['type']>([
  ['Script', 'script'],
  ['Stylesheet', 'style'],
  ['XHR', 'data'],
  ['Fetch', 'data'],
]);
// They describe the connection, which Chrome does not have, or would make it remember something.
const DROPPED_HEADERS =
  /^(content-(encoding|length|disposition)|transfer-encoding|connection|keep-alive|alt-svc|strict-transport-security|report-to|reporting-endpoints|nel|clear-site-data|www-authenticate|cross-origin-opener-policy|speculation-rules)$/;
const DOWNLOAD = /\.(pdf|zip|gz|exe|msi|dmg|pkg|apk|deb|csv|xlsx?|docx?|pptx?|mp[34]|bin|iso)$/i;
const POLLING_REQUESTS = 3;
const MAX_REQUESTS = 1_000;

function fulfilment({ status, headers, body }: Pick<Response, 'status' | 'headers' | 'body'>) {
  const responseHeaders = Object.entries(headers).flatMap(([name, lines = []]) =>
    DROPPED_HEADERS.test(name) ? [] : lines.map((value) => ({ name, value })),
  );
  return { responseCode: status, responsePhrase: 'OK', responseHeaders, body: body?.toString('base64') ?? '' };
}

/** Left to guess an encoding, Chrome may guess another than the extractor, and every title would seem to change. */
function withKnownCharset(page: Response): Response {
  if (!page.body || /charset/i.test(`${page.headers['content-type']}`)) return page;
  const headers = { ...page.headers, 'content-type': [`${page.type}; charset=utf-8`] };
  return { ...page, headers, body: Buffer.from(decodeText(page.body)) };
}

export interface InterceptorOptions extends Pick<LoadOptions, 'bypassesCache'> {
  session: CDPSession;
  loader: ResourceLoader;
  queueTimer: QueueTimer;
  page: { url: string; response: Response; frameId: string };
  isInternal(url: string): boolean;
  getLimit(url: string): LimitFunction;
}

interface EndpointState {
  controller: AbortController;
  consecutiveFailureCount: number;
}

/** Answers the requests of one page, and records what they show about it. */
export class RequestInterceptor {
  /** The awaited requests that were sent. */
  readonly pageRequests: PageRequest[] = [];
  readonly references: Reference[] = [];
  /** Requests for scripts, styles and data that have not ended. */
  readonly awaited = new Set<string>();
  /** Requests that Sitewalk is still fetching. */
  fetching = 0;
  scriptsLoaded = 0;
  isPolling = false;
  hasLeft = false;
  setCookies: boolean;
  /** Sitewalk kept something from the page, which may make its scripts fail. */
  hadBlockedRequest = false;
  private isServed = false;
  private requests = 0;
  private readonly sizes = new Map<string, number>();
  private readonly repeats = new Map<string, number>();
  private readonly completedRequestKeys = new Set<string>();
  private readonly endpoints = new Map<string, EndpointState>();
  private isEnded = false;

  constructor(private readonly options: InterceptorOptions) {
    this.setCookies = options.page.response.headers['set-cookie'] !== undefined;
  }

  get transferredBytes(): number {
    return [...this.sizes.values()].reduce((sum, bytes) => sum + bytes, this.options.page.response.received);
  }

  isLargeBitmap(url: string): boolean {
    return (
      (this.sizes.get(url) ?? 0) > 50_000 && !/svg/.test(this.options.loader.getCached(url)?.type ?? url.slice(-4))
    );
  }

  end(): void {
    this.isEnded = true;
    for (const { controller } of this.endpoints.values()) controller.abort();
  }

  /** Also called for what Chrome takes from its own memory, and so never pauses. */
  started({ requestId, request, type = 'Other' }: Protocol.Network.RequestWillBeSentEvent): void {
    const url = this.isServed && request.url.startsWith('http') && resolveUrl(request.url);
    if (!url) return;
    if (AWAITED.has(type)) this.awaited.add(requestId);
    if (type === 'Script') this.scriptsLoaded++;
    const known = KINDS.has(type) && this.options.loader.getCached(url);
    if (known) this.note(url, type, known);
  }

  async answer(paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId } = paused;
    const reply = await this.replyTo(paused).catch(() => null);
    if (reply) await this.options.session.send('Fetch.fulfillRequest', { requestId, ...fulfilment(reply) });
    else await this.options.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  private async replyTo(paused: Protocol.Fetch.RequestPausedEvent) {
    const { request, resourceType, frameId } = paused;
    const url = resolveUrl(request.url);
    if (resourceType === 'Document' && frameId === this.options.page.frameId)
      return this.navigation(url, request.method);
    // Until this page is served, requests are the last one's.
    if (!url || !this.isServed || this.isEnded || ++this.requests > MAX_REQUESTS) return null;
    if (resourceType === 'XHR' || resourceType === 'Fetch') {
      const count = (this.repeats.get(withoutQuery(url)) ?? 0) + 1;
      this.repeats.set(withoutQuery(url), count);
      this.isPolling ||= count >= POLLING_REQUESTS;
    }
    this.fetching++;
    const result = await this.loadResource(url, paused).finally(() => this.fetching--);
    if (typeof result === 'string') {
      this.hadBlockedRequest ||= AWAITED.has(resourceType);
      if (result === 'robots' && AWAITED.has(resourceType))
        this.references.push(reference(url, KINDS.get(resourceType) ?? Kind.data));
      return null;
    }
    if (result.kind === 'failed') return null;
    this.note(url, resourceType, result);
    this.setCookies ||= result.headers['set-cookie'] !== undefined;
    return result;
  }

  private async loadResource(url: string, paused: Protocol.Fetch.RequestPausedEvent): Promise<FetchResult | Refusal> {
    const { loader, queueTimer, page, bypassesCache, isInternal, getLimit } = this.options;
    const { method, postData = '' } = paused.request;
    const endpoint = getEndpoint(url, page.url);
    const state = this.endpoints.getOrInsertComputed(endpoint, () => {
      const controller = new AbortController();
      setMaxListeners(MAX_REQUESTS, controller.signal);
      return { controller, consecutiveFailureCount: 0 };
    });
    const { signal } = state.controller;
    // A repeat of a completed request is a poll. Its queue time counts against the render timeout, which a long
    // Crawl-delay would otherwise multiply.
    const key = `${method} ${url} ${postData}`;
    const dequeue = this.completedRequestKeys.has(key) ? undefined : queueTimer.enqueue();
    const type = AWAITED.get(paused.resourceType);
    let request: PageRequest | undefined;
    const onStart = () => {
      dequeue?.();
      if (!type) return;
      request = { url, method, type, endpoint, isInternal: isInternal(url), startedAt: performance.now() };
      this.pageRequests.push(request);
    };
    const result = await loader
      .load(url, paused, { signal, bypassesCache, limit: getLimit(url), onStart })
      .finally(dequeue);
    this.completedRequestKeys.add(key);
    if (typeof result === 'string') return result;
    if (request) request.result = result;
    state.consecutiveFailureCount = isFailedResult(result) ? state.consecutiveFailureCount + 1 : 0;
    // The page's remaining requests to a failing endpoint would only add load, and delay the detection of an outage.
    if (state.consecutiveFailureCount >= MAX_REQUESTS_PER_INSTANCE) state.controller.abort();
    return result;
  }

  /** The first is the page itself, which Sitewalk has fetched. Any other is noted and stopped, so the page stays. */
  private navigation(url: string | null, method: string): Response | null {
    if (!this.isServed) {
      this.isServed = url === this.options.page.url;
      return this.isServed ? withKnownCharset(this.options.page.response) : null;
    }
    if (
      url &&
      url !== this.options.page.url &&
      method === 'GET' &&
      !this.hasLeft &&
      !DOWNLOAD.test(withoutQuery(url))
    ) {
      this.references.push(reference(url, Kind.scriptRedirect));
      this.hasLeft = true;
    }
    return null;
  }

  private note(url: string, type: string, response: Response): void {
    const kind = KINDS.get(type);
    // Other sites' scripts load further files, about which this site can do nothing.
    if (kind && !this.sizes.has(url) && this.options.isInternal(url)) this.references.push(reference(url, kind));
    this.sizes.set(url, response.received);
  }
}
