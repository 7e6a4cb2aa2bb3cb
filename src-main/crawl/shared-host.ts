import { RateLimiter } from './rate-limiter.ts';

export interface Sharer {
  readonly pacing: { rate: number | null };
  /** Called when the others, or their rates, have changed. */
  wake(): void;
}

export type RateClass = 'page' | 'resource';

const hosts = new Map<string, SharedHost>();

/** What the audits of one host have in common, so that two are no heavier on it than one. */
export class SharedHost {
  readonly limiters: Record<RateClass, RateLimiter> = { page: new RateLimiter(), resource: new RateLimiter() };
  readonly sharers = new Set<Sharer>();
  holdUntil = 0;
  /** The latest time at which the server may have seen the last request; infinite until it is sent. */
  lastArrival = { at: Number.NEGATIVE_INFINITY };

  /** Without a name, nobody else can find it. */
  constructor(private readonly name = '') {}

  static named(name: string): SharedHost {
    const host = hosts.get(name) ?? new SharedHost(name);
    hosts.set(name, host);
    return host;
  }

  /** The strictest limit that any of them has. */
  get rate(): number | null {
    let least: number | null = null;
    for (const { pacing } of this.sharers)
      if (pacing.rate !== null) least = Math.min(least ?? pacing.rate, pacing.rate);
    return least;
  }

  leave(sharer: Sharer): void {
    if (this.sharers.delete(sharer) && this.sharers.size === 0) hosts.delete(this.name);
    this.wakeAll();
  }

  wakeAll(): void {
    for (const sharer of this.sharers) sharer.wake();
  }
}
