import type { LogEntry, Progress } from './progress.ts';

export const LOG_LENGTH = 200;
const MAX_SAMPLES = 240;
const FIRST_STEP_MS = 500;

export interface SpeedSample {
  elapsedMs: number;
  all: number;
  html: number;
}

export interface LiveUpdate {
  progress: Progress;
  /** Entries since the last update, oldest first. */
  log: LogEntry[];
}

/** What the progress screen shows. The engine's side keeps one too, for a window that opens in mid-crawl. */
export interface Live {
  progress: Progress;
  /** Newest first. */
  log: LogEntry[];
  speeds: SpeedSample[];
  stepMs: number;
}

export function advance(live: Live | null | undefined, { progress, log }: LiveUpdate): Live {
  let { speeds, stepMs } = live ?? { speeds: [], stepMs: FIRST_STEP_MS };
  const { elapsedMs, speed, phase } = progress;
  if (phase !== 'analysing' && elapsedMs >= (speeds.at(-1)?.elapsedMs ?? 0) + stepMs) {
    speeds = [...speeds, { elapsedMs, all: speed.current, html: speed.currentHtml }];
  }
  // Halving the detail keeps a crawl of any length in one chart of bounded size.
  if (speeds.length > MAX_SAMPLES) {
    speeds = speeds.filter((_, index) => index % 2 === 0);
    stepMs *= 2;
  }
  const earlier = live?.log ?? [];
  return {
    progress,
    speeds,
    stepMs,
    log: log.length === 0 ? earlier : [...log.toReversed(), ...earlier].slice(0, LOG_LENGTH),
  };
}
