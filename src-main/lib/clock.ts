/** Monotonic time and timers. Passed as a parameter, so that tests of pacing need not sleep. */
export interface Clock {
  getTimeMs(): number;
  /** Returns a function that cancels the timer. */
  setTimer(delayMs: number, callback: () => void): () => void;
}

export const systemClock: Clock = {
  getTimeMs: () => performance.now(),
  setTimer(delayMs, callback) {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  },
};

/** Resolves after `delayMs`, or rejects with the reason of `signal`. */
export function sleep(clock: Clock, delayMs: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const onAbort = () => {
      cancelTimer();
      reject(signal.reason);
    };
    const cancelTimer = clock.setTimer(delayMs, () => {
      signal.removeEventListener('abort', onAbort);
      resolve();
    });
    signal.addEventListener('abort', onAbort, { once: true });
  });
}
