import type { LogEntry, Progress } from '../../src-shared/progress.ts';
import type { FetchResult } from '../fetch/result.ts';
import type { Tallies } from '../store/notes.ts';

const CURRENT_MS = 3_000;
const MAX_LOG = 1_000;

export const noTallies = (): Tallies => ({
  elapsedMs: 0,
  byKind: { pages: 0, resources: 0, external: 0 },
  byStatus: {},
  load: { requests: 0, bytes: 0, peakPerSecond: 0, peakOpen: 0 },
});

const KINDS = { page: 'pages', resource: 'resources', external: 'external' } as const;

/** Counts what the crawl has done, and the load that it put on the site. */
export class Meter {
  private log: LogEntry[] = [];
  private lastTickAt = performance.now();
  private isStopped = false;
  private readonly samples: { at: number; all: number; pages: number }[] = [];
  private second = { startedAt: 0, requests: 0 };
  private open = 0;

  constructor(private readonly totals: Tallies) {}

  get tallies(): Tallies {
    this.tick();
    return this.totals;
  }

  stop(): void {
    this.tick();
    this.isStopped = true;
  }

  requested(): void {
    const { load } = this.totals;
    const now = performance.now();
    if (now - this.second.startedAt >= 1_000) this.second = { startedAt: now, requests: 0 };
    load.requests++;
    load.peakPerSecond = Math.max(load.peakPerSecond, ++this.second.requests);
    load.peakOpen = Math.max(load.peakOpen, ++this.open);
  }

  answered(result: FetchResult): void {
    this.open--;
    if (result.kind === 'response') this.totals.load.bytes += result.received;
  }

  crawled(entry: LogEntry): void {
    const { byKind, byStatus } = this.totals;
    byKind[KINDS[entry.kind]]++;
    byStatus[entry.status] = (byStatus[entry.status] ?? 0) + 1;
    if (this.log.push(entry) > MAX_LOG * 2) this.log = this.log.slice(-MAX_LOG);
  }

  takeLog(): LogEntry[] {
    return this.log.splice(0);
  }

  read(): Pick<Progress, 'crawled' | 'byKind' | 'byStatus' | 'elapsedMs' | 'speed'> {
    const { byKind, byStatus, elapsedMs } = this.tallies;
    const now = { at: elapsedMs, all: byKind.pages + byKind.resources + byKind.external, pages: byKind.pages };
    this.samples.push(now);
    while (this.samples.length > 2 && now.at - (this.samples[1]?.at ?? 0) >= CURRENT_MS) this.samples.shift();
    const then = this.samples[0] ?? now;
    // Over less than a second, one answer would look like a burst.
    const perSecond = (count: number, ms: number) => (count * 1000) / Math.max(ms, 1_000);
    const recentMs = this.isStopped ? Number.POSITIVE_INFINITY : now.at - then.at;
    const speed = {
      current: perSecond(now.all - then.all, recentMs),
      currentHtml: perSecond(now.pages - then.pages, recentMs),
      average: perSecond(now.all, elapsedMs),
      averageHtml: perSecond(now.pages, elapsedMs),
    };
    return { crawled: now.all, byKind: { ...byKind }, byStatus: { ...byStatus }, elapsedMs, speed };
  }

  private tick(): void {
    const now = performance.now();
    if (!this.isStopped) this.totals.elapsedMs += now - this.lastTickAt;
    this.lastTickAt = now;
  }
}
