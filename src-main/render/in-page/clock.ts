import { hook } from './hook.ts';

interface Timer {
  dueAt: number;
  everyMs: number | null;
  run(): void;
  handle: number;
}

const MIN_INTERVAL_MS = 4;

export const realTimeout = window.setTimeout.bind(window);
const clearRealTimeout = window.clearTimeout.bind(window);
const realNow = performance.now.bind(performance);

/** The page's timers and its sense of time, which can jump ahead, so that a wait of 3 s need not take 3 s. */
export class Clock {
  private readonly timers = new Map<number, Timer>();
  private skippedMs = 0;
  private suspendedMs = 0;
  private suspendedAt: number | null = null;
  private lastId = 0;
  private isFrozen = false;

  constructor() {
    const dateNow = Date.now;
    const clear = (id?: number) => {
      clearRealTimeout(this.timers.get(Number(id))?.handle);
      this.timers.delete(Number(id));
    };
    const idle = { didTimeout: false, timeRemaining: () => 10 };
    Object.assign(window, {
      setTimeout: (work: TimerHandler, ms?: number, ...args: unknown[]) => this.add(work, ms, args, false),
      setInterval: (work: TimerHandler, ms?: number, ...args: unknown[]) => this.add(work, ms, args, true),
      requestIdleCallback: (work: TimerHandler) => this.add(work, 1, [idle], false),
      clearTimeout: clear,
      clearInterval: clear,
      cancelIdleCallback: clear,
    });
    // It goes on during a suspension, or a script that busy-waits would never return.
    performance.now = () => realNow() + this.skippedMs;
    Date.now = () => dateNow() + Math.round(this.skippedMs);
    hook(window, 'Date', (call, args) => {
      const date = call();
      if (args.length === 1 && typeof date === 'object') (date as Date).setTime(Date.now());
      return date;
    });
  }

  /** The time by which timers are due. */
  get now(): number {
    return (this.suspendedAt ?? realNow()) - this.suspendedMs + this.skippedMs;
  }

  get nextDueAt(): number {
    let soonest = Number.POSITIVE_INFINITY;
    for (const { dueAt } of this.timers.values()) soonest = Math.min(soonest, dueAt);
    return soonest;
  }

  skipTo(moment: number): void {
    this.skippedMs += Math.max(0, moment - this.now);
    for (const [id, timer] of this.timers) this.arm(id, timer);
  }

  setSuspended(isSuspended: boolean): void {
    if (this.suspendedAt !== null) this.suspendedMs += realNow() - this.suspendedAt;
    this.suspendedAt = isSuspended ? realNow() : null;
    for (const [id, timer] of this.timers) this.arm(id, timer);
  }

  freeze(): void {
    this.isFrozen = true;
    for (const { handle } of this.timers.values()) clearRealTimeout(handle);
    this.timers.clear();
  }

  private add(work: TimerHandler, ms: number | undefined, args: unknown[], repeats: boolean): number {
    const delayMs = Math.max(Number(ms) | 0, repeats ? MIN_INTERVAL_MS : 0);
    const run = () => (typeof work === 'function' ? work.apply(window, args) : realTimeout(work));
    const timer = { dueAt: this.now + delayMs, everyMs: repeats ? delayMs : null, run, handle: 0 };
    const id = ++this.lastId;
    if (this.isFrozen) return id;
    this.timers.set(id, timer);
    this.arm(id, timer);
    return id;
  }

  private arm(id: number, timer: Timer): void {
    clearRealTimeout(timer.handle);
    if (this.suspendedAt !== null) return;
    const fire = () => {
      if (timer.everyMs === null) this.timers.delete(id);
      else {
        timer.dueAt = this.now + timer.everyMs;
        this.arm(id, timer);
      }
      timer.run();
    };
    timer.handle = realTimeout(fire, Math.ceil(timer.dueAt - this.now));
  }
}
