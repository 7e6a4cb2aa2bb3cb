import { setMaxListeners } from 'node:events';
import type { Access, Pacing, Settings } from '../../src-shared/settings.ts';
import type { AddressGuard } from '../fetch/addresses.ts';
import { WALL_STATUSES } from '../fetch/bot-wall.ts';
import { HttpClient, type Request } from '../fetch/client.ts';
import { Credentials } from '../fetch/credentials.ts';
import { type FetchResult, isHtmlType } from '../fetch/result.ts';
import { type Clock, systemClock } from '../lib/clock.ts';
import { LIMITS } from '../page/limits.ts';
import { siteOf } from '../page/references.ts';
import type { Tallies } from '../store/notes.ts';
import { Meter } from './meter.ts';
import { admitNamedHosts, guardFor } from './reach.ts';
import { RequestScheduler, type Slot } from './request-scheduler.ts';
import type { Get } from './robots-file.ts';

const WALL_BYTES = 300_000;

/** Keeps the body of an HTML page, and of a refusal that may be a bot wall. */
export const keepPage: Request['keep'] = (status, type) =>
  isHtmlType(type) && status === 200 ? LIMITS.pageBytes : WALL_STATUSES.has(status) ? WALL_BYTES : 0;

/** The one way out to the network. Everything to the site is paced and counted, and nothing leaves once it is cut. */
export class Line {
  readonly clock: Clock = systemClock;
  readonly scheduler: RequestScheduler;
  readonly meter: Meter;
  readonly credentials: Credentials;
  readonly client: HttpClient;
  readonly ttfbLimitMs: number;
  /** Until the start page has landed, this knows only the typed host. */
  isInternal: (url: string) => boolean;
  private readonly guard: AddressGuard;
  private readonly controller = new AbortController();

  constructor(
    private readonly typedUrl: string,
    private readonly settings: Settings,
    access: Access,
    pacing: Pacing,
    tallies: Tallies,
  ) {
    this.guard = guardFor(access);
    this.isInternal = (url) => siteOf(url) === siteOf(typedUrl);
    // Every open wait listens to it.
    setMaxListeners(0, this.signal);
    this.ttfbLimitMs = settings.ttfbLimitSeconds * 1000;
    this.scheduler = new RequestScheduler(pacing, this.signal, this.clock);
    this.meter = new Meter(tallies);
    this.credentials = new Credentials(new URL(typedUrl), access);
    this.client = new HttpClient({
      userAgent: settings.userAgent,
      proxy: access.proxy,
      guard: this.guard,
      credentials: this.credentials,
      trusts: (origin) => settings.trustCertificate && this.isInternal(`${origin}/`),
    });
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  admitNamedHosts(): Promise<void> {
    return admitNamedHosts(this.guard, this.typedUrl, this.settings);
  }

  /** From now on, shares the rate limit with every other audit of this URL's host. */
  shareHostOf(url: string): void {
    this.scheduler.joinHost(siteOf(url));
  }

  /** Ends every request and wait at once; they throw. */
  async cut(): Promise<void> {
    this.controller.abort();
    await this.client.close();
  }

  /** `slot` is null only for a request to an external host. */
  async send(url: string, slot: Slot | null, request: Partial<Request> & Pick<Request, 'keep'>): Promise<FetchResult> {
    if (slot) this.meter.requested();
    const result = await this.client.fetch(url, { ttfbLimitMs: this.ttfbLimitMs, onSent: slot?.markSent, ...request });
    if (slot) this.meter.answered(result);
    this.signal.throwIfAborted();
    slot?.release(request.signal?.aborted ? undefined : { url, result });
    return result;
  }

  async page(url: string, options: Partial<Pick<Request, 'ttfbLimitMs' | 'method'>> = {}): Promise<FetchResult> {
    return this.send(url, await this.scheduler.acquireSlot('page'), { keep: keepPage, ...options });
  }

  /** For robots.txt and sitemaps. */
  readonly file: Get = async (url, maxBytes) => {
    const isInternal = this.isInternal(url);
    if (!isInternal && !this.settings.checkExternal) return null;
    const slot = isInternal ? await this.scheduler.acquireSlot('resource') : null;
    return this.send(url, slot, { keep: (status) => (status < 300 ? maxBytes : 0) });
  };
}
