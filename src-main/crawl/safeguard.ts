import type { SafeguardView, StatusCounts } from '../../src-shared/progress.ts';

const WINDOW_SECONDS = 300;
const HISTORY_WINDOWS = 12;
const MIN_RESPONSES = 20;

/** The answers of a server that is struggling, or is turning the crawler away. */
export const isFailureStatus = (status: number): boolean =>
  status === 0 ||
  status === 403 ||
  status === 405 ||
  status === 429 ||
  (status >= 500 && status <= 509) ||
  status === 511;

/** The responses of one second. */
export interface Tally {
  second: number;
  byStatus: StatusCounts;
  counted: number;
  failures: number;
}

/** Keeps the failure rate of the last five minutes, and of the hour before. */
export class Safeguard {
  private tallies: Tally[] = [];
  /** Tallies before this one have left the window. */
  private windowStart = 0;
  private counted = 0;
  private failures = 0;

  /** The tally returned is the ticket for `excuse`. */
  record(status: number, isFailure: boolean, now: number): Tally {
    const second = Math.floor(now / 1000);
    let tally = this.tallies.at(-1);
    if (tally?.second !== second) {
      tally = { second, byStatus: {}, counted: 0, failures: 0 };
      this.tallies.push(tally);
      this.expire(now);
    }
    tally.byStatus[status] = (tally.byStatus[status] ?? 0) + 1;
    this.count(tally, 1, isFailure ? 1 : 0);
    return tally;
  }

  /** A failure proved to be a fault of its page, which says nothing about the site's health. */
  excuse(tally: Tally): void {
    this.count(tally, -1, -1);
  }

  failurePercent(now: number): number {
    this.expire(now);
    return this.counted === 0 ? 0 : (100 * this.failures) / this.counted;
  }

  isPast(thresholdPercent: number | null, now: number): boolean {
    return thresholdPercent !== null && this.failurePercent(now) > thresholdPercent && this.counted >= MIN_RESPONSES;
  }

  view(now: number): SafeguardView {
    const failurePercent = this.failurePercent(now);
    const recent: StatusCounts = {};
    for (const { byStatus } of this.tallies.slice(this.windowStart)) {
      for (const status in byStatus) recent[status] = (recent[status] ?? 0) + (byStatus[status] as number);
    }
    const windows = Array.from({ length: HISTORY_WINDOWS }, () => ({ counted: 0, failures: 0 }));
    for (const { second, counted, failures } of this.tallies) {
      const window = windows[HISTORY_WINDOWS - 1 - Math.floor((Math.floor(now / 1000) - second) / WINDOW_SECONDS)];
      if (!window) continue;
      window.counted += counted;
      window.failures += failures;
    }
    const history = windows.map(({ counted, failures }) => (counted === 0 ? null : (100 * failures) / counted));
    return { recent, failurePercent, history };
  }

  private count(tally: Tally, counted: number, failures: number): void {
    tally.counted += counted;
    tally.failures += failures;
    if (tally.second < (this.tallies[this.windowStart]?.second ?? Number.POSITIVE_INFINITY)) return;
    this.counted += counted;
    this.failures += failures;
  }

  private expire(now: number): void {
    const cutoff = Math.floor(now / 1000) - WINDOW_SECONDS;
    for (
      let old = this.tallies[this.windowStart];
      old && old.second <= cutoff;
      old = this.tallies[++this.windowStart]
    ) {
      this.counted -= old.counted;
      this.failures -= old.failures;
    }
    const surplus = this.windowStart - WINDOW_SECONDS * HISTORY_WINDOWS;
    if (surplus > WINDOW_SECONDS) {
      this.tallies = this.tallies.slice(surplus);
      this.windowStart -= surplus;
    }
  }
}
