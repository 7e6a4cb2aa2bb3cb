import { LRUCache } from 'lru-cache';
import { isBotWall } from '../fetch/bot-wall.ts';
import { isRedirect } from '../fetch/client.ts';
import { type FetchResult, statusOf } from '../fetch/result.ts';
import { type Clock, sleep } from '../lib/clock.ts';
import { getTopDirectory } from '../page/references.ts';
import { hasPasswordField } from './landing.ts';
import { describeFailure, OriginProber, type ProbeClient } from './origin-prober.ts';
import type { PageReader, RequestFailure } from './visitor.ts';

export type Outage = { kind: 'down'; symptom: string } | { kind: 'logged-out' };
/** `hadTransientFailure`: a check passed only when it was repeated. */
export type Health = { kind: 'up'; hadTransientFailure: boolean } | Outage;

/** The failures that a health check is to explain. */
export interface Symptoms {
  /** With 0 for no response. Empty if only the connection or the login is in doubt. */
  statuses: Set<number>;
  requestFailures: RequestFailure[];
}

interface ControlPage {
  url: string;
  ttfbMs: number;
}

export interface HealthCheckerOptions extends ProbeClient {
  clock: Clock;
  signal: AbortSignal;
  ttfbLimitMs: number;
  browser: Pick<PageReader, 'getEndpointControl' | 'testEndpoint'> | null;
  login: { isUsed: boolean; formIsUsual: boolean };
  /** `OriginProber.baselineOrigins` of an earlier run. */
  baselineOrigins: string[];
}

const MAX_CONTROL_PAGES = 8;
const MAX_CHECKED_ENDPOINTS = 3;
/** Start times of the attempts of one check, so that a restart of a few seconds is not taken for an outage. */
const ATTEMPT_TIMES_MS = [0, 500, 1_500, 3_500, 6_000];
const RETRY_TIMEOUT_MS = 9_000;
const CONTROL_TIMEOUT_MS = 4_000;

/** Tells an outage from broken URLs, by repeating requests that worked earlier in the crawl. */
export class HealthChecker {
  readonly prober: OriginProber<Outage>;
  /** One page for each top directory, so that a broken section does not pass for an outage of the site. */
  private readonly controlPages = new LRUCache<string, ControlPage>({ max: MAX_CONTROL_PAGES });
  private rotationIndex = 0;
  private hadTransientFailure = false;

  constructor(private readonly options: HealthCheckerOptions) {
    this.prober = new OriginProber(options, options.baselineOrigins, (check) => this.retryCheck(check));
  }

  get fastest(): ControlPage | undefined {
    return [...this.controlPages.values()].sort((a, b) => a.ttfbMs - b.ttfbMs)[0];
  }

  add(url: string, ttfbMs: number): void {
    this.controlPages.set(getTopDirectory(url), { url, ttfbMs });
  }

  /** Whether `result` is how sites answer an expired session. Ordinary pages may answer so too, hence `check`. */
  suggestsLostLogin(result: FetchResult): boolean {
    const { isUsed, formIsUsual } = this.options.login;
    if (!isUsed || result.kind === 'failed') return false;
    return result.status === 401 || isRedirect(result.status) || (!formIsUsual && hasPasswordField(result));
  }

  /** If no page has worked yet, there is nothing to compare with, and the site counts as up. */
  async check({ statuses, requestFailures }: Symptoms = { statuses: new Set(), requestFailures: [] }): Promise<Health> {
    this.hadTransientFailure = false;
    const outage = (await this.checkPages(statuses)) ?? (await this.checkEndpoints(requestFailures));
    return outage ?? { kind: 'up', hadTransientFailure: this.hadTransientFailure };
  }

  private async checkPages(statuses: Set<number>): Promise<Outage | null> {
    const pages = [...this.controlPages.values()];
    if (pages.length === 0) return null;
    let page = pages[0] as ControlPage;
    const outage = await this.retryCheck(async () => {
      page = pages[this.rotationIndex++ % pages.length] as ControlPage;
      return this.findPageOutage(await this.options.fetchPage(page.url, { ttfbLimitMs: this.getTimeoutMs(page) }));
    });
    return outage ?? (statuses.size > 0 ? this.prober.findOutage(page.url, statuses) : null);
  }

  private getTimeoutMs({ ttfbMs }: ControlPage): number {
    return Math.min(this.options.ttfbLimitMs, CONTROL_TIMEOUT_MS + 2 * ttfbMs);
  }

  private findPageOutage(result: FetchResult): Outage | null {
    const isChallenge = isBotWall(result);
    if (!isChallenge && this.suggestsLostLogin(result)) return { kind: 'logged-out' };
    const status = statusOf(result);
    if (!isChallenge && status > 0 && status < 400) return null;
    return { kind: 'down', symptom: `a page that worked was asked for again, and ${describeFailure(result)}` };
  }

  /** Renders a page again for which a failing endpoint worked, since only its scripts can build a valid request. */
  private async checkEndpoints(failures: RequestFailure[]): Promise<Outage | null> {
    const { browser, fetchPage } = this.options;
    if (!browser) return null;
    const statuses = new Set(failures.map(({ status }) => status));
    const endpoints = new Set(failures.flatMap(({ endpoint }) => browser.getEndpointControl(endpoint)?.endpoint ?? []));
    for (const endpoint of endpoints.values().take(MAX_CHECKED_ENDPOINTS)) {
      let workingUrl: string | null = null;
      const outage = await this.retryCheck(async () => {
        const { pageUrls = [] } = browser.getEndpointControl(endpoint) ?? {};
        const pageUrl = pageUrls[this.rotationIndex++ % pageUrls.length];
        if (!pageUrl) return null;
        const page = await fetchPage(pageUrl);
        if (page.kind === 'failed' || page.status !== 200) return this.findPageOutage(page);
        const test = await browser.testEndpoint(endpoint, pageUrl, page);
        workingUrl = test.workingUrl;
        if (!test.failure) return null;
        return { kind: 'down', symptom: `a page that worked was rendered again, and ${test.failure.description}` };
      });
      const originOutage = outage ?? (workingUrl ? await this.prober.findOutage(workingUrl, statuses) : null);
      if (originOutage) return originOutage;
    }
    return null;
  }

  /** Repeats `check` until it returns null. Returns its last outage if it never does. */
  private async retryCheck(check: () => Promise<Outage | null>): Promise<Outage | null> {
    const { clock, signal } = this.options;
    const startedAt = clock.getTimeMs();
    let outage: Outage | null = null;
    for (const attemptTimeMs of ATTEMPT_TIMES_MS) {
      const elapsedMs = clock.getTimeMs() - startedAt;
      if (elapsedMs > RETRY_TIMEOUT_MS) break;
      if (attemptTimeMs > elapsedMs) await sleep(clock, attemptTimeMs - elapsedMs, signal);
      outage = await check();
      if (!outage) return null;
      this.hadTransientFailure = true;
    }
    return outage;
  }
}
