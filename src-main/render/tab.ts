import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CDPSession } from 'puppeteer-core';
import type { Settings } from '../../src-shared/settings.ts';
import type { Line } from '../crawl/line.ts';
import { MAX_REQUESTS_PER_INSTANCE } from '../crawl/request-scheduler.ts';
import type { Response } from '../fetch/result.ts';
import type { Rendering } from '../page/jobs.ts';
import { LIMITS } from '../page/limits.ts';
import { originOf } from '../page/references.ts';
import { shippedFile } from '../store/paths.ts';
import { axeCall, axeSource } from './axe.ts';
import { type Chrome, NO_NETWORK } from './browser.ts';
import { getBrowserCookies } from './cookies.ts';
import type { EndpointRegistry } from './endpoints.ts';
import { BODY_GRACE_MS, PageSettler } from './page-settler.ts';
import { QueueTimer } from './queue-timer.ts';
import { RequestInterceptor } from './request-interceptor.ts';
import { type RequestOutcomes, summariseRequests } from './request-log.ts';
import type { ResourceLoader } from './resource-loader.ts';

export interface TabSetup {
  settings: Settings;
  line: Line;
  loader: ResourceLoader;
  endpoints: EndpointRegistry;
  /** For one page only: nothing is cached and no time is skipped. */
  measuresVitals?: boolean;
}

/** The page froze or crashed its tab, which must then be closed. */
export class RenderFailure extends Error {}

const VIEWPORTS = {
  mobile: { width: 412, height: 823, deviceScaleFactor: 1, mobile: true },
  desktop: { width: 1350, height: 940, deviceScaleFactor: 1, mobile: false },
};
const STALL_MS = 8_000;
const AXE_MS = 60_000;
const PAINT_MS = 500;
/** A shorter wait in the queue is not worth two protocol calls to suspend the page's timers. */
const SUSPEND_AFTER_MS = 50;
const MISSING_SCRIPT =
  /is not defined|is not a function|of (undefined|null)|Failed to fetch|Network ?Error|chunk|dynamically imported/i;

const inPage = (name: string) => readFile(shippedFile(`dist/main/in-page-${name}.js`), 'utf8');

/** One Chrome instance: a tab in a context of its own, which renders one page after another. */
export class Tab {
  pagesRendered = 0;
  private interceptor: RequestInterceptor | undefined;
  private readonly limits = new Map<string, LimitFunction>();
  private isLoaded = false;
  private isCommitted = false;
  private leftStateAt: string | null = null;
  private trouble: string | null = null;
  private wake = () => {};

  private constructor(
    private readonly chrome: Chrome,
    private readonly session: CDPSession,
    private readonly ids: { browserContextId: string; targetId: string },
    private readonly setup: TabSetup,
  ) {}

  static async open(chrome: Chrome, setup: TabSetup): Promise<Tab> {
    const browser = chrome.session;
    const context = { disposeOnDetach: true, proxyServer: NO_NETWORK, proxyBypassList: '<-loopback>' };
    const { browserContextId } = await browser.send('Target.createBrowserContext', context);
    // Even a headless Chrome paints its toolbar for every page, unless that is hidden. A tiny or minimised window is
    // cheaper still, but its page misses frames, and with them observers, lazy images and paint timings.
    const window = { newWindow: true, windowState: 'fullscreen' } as const;
    const { targetId } = await browser.send('Target.createTarget', { url: 'about:blank', browserContextId, ...window });
    const { targetInfo } = await browser.send('Target.getTargetInfo', { targetId });
    const session = (await browser.connection()?.createSession(targetInfo)) as CDPSession;
    const tab = new Tab(chrome, session, { browserContextId, targetId }, setup);
    await tab.prepare();
    return tab;
  }

  get isUsable(): boolean {
    return this.trouble === null && this.chrome.isAlive() && !this.session.detached;
  }

  /** `response` is the page as fetched, which Chrome gets in place of asking the site again. */
  async render(
    url: string,
    response: Response,
    refetchesData = false,
  ): Promise<Rendering & { outcomes: RequestOutcomes }> {
    const { line, loader, settings, measuresVitals = false } = this.setup;
    this.pagesRendered++;
    await this.within(STALL_MS, this.resetState(url));
    const queueTimer = this.createQueueTimer();
    const interceptor = new RequestInterceptor({
      session: this.session,
      loader,
      queueTimer,
      page: { url, response, frameId: this.ids.targetId },
      bypassesCache: measuresVitals ? 'everything' : refetchesData ? 'data' : 'nothing',
      isInternal: line.isInternal,
      getLimit: (target) =>
        this.limits.getOrInsertComputed(line.isInternal(target) ? '' : originOf(target), () =>
          pLimit(MAX_REQUESTS_PER_INSTANCE),
        ),
    });
    this.interceptor = interceptor;
    try {
      await this.load(url, interceptor, queueTimer);
      if (measuresVitals) await sleep(PAINT_MS);
      const settler = new PageSettler(this.setup, {
        interceptor,
        queueTimer,
        evaluate: (expression) => this.evaluate(expression),
        waitForEvent: (timeoutMs) => this.nextEvent(timeoutMs),
      });
      const { snapshot, lateRequests } = await settler.takeSnapshot();
      const { dom, vitals, ...seen } = snapshot;
      const outcomes = summariseRequests(
        interceptor.pageRequests,
        lateRequests,
        performance.now(),
        settings.renderTimeoutSeconds,
        (endpoint) => this.setup.endpoints.hasWorked(endpoint),
      );
      if (dom.length > LIMITS.pageBytes) throw new RenderFailure(`Its DOM grew past ${LIMITS.pageBytes / 1e6} MB`);
      const { transferredBytes } = interceptor;
      const requests = [...interceptor.references];
      const violations = settings.accessibility && !interceptor.hasLeft ? await this.testAccessibility() : undefined;
      interceptor.end();
      if ((await this.evaluate('__sitewalk.freeze()')) || interceptor.setCookies) this.leftStateAt = originOf(url);
      const browser = {
        mobile: seen.mobile,
        scriptErrors: seen.scriptErrors.filter(
          (message) => !interceptor.hadBlockedRequest || !MISSING_SCRIPT.test(message),
        ),
        oversizedImages: seen.oversizedImages.filter((image) => interceptor.isLargeBitmap(image.url)),
        transferredBytes,
        violations,
        // Chrome got the page at once, but a visitor waits for the server, and never for Sitewalk's queue.
        vitals: vitals && {
          ...vitals,
          lcpMs: vitals.lcpMs && Math.max(1, vitals.lcpMs - queueTimer.queuedMs) + response.ttfbMs,
        },
      };
      return { dom, requests, browser, outcomes };
    } finally {
      interceptor.end();
    }
  }

  async screenshot(): Promise<Uint8Array> {
    const { data } = await this.within(STALL_MS, this.session.send('Page.captureScreenshot', { format: 'png' }));
    return Buffer.from(data, 'base64');
  }

  async close(): Promise<void> {
    this.fail('The tab was closed');
    const disposed = this.chrome.session.send('Target.disposeBrowserContext', {
      browserContextId: this.ids.browserContextId,
    });
    await Promise.race([disposed.catch(() => undefined), sleep(2_000, undefined, { ref: false })]);
  }

  private async prepare(): Promise<void> {
    const { session, ids } = this;
    const { settings, measuresVitals } = this.setup;
    const ended = ({ requestId }: { requestId: string }) => this.interceptor?.awaited.delete(requestId) && this.wake();
    const loaded = () => {
      this.isLoaded = this.isCommitted;
      this.wake();
    };
    session.on('Fetch.requestPaused', (paused) =>
      this.interceptor?.answer(paused).then(
        () => this.wake(),
        () => undefined,
      ),
    );
    session.on('Network.requestWillBeSent', (event) => this.interceptor?.started(event));
    session.on('Network.loadingFinished', ended);
    session.on('Network.loadingFailed', ended);
    session.on('Page.frameNavigated', ({ frame }) => (this.isCommitted ||= frame.id === ids.targetId));
    session.on('Page.loadEventFired', loaded);
    session.on('Page.frameStoppedLoading', ({ frameId }) => frameId === ids.targetId && loaded());
    session.on('Page.javascriptDialogOpening', ({ type }) =>
      session.send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }).catch(() => undefined),
    );
    session.on('Inspector.targetCrashed', () => this.fail('The tab crashed'));
    const sources = await Promise.all(['agent', ...(measuresVitals ? ['vitals'] : [])].map(inPage));
    const setUp = Promise.all([
      this.chrome.session.send('Browser.setDownloadBehavior', {
        behavior: 'deny',
        browserContextId: ids.browserContextId,
      }),
      session.send('Page.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 }),
      // Chrome would ask for the tab's icon on every page.
      session.send('Network.setBlockedURLs', { urls: ['*/favicon.ico'] }),
      session.send('Fetch.enable'),
      session.send('Emulation.setUserAgentOverride', { userAgent: settings.userAgent }),
      session.send('Emulation.setDeviceMetricsOverride', VIEWPORTS[settings.viewport]),
      ...sources.map((source) => session.send('Page.addScriptToEvaluateOnNewDocument', { source })),
    ]);
    await this.within(STALL_MS * 4, setUp);
  }

  /** Pages are stateless, but for the cookies that the user gave, which scripts may want to read. */
  private async resetState(url: string): Promise<void> {
    const { browserContextId } = this.ids;
    if (this.leftStateAt) {
      const storageTypes = 'indexeddb,cache_storage,file_systems,service_workers';
      await Promise.all([
        this.chrome.session.send('Storage.clearCookies', { browserContextId }),
        this.session.send('Storage.clearDataForOrigin', { origin: this.leftStateAt, storageTypes }),
      ]);
      this.leftStateAt = null;
    }
    const cookies = getBrowserCookies(this.setup.line.credentials, url);
    if (cookies.length === 0) return;
    // Chrome refuses some cookies that servers accept. They still go with every request.
    await this.chrome.session.send('Storage.setCookies', { browserContextId, cookies }).catch(() => undefined);
  }

  /** Suspends the page's timers during a wait in the queue, so that its own timeouts do not expire because of it. */
  private createQueueTimer(): QueueTimer {
    let timer: NodeJS.Timeout | undefined;
    let isSuspended = false;
    const setSuspended = (value: boolean) => {
      isSuspended = value;
      this.session
        .send('Runtime.evaluate', { expression: `__sitewalk.suspendTimers(${value})` })
        .catch(() => undefined);
    };
    return new QueueTimer(this.setup.line.clock, (isQueued) => {
      clearTimeout(timer);
      if (isQueued) timer = setTimeout(setSuspended, SUSPEND_AFTER_MS, true);
      else if (isSuspended) setSuspended(false);
      this.wake();
    });
  }

  private async load(url: string, interceptor: RequestInterceptor, queueTimer: QueueTimer): Promise<void> {
    this.isLoaded = false;
    this.isCommitted = false;
    const { errorText } = await this.within(STALL_MS, this.session.send('Page.navigate', { url }));
    if (errorText) throw new RenderFailure(`Chrome did not open it (${errorText})`);
    // A file that never arrives holds up the load event, though the page may be all there.
    const deadline = queueTimer.getActiveTimeMs() + this.setup.line.ttfbLimitMs + BODY_GRACE_MS;
    let heardAt = performance.now();
    while (!this.isLoaded && !interceptor.hasLeft && queueTimer.getActiveTimeMs() < deadline) {
      if ((await this.nextEvent(500)) || interceptor.fetching > 0) heardAt = performance.now();
      else if (performance.now() - heardAt > STALL_MS / 4) await this.evaluate('0');
    }
  }

  private async testAccessibility() {
    await this.evaluate(`${await axeSource()};0`);
    return this.evaluate<Rendering['browser']['violations']>(axeCall, AXE_MS);
  }

  private async evaluate<Value>(expression: string, limitMs = STALL_MS): Promise<Value> {
    const call = this.session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await this.within(limitMs, call);
    if (exceptionDetails)
      throw new RenderFailure(`It could not be read (${exceptionDetails.exception?.description?.split('\n')[0]})`);
    return result.value;
  }

  /** Resolves with whether anything happened in time. */
  private async nextEvent(limitMs: number): Promise<boolean> {
    if (!this.isUsable) throw new RenderFailure(this.trouble ?? 'The browser crashed');
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, limitMs, false);
      this.wake = () => {
        clearTimeout(timer);
        resolve(true);
      };
    });
  }

  private within<Value>(limitMs: number, work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const giveUp = (reason: string) => reject(new RenderFailure(this.trouble ?? reason));
      const timer = setTimeout(
        giveUp,
        limitMs,
        `Its scripts kept the browser busy for over ${limitMs / 1000} s`,
      ).unref();
      work.then(resolve, () => giveUp('The browser crashed')).finally(() => clearTimeout(timer));
    });
  }

  private fail(reason: string): void {
    this.trouble ??= reason;
    // Calls to a crashed tab are never answered; detaching rejects them.
    this.session.detach().catch(() => undefined);
    this.wake();
  }
}
