import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../src-main/lib/clock.ts';

/** A clock that moves only when a test advances it. */
export class ManualClock implements Clock {
  private timeMs = 0;
  private readonly timers = new Set<{ dueAt: number; callback(): void }>();

  getTimeMs(): number {
    return this.timeMs;
  }

  setTimer(delayMs: number, callback: () => void): () => void {
    const timer = { dueAt: this.timeMs + delayMs, callback };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  /** Moves the time without firing timers, as a blocked event loop does. */
  stall(durationMs: number): void {
    this.timeMs += durationMs;
  }

  /** Fires the timers that fall due within `durationMs`, in order, and lets promises settle after each. */
  async advance(durationMs: number): Promise<void> {
    const endsAt = this.timeMs + durationMs;
    while (await this.fireNextTimer(endsAt));
    this.timeMs = Math.max(this.timeMs, endsAt);
  }

  /** Fires timers until `promise` settles. */
  async runUntil<Value>(promise: Promise<Value>): Promise<Value> {
    let isSettled = false;
    const markSettled = () => (isSettled = true);
    promise.then(markSettled, markSettled);
    await setImmediate();
    while (!isSettled) {
      if (!(await this.fireNextTimer(Number.POSITIVE_INFINITY)) && !isSettled)
        throw new Error('Deadlock: the promise is pending and no timer is set.');
    }
    return promise;
  }

  private async fireNextTimer(latestDueAt: number): Promise<boolean> {
    await setImmediate();
    const [timer] = [...this.timers].sort((a, b) => a.dueAt - b.dueAt);
    if (!timer || timer.dueAt > latestDueAt) return false;
    this.timers.delete(timer);
    this.timeMs = Math.max(this.timeMs, timer.dueAt);
    timer.callback();
    await setImmediate();
    return true;
  }
}
