import type { Clock } from '../lib/clock.ts';

/** Measures the time during which any request of one page waits in Sitewalk's own queues. */
export class QueueTimer {
  private queuedCount = 0;
  private queuedSince = 0;
  private completedMs = 0;

  constructor(
    private readonly clock: Clock,
    private readonly onChange: (isQueued: boolean) => void,
  ) {}

  get isQueued(): boolean {
    return this.queuedCount > 0;
  }

  get queuedMs(): number {
    return this.completedMs + (this.isQueued ? this.clock.getTimeMs() - this.queuedSince : 0);
  }

  /** The clock's time without `queuedMs`. The render timeout is measured in it. */
  getActiveTimeMs(): number {
    return this.clock.getTimeMs() - this.queuedMs;
  }

  /** Returns the function that ends this request's wait. Further calls of it do nothing. */
  enqueue(): () => void {
    if (this.queuedCount++ === 0) {
      this.queuedSince = this.clock.getTimeMs();
      this.onChange(true);
    }
    let isDequeued = false;
    return () => {
      if (isDequeued) return;
      isDequeued = true;
      if (--this.queuedCount > 0) return;
      this.completedMs += this.clock.getTimeMs() - this.queuedSince;
      this.onChange(false);
    };
  }
}
