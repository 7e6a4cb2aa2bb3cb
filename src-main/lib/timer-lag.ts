import type { Clock } from './clock.ts';

const SAMPLE_INTERVAL_MS = 50;
/** Above the 15.6 ms timer resolution of Windows, which delays the timers of an idle event loop too. */
const SATURATED_LAG_MS = 20;

/** Detects a saturated event loop by how late its timers fire. Electron reports an event-loop utilisation of 0. */
export class TimerLagMonitor implements Disposable {
  private averageLagMs = 0;
  private cancelTimer = () => {};

  constructor(private readonly clock: Clock) {
    this.scheduleSample();
  }

  get isSaturated(): boolean {
    return this.averageLagMs > SATURATED_LAG_MS;
  }

  [Symbol.dispose](): void {
    this.cancelTimer();
  }

  private scheduleSample(): void {
    const dueAt = this.clock.getTimeMs() + SAMPLE_INTERVAL_MS;
    this.cancelTimer = this.clock.setTimer(SAMPLE_INTERVAL_MS, () => {
      // The cap keeps a single stall, such as a system suspend, from counting as saturation.
      const lagMs = Math.min(this.clock.getTimeMs() - dueAt, 4 * SATURATED_LAG_MS);
      this.averageLagMs += (lagMs - this.averageLagMs) / 8;
      this.scheduleSample();
    });
  }
}
