import type { Bottleneck } from '../../src-shared/progress.ts';
import type { Pacing } from '../../src-shared/settings.ts';
import { type FetchResult, retryAfterMs, statusOf } from '../fetch/result.ts';
import type { Clock } from '../lib/clock.ts';
import { Governor } from './governor.ts';
import { MAX_TRANSIT_MS, RateLimiter } from './rate-limiter.ts';
import { type RateClass, SharedHost } from './shared-host.ts';

/** `resource` is a file that the crawler checks; `subresource` is anything that a rendered page requests. */
export type RequestKind = 'page' | 'resource' | 'subresource';

/** Permit for one HTTP request. Call `markSent` when it is written to the socket, and `release` when it completes. */
export interface Slot {
  markSent(): void;
  /** Without `exchange`, the request was cancelled and is no evidence of the server's state. */
  release(exchange?: { url: string; result: FetchResult }): void;
}

interface Waiter {
  kind: RequestKind;
  grant(): void;
}

/** A Retry-After above this pauses the crawl. */
export const MAX_HOLD_MS = 120_000;
/** The connection limit that browsers apply to one HTTP/1.1 host. */
export const MAX_REQUESTS_PER_INSTANCE = 6;
/** The ceiling on resources and subresources together, as a multiple of `pacing.rate`. */
const RESOURCE_RATE_FACTOR = 10;
/** The governor's full gap between each of a page's requests would delay the detection of an outage by minutes. */
const MAX_SUBRESOURCE_GAP_MS = 250;
const SLOW_SERVER_MS = 500;
/** Keeps an extreme Crawl-delay within the 32-bit range of a timer. */
const MAX_TIMER_MS = 60_000;

const OVERLOAD_STATUSES = new Set([429, 502, 503, 504]);

function indicatesOverload(result: FetchResult, kind: RequestKind): boolean {
  if (result.kind === 'response') return OVERLOAD_STATUSES.has(result.status);
  // A healthy server lets a page's long poll time out.
  return result.cause === 'reset' || (result.cause === 'timeout' && kind !== 'subresource');
}

const getRateClass = (kind: RequestKind): RateClass => (kind === 'page' ? 'page' : 'resource');

/** Resources with comparable response times. A style sheet from disk is no baseline for a generated thumbnail. */
function getLatencyClass(url: string, mediaType: string): string {
  const [, , , first = '', ...deeper] = (url.split('?', 1)[0] as string).split('/');
  return `${mediaType.split('/', 1)[0]} ${deeper.length > 0 ? first : ''} ${url.includes('?')}`;
}

/** Grants a slot to every request to the audited host, by threads, rate, Crawl-delay, Retry-After and the governor. */
export class RequestScheduler {
  crawlDelayMs = 0;
  /** What last kept a request waiting. */
  bottleneck: Bottleneck | null = null;
  /** The Retry-After of a 429 that exceeds `MAX_HOLD_MS`, or 0. */
  longHoldMs = 0;
  /** Whether a status has proved, on this site, to mean overload (true) or a fault of single URLs (false). */
  readonly isOverloadByStatus = new Map<number, boolean>();
  /** False while failures are verified, since the verifier sets its own gaps. */
  isGoverned = true;
  /** Caps `crawlDelayMs` until the audit exists: before that, no screen explains or overrides a long delay. */
  maxDelayMs = Number.POSITIVE_INFINITY;
  readonly governor = new Governor();
  /** Called when `hasCapacity` may have become true. */
  onCapacity = () => {};

  private host = new SharedHost();
  /** Holds this audit to its share of the host's rate. */
  private readonly fairShares = { page: new RateLimiter(), resource: new RateLimiter() };
  private readonly waiters = new Set<Waiter>();
  private readonly openCounts = { page: 0, resource: 0, subresource: 0 };
  private readonly typicalTtfbMs = { page: 0, resource: 0 };
  private lastStartAt = Number.NEGATIVE_INFINITY;
  private timer: { dueAt: number; cancel(): void } | null = null;

  constructor(
    private settings: Pacing,
    private readonly signal: AbortSignal,
    private readonly clock: Clock,
  ) {
    this.host.sharers.add(this);
    signal.addEventListener('abort', () => {
      this.timer?.cancel();
      this.host.leave(this);
    });
  }

  get pacing(): Pacing {
    return this.settings;
  }

  set pacing(pacing: Pacing) {
    this.settings = pacing;
    if (!pacing.governor) this.governor.release();
    this.host.wakeAll();
  }

  /** Why the crawl waits or has slowed down. */
  get explanation(): string | null {
    const heldSeconds = Math.ceil((this.host.holdUntil - this.clock.getTimeMs()) / 1000);
    if (heldSeconds > 0) return `The site asked Sitewalk to wait (Retry-After): ${heldSeconds} s to go.`;
    if (this.delayMs > 0) return `robots.txt asks for ${this.delayMs / 1000} s between requests (Crawl-delay).`;
    if (this.governor.isSlowing) return 'The server shows strain, so the governor has slowed the crawl.';
    const { rate, sharers } = this.host;
    if (rate === null || sharers.size < 2) return null;
    return `${sharers.size} audits of this host are running, and share its rate limit of ${rate} a second.`;
  }

  /** Shares the rate limit, Crawl-delay and Retry-After with the other audits of `hostName` in this process. */
  joinHost(hostName: string): void {
    if (this.signal.aborted) return;
    const [previous, host] = [this.host, SharedHost.named(hostName)];
    if (host === previous) return;
    host.sharers.add(this);
    host.holdUntil = Math.max(host.holdUntil, previous.holdUntil);
    if (previous.lastArrival.at > host.lastArrival.at) host.lastArrival = previous.lastArrival;
    this.host = host;
    previous.leave(this);
  }

  /** Whether `takeSlot(kind)` may be called now. If not, `onCapacity` is called when that may have changed. */
  hasCapacity(kind: RequestKind): boolean {
    for (const waiter of this.waiters) if (waiter.kind === kind) return false;
    return this.isWithinLimits(kind);
  }

  /** Waits for a slot, ahead of callers that poll `hasCapacity`. Rejects if `signal` or the audit is aborted. */
  acquireSlot(kind: RequestKind, signal?: AbortSignal): Promise<Slot> {
    return new Promise((resolve, reject) => {
      const signals = signal ? [this.signal, signal] : [this.signal];
      for (const source of signals) source.throwIfAborted();
      if (this.hasCapacity(kind)) return resolve(this.takeSlot(kind));
      const removeWaiter = () => {
        this.waiters.delete(waiter);
        for (const source of signals) source.removeEventListener('abort', onAbort);
      };
      const onAbort = ({ target }: Event) => {
        removeWaiter();
        reject((target as AbortSignal).reason);
        this.onCapacity();
      };
      const grant = () => {
        removeWaiter();
        resolve(this.takeSlot(kind));
      };
      const waiter = { kind, grant };
      this.waiters.add(waiter);
      for (const source of signals) source.addEventListener('abort', onAbort);
    });
  }

  takeSlot(kind: RequestKind): Slot {
    const { host, clock } = this;
    const startedAt = clock.getTimeMs();
    const rateClass = getRateClass(kind);
    const records = this.getRateLimits(rateClass).map(([limiter, rate]) => limiter.start(startedAt, rate));
    const arrival = { at: Number.POSITIVE_INFINITY };
    host.lastArrival = arrival;
    this.lastStartAt = startedAt;
    this.openCounts[kind]++;
    const inFlight = this.openCount;
    this.governor.started(startedAt);
    const markSent = () => {
      this.lastStartAt = clock.getTimeMs();
      arrival.at = this.lastStartAt + MAX_TRANSIT_MS;
      for (const record of records) RateLimiter.sent(record, this.lastStartAt);
      if (this.delayMs > 0) host.wakeAll();
    };
    const release: Slot['release'] = (exchange) => {
      const now = clock.getTimeMs();
      this.openCounts[kind]--;
      arrival.at = Math.min(arrival.at, now);
      for (const record of records) RateLimiter.answered(record, now, this.typicalTtfbMs[rateClass]);
      if (exchange) this.recordResult(exchange.url, exchange.result, kind, { startedAt, inFlight });
      host.wakeAll();
    };
    return { markSent, release };
  }

  /** Grants what slots are free to the waiters, in their order of arrival. */
  wake(): void {
    if (this.signal.aborted) return;
    for (const waiter of this.waiters) if (this.isWithinLimits(waiter.kind)) waiter.grant();
    this.onCapacity();
  }

  private get openCount(): number {
    const { page, resource, subresource } = this.openCounts;
    return page + resource + subresource;
  }

  private get delayMs(): number {
    return this.settings.obeyCrawlDelay ? Math.min(this.crawlDelayMs, this.maxDelayMs) : 0;
  }

  private getRateLimits(rateClass: RateClass): [limiter: RateLimiter, rate: number][] {
    const { rate: pageRate, sharers, limiters } = this.host;
    if (pageRate === null) return [];
    const rate = rateClass === 'page' ? pageRate : pageRate * RESOURCE_RATE_FACTOR;
    const hostLimit: [RateLimiter, number] = [limiters[rateClass], rate];
    return sharers.size > 1 ? [hostLimit, [this.fairShares[rateClass], rate / sharers.size]] : [hostLimit];
  }

  private recordResult(
    url: string,
    result: FetchResult,
    kind: RequestKind,
    start: { startedAt: number; inFlight: number },
  ): void {
    const now = this.clock.getTimeMs();
    const status = statusOf(result);
    if (result.kind === 'response' && (status === 429 || status === 503)) {
      const waitMs = retryAfterMs(result, Date.now()) ?? 0;
      if (waitMs <= MAX_HOLD_MS) this.host.holdUntil = Math.max(this.host.holdUntil, now + waitMs);
      // A 503 may be one maintenance page, which the failure verifier tells from an outage.
      else if (status === 429) this.longHoldMs = waitMs;
    }
    const isGoverned = this.settings.governor && this.isGoverned;
    // Errors and redirects answer quickly under any load, and would lower the baseline.
    if (result.kind === 'response' && status === 200) {
      const { ttfbMs, type } = result;
      const rateClass = getRateClass(kind);
      this.typicalTtfbMs[rateClass] += (ttfbMs - this.typicalTtfbMs[rateClass]) / 8;
      const latencyClass = kind === 'page' ? 'page' : getLatencyClass(url, type);
      if (isGoverned) this.governor.recordLatency(latencyClass, { ...start, ttfbMs }, now);
      return;
    }
    const isSilentSubresource = kind === 'subresource' && status === 0;
    const provedOverload = isSilentSubresource ? undefined : this.isOverloadByStatus.get(status);
    if (isGoverned && (provedOverload ?? indicatesOverload(result, kind))) this.governor.recordOverload(start, now);
  }

  private isWithinLimits(kind: RequestKind): boolean {
    const { threads } = this.settings;
    const { sharers, holdUntil, lastArrival } = this.host;
    const { governor, delayMs, openCount } = this;
    const now = this.clock.getTimeMs();
    if (this.longHoldMs > 0) return false;
    if (holdUntil > now) return this.deny('retry-after', holdUntil - now);
    if (delayMs > 0) {
      const delayEndsAt = Math.max(lastArrival.at + delayMs, this.lastStartAt + delayMs * sharers.size);
      if (now < delayEndsAt) return this.deny('crawl-delay', delayEndsAt - now);
    }
    const usesThread = kind !== 'subresource';
    const isFull =
      (usesThread && openCount - this.openCounts.subresource >= threads) ||
      openCount >= threads * MAX_REQUESTS_PER_INSTANCE;
    if (isFull) return this.deny(this.typicalTtfbMs.page > SLOW_SERVER_MS ? 'server' : 'threads');
    if (openCount >= governor.concurrency) return this.deny('server');
    const gapMs = usesThread ? governor.gapMs : Math.min(governor.gapMs, MAX_SUBRESOURCE_GAP_MS);
    const gapEndsAt = this.lastStartAt + gapMs;
    if (this.isGoverned && now < gapEndsAt) return this.deny('server', gapEndsAt - now);
    let waitMs = 0;
    for (const [limiter, rate] of this.getRateLimits(getRateClass(kind)))
      waitMs = Math.max(waitMs, limiter.waitMs(now, rate));
    return waitMs === 0 || this.deny('rate-limit', waitMs);
  }

  /** Without `waitMs`, the limit lifts when a slot is released. */
  private deny(reason: Bottleneck, waitMs?: number): false {
    this.bottleneck = reason;
    if (waitMs === undefined || this.signal.aborted) return false;
    const delayMs = Math.min(Math.ceil(waitMs), MAX_TIMER_MS);
    const dueAt = this.clock.getTimeMs() + delayMs;
    if (this.timer && this.timer.dueAt <= dueAt) return false;
    this.timer?.cancel();
    const cancel = this.clock.setTimer(delayMs, () => {
      this.timer = null;
      this.wake();
    });
    this.timer = { dueAt, cancel };
    return false;
  }
}
