import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../src-shared/settings.ts';
import type { Line } from '../crawl/line.ts';
import type { EndpointRegistry } from './endpoints.ts';
import type { QueueTimer } from './queue-timer.ts';
import type { RequestInterceptor } from './request-interceptor.ts';
import { getPendingRequests, hasSucceeded, type PageRequest } from './request-log.ts';
import type { ContentSummary, Snapshot, StepRequest } from './snapshot.ts';

interface LoadedPage {
  interceptor: RequestInterceptor;
  queueTimer: QueueTimer;
  evaluate<Value>(expression: string): Promise<Value>;
  /** Resolves when a request or the page changes state, or after `timeoutMs`. */
  waitForEvent(timeoutMs: number): Promise<unknown>;
}

interface SettledPage {
  snapshot: Snapshot;
  /** Requests that answered after the render timeout, if they changed the content. */
  lateRequests: PageRequest[];
}

/** A script that has arrived is compiled on another thread, where it shows no sign of life. */
const COMPILE_MS = 30;
/** How long a page may take to show a response that came after the render timeout. */
const LATE_SETTLE_MS = 1_000;
/** Added to the TTFB limit when waiting for a request to end, for its body. */
export const BODY_GRACE_MS = 2_000;
/** The remaining timeout does not shrink while a request is queued, so a tiny remainder would busy-wait. */
const MIN_WAIT_MS = 50;

/** A clock or a counter changes a page by less than a tenth. */
const hasContentChanged = (before: ContentSummary, after: ContentSummary) =>
  before.title !== after.title ||
  before.heading !== after.heading ||
  Math.abs(after.textLength - before.textLength) > before.textLength / 10;

/** Decides when a loaded page is complete enough to read. */
export class PageSettler {
  constructor(
    private readonly setup: { settings: Settings; line: Line; endpoints: EndpointRegistry; measuresVitals?: boolean },
    private readonly page: LoadedPage,
  ) {}

  async takeSnapshot(): Promise<SettledPage> {
    const snapshot = await this.waitUntilSettled(this.setup.settings.renderTimeoutSeconds * 1000);
    return (await this.awaitLateResponses()) ?? { snapshot, lateRequests: [] };
  }

  private async waitUntilSettled(timeoutMs: number): Promise<Snapshot> {
    const { interceptor, queueTimer } = this.page;
    const { settings, measuresVitals } = this.setup;
    const budgetMs = settings.renderTimeoutSeconds * 1000;
    const deadline = queueTimer.getActiveTimeMs() + timeoutMs;
    const mayWait = () => !interceptor.hasLeft && queueTimer.getActiveTimeMs() < deadline;
    for (let scripts = interceptor.scriptsLoaded; ;) {
      while ((interceptor.awaited.size > 0 || queueTimer.isQueued) && mayWait())
        await this.page.waitForEvent(Math.max(MIN_WAIT_MS, deadline - queueTimer.getActiveTimeMs()));
      if (interceptor.scriptsLoaded > scripts) {
        scripts = interceptor.scriptsLoaded;
        await sleep(COMPILE_MS);
        continue;
      }
      // Skipping ahead on a page that polls would send its requests in a burst.
      const maySkip = !interceptor.isPolling && !measuresVitals;
      const request: StepRequest = { budgetMs, maySkip, isLast: !mayWait(), isMobile: settings.viewport === 'mobile' };
      const snapshot = await this.page.evaluate<Snapshot | null>(`__sitewalk.step(${JSON.stringify(request)})`);
      if (snapshot && (request.isLast || (interceptor.awaited.size === 0 && interceptor.scriptsLoaded === scripts)))
        return snapshot;
    }
  }

  /**
   * Waits for the requests that are pending at the render timeout, since only their effect tells a slow API from a long
   * poll. Returns null if none answers.
   */
  private async awaitLateResponses(): Promise<SettledPage | null> {
    const { interceptor } = this.page;
    const { line, endpoints } = this.setup;
    const pending = getPendingRequests(interceptor.pageRequests, performance.now()).filter(
      ({ endpoint }) => !endpoints.isOptional(endpoint),
    );
    if (pending.length === 0 || interceptor.hasLeft) return null;
    const before = await this.page.evaluate<ContentSummary>('__sitewalk.summariseContent()');
    const deadline = Math.max(...pending.map(({ startedAt }) => startedAt)) + line.ttfbLimitMs + BODY_GRACE_MS;
    while (pending.some(({ result }) => !result) && performance.now() < deadline)
      await this.page.waitForEvent(deadline - performance.now());
    const answered = pending.filter(hasSucceeded);
    if (answered.length === 0) return null;
    const snapshot = await this.waitUntilSettled(LATE_SETTLE_MS);
    const after = await this.page.evaluate<ContentSummary>('__sitewalk.summariseContent()');
    return { snapshot, lateRequests: hasContentChanged(before, after) ? answered : [] };
  }
}
