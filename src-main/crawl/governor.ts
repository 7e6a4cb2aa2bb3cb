import { LRUCache } from 'lru-cache';

export interface RequestStart {
  startedAt: number;
  /** Requests that were open when this one started, itself included. */
  inFlight: number;
}

/** The response times of one class of requests. */
interface LatencyHistory {
  window: number[];
  windowStartedAt: number;
  lastSampleAt: number;
  baseline: { fastest: number; median: number } | null;
  /** Consecutive slowdowns that this class has caused. */
  cutCount: number;
  medianAtFirstCut: number;
}

const MIN_GAP_MS = 20;
const MAX_GAP_MS = 5_000;
/** After this many cuts in a row that did not help, the pages are simply slow. */
const FUTILE_CUTS = 3;
const MAX_LATENCY_CLASSES = 100;
/** A strained class with no sample for this long no longer blocks recovery. */
const STRAIN_EXPIRY_MS = 2 * MAX_GAP_MS;

/**
 * Slows the crawl when the server shows strain, and recovers afterwards. It first takes threads away, then puts a gap
 * between requests. On a healthy site it does nothing at all.
 */
export class Governor {
  concurrency = Number.POSITIVE_INFINITY;
  gapMs = 0;
  private fullConcurrency = 0;
  private fullSpeedGapMs = 0;
  private changedAt = Number.NEGATIVE_INFINITY;
  private readonly histories = new LRUCache<string, LatencyHistory>({ max: MAX_LATENCY_CLASSES });
  private lastStartAt = Number.NEGATIVE_INFINITY;
  private intervalMs = 0;

  get isSlowing(): boolean {
    return this.concurrency !== Number.POSITIVE_INFINITY;
  }

  started(now: number): void {
    this.intervalMs += (Math.min(now - this.lastStartAt, 1_000) - this.intervalMs) / 4;
    this.lastStartAt = now;
  }

  /** The server reported overload, or did not respond. */
  recordOverload({ startedAt, inFlight }: RequestStart, now: number): void {
    // A request from before the last slowdown does not show whether it worked.
    if (startedAt >= this.changedAt) this.slowDown(inFlight, now);
  }

  /** Compares `ttfbMs` only with earlier responses of the same `latencyClass`. */
  recordLatency(latencyClass: string, sample: RequestStart & { ttfbMs: number }, now: number): void {
    if (sample.startedAt < this.changedAt) return;
    let history = this.histories.get(latencyClass);
    if (!history) {
      history = { window: [], windowStartedAt: 0, lastSampleAt: 0, baseline: null, cutCount: 0, medianAtFirstCut: 0 };
      this.histories.set(latencyClass, history);
    }
    history.lastSampleAt = now;
    const sampleCount = history.window.push(sample.ttfbMs);
    if (sampleCount === 1) history.windowStartedAt = sample.startedAt;
    const ageMs = now - history.windowStartedAt;
    // A window also spans a minimum time, or one event-loop stall of ours would look like the server's.
    const isFull =
      (sampleCount >= 10 && ageMs >= 500) ||
      (sampleCount >= 3 && ageMs >= 2_000 && (history.baseline || this.isSlowing));
    if (isFull) this.evaluateWindow(history, sample.inFlight, now);
  }

  /** What looked like overload turned out to be broken pages. */
  release(): void {
    this.concurrency = Number.POSITIVE_INFINITY;
    this.gapMs = 0;
  }

  slowDown(inFlight: number, now: number): void {
    if (!this.isSlowing) {
      this.fullConcurrency = inFlight;
      this.fullSpeedGapMs = this.intervalMs;
    }
    const busy = Math.min(this.concurrency, inFlight);
    this.concurrency = Math.max(1, Math.floor(busy / 2));
    if (busy <= 1) this.gapMs = Math.min(MAX_GAP_MS, Math.max(MIN_GAP_MS, 2 * (this.gapMs || this.intervalMs)));
    this.changedAt = now;
    for (const history of this.histories.values()) history.window = [];
  }

  private evaluateWindow(history: LatencyHistory, inFlight: number, now: number): void {
    const sorted = history.window.splice(0).sort((a, b) => a - b);
    const current = { fastest: sorted[0] as number, median: sorted[sorted.length >> 1] as number };
    const baseline = history.baseline ?? current;
    // A queue at the server delays even the fastest response; a few slow pages do not.
    const isStrained = current.fastest > baseline.fastest * 2 + 150 || current.median > baseline.median * 3 + 500;
    if (isStrained && history.cutCount === 0) history.medianAtFirstCut = current.median;
    if (isStrained && (history.cutCount < FUTILE_CUTS || current.median > history.medianAtFirstCut * 1.5)) {
      history.cutCount++;
      this.slowDown(inFlight, now);
      return;
    }
    history.cutCount = 0;
    history.baseline = isStrained
      ? current
      : { fastest: Math.min(baseline.fastest, current.fastest), median: Math.min(baseline.median, current.median) };
    // Fast static files must not undo a slowdown that another class still needs.
    const blocksRecovery = ({ cutCount, lastSampleAt }: LatencyHistory) =>
      cutCount > 0 && now - lastSampleAt < STRAIN_EXPIRY_MS;
    if (this.isSlowing && !this.histories.values().some(blocksRecovery)) this.speedUp();
  }

  private speedUp(): void {
    if (this.gapMs > 0) {
      this.gapMs /= 2;
      if (this.gapMs < Math.max(MIN_GAP_MS, this.fullSpeedGapMs)) this.gapMs = 0;
    } else if (this.concurrency >= this.fullConcurrency) this.release();
    else this.concurrency += Math.ceil(this.concurrency / 4);
  }
}
