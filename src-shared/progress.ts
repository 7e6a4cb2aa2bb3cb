import type { Pacing } from './settings.ts';

export type Phase = 'crawling' | 'second-look' | 'analysing';

export type Bottleneck = 'rate-limit' | 'crawl-delay' | 'retry-after' | 'server' | 'threads' | 'computer';

/** A status code, with 0 for no response, to the number of responses that had it. */
export type StatusCounts = Record<number, number>;

export interface SafeguardView {
  /** Internal responses of the last 5 minutes. */
  recent: StatusCounts;
  /** Failures as a percentage of those; confirmed findings no longer count. */
  failurePercent: number;
  /** The last hour in twelve steps of 5 minutes, oldest first; null where nothing was requested. */
  history: (number | null)[];
}

export interface Progress {
  phase: Phase;
  /** What the analysis is doing, and how much of it is done, from 0 to 1. */
  step: { label: string; done: number } | null;
  crawled: number;
  queued: number;
  byKind: { pages: number; resources: number; external: number };
  byStatus: StatusCounts;
  /** Crawling time over all runs of this audit. */
  elapsedMs: number;
  remainingMs: number | null;
  /** URLs a second. `current` covers the last few seconds; `html` counts internal pages alone. */
  speed: { current: number; currentHtml: number; average: number; averageHtml: number };
  bottleneck: Bottleneck | null;
  /** Why the crawl waits or has slowed down, as a sentence. */
  waiting: string | null;
  pacing: Pacing;
  safeguard: SafeguardView;
}

export interface LogEntry {
  url: string;
  status: number;
  error: string | null;
  kind: 'page' | 'resource' | 'external';
  depth: number | null;
  ttfbMs: number | null;
}
