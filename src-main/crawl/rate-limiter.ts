/** One request's place in the limiter's memory. */
export interface Turn {
  /** The latest moment at which the server may have seen it. */
  arrivedBy: number;
  sentAt: number;
}

const WINDOW_MS = 1_000;
// A request may reach the server's log this much later than it left, unless its answer proves otherwise.
const TRANSIT_MS = 40;
// An answer that is later than usual may have been held up on the way there, by up to this much.
export const MAX_TRANSIT_MS = 150;
// Timers fire late. Making up this much keeps a high rate on target, and is too little to be a burst.
const CATCH_UP_MS = 3;

/**
 * Spaces requests evenly, and keeps to the rate in every one-second window as the server sees it.
 * Spacing alone cannot: a request held up by a new connection arrives close to the next one.
 */
export class RateLimiter {
  private dueAt = Number.NEGATIVE_INFINITY;
  private recent: Turn[] = [];

  /** Asked at dispatch: turns booked ahead would all fire at once after a stall. */
  waitMs(now: number, rate: number): number {
    const perWindow = Math.ceil(rate);
    const oldest = this.recent[this.recent.length - perWindow];
    const windowOpensAt = oldest ? Math.min(oldest.arrivedBy, now) + WINDOW_MS : 0;
    return Math.max(0, this.dueAt + WINDOW_MS / rate - now, windowOpensAt - now);
  }

  start(now: number, rate: number): Turn {
    this.dueAt = Math.max(this.dueAt + WINDOW_MS / rate, now - CATCH_UP_MS);
    const turn = { arrivedBy: Number.POSITIVE_INFINITY, sentAt: now };
    if (this.recent.push(turn) > rate * 2 + 100) this.recent = this.recent.slice(-Math.ceil(rate) - 50);
    return turn;
  }

  static sent(turn: Turn, now: number): void {
    turn.sentAt = now;
    turn.arrivedBy = now + MAX_TRANSIT_MS;
  }

  static answered(turn: Turn, now: number, usualMs: number): void {
    turn.arrivedBy = Math.min(turn.arrivedBy, now + 1, Math.max(turn.sentAt, now - usualMs) + TRANSIT_MS);
  }
}
