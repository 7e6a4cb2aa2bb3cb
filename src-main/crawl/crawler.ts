import type { Ending } from '../../src-shared/audit.ts';
import type { Bottleneck, Progress } from '../../src-shared/progress.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import { TimerLagMonitor } from '../lib/timer-lag.ts';
import type { ParserPool } from '../page/pool.ts';
import { originOf } from '../page/references.ts';
import type { AuditFile } from '../store/audit-file.ts';
import type { CrawlState } from '../store/notes.ts';
import { Dispatcher } from './dispatcher.ts';
import { Externals } from './externals.ts';
import { FailureVerifier } from './failure-verifier.ts';
import { HealthChecker } from './health-checker.ts';
import type { Landing } from './landing.ts';
import { Ledger } from './ledger.ts';
import type { Line } from './line.ts';
import { type MissingPage, probe } from './probes.ts';
import { restore } from './restore.ts';
import { retimeSlowPages } from './retime.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import type { Scope } from './scope.ts';
import { SitemapReader } from './sitemaps.ts';
import { type PageReader, Visitor } from './visitor.ts';

export interface CrawlParts {
  file: AuditFile;
  line: Line;
  scope: Scope;
  robots: RobotsKeeper;
  pool: ParserPool;
  browser: PageReader | null;
  lastTextId: number;
}

const BATCH_MS = 500;
/** A batch timer this late means that the computer slept. */
const SLEPT_MS = 10_000;
/** A list or sitemap audit has no other use for a missing URL, so only one of this size requests it as a baseline. */
const MIN_PAGES_FOR_BASELINE = 30;
/** What an outage may have answered in place of a sitemap. */
const OUTAGE_STATUSES = [0, 500, 502, 503, 504];

/** One run of a crawl, from its start or its resumption to its ending. */
export class Crawler {
  private readonly state: CrawlState;
  private readonly ledger: Ledger;
  private readonly healthChecker: HealthChecker;
  private readonly dispatcher: Dispatcher;
  private readonly externals: Externals;
  private readonly failureVerifier: FailureVerifier;
  private readonly sitemaps: SitemapReader;
  private readonly tasks = new Set<Promise<void>>();
  private ending: Ending | null = null;
  private fault: { error: unknown } | null = null;
  private wake = () => {};
  private isLooking = false;
  private wasOffline = false;
  private timerLag: TimerLagMonitor | undefined;
  /** The response to the missing URL that this run requested as the health checker's baseline. */
  private missingPage: MissingPage | null | undefined;

  constructor(private readonly parts: CrawlParts) {
    const { file, line, scope, robots, pool, browser, lastTextId } = parts;
    const { usedCredentials, showsLoginForm, staging, siteUrl, settings } = file.notes.origin;
    const asLive = staging && { ...staging, stagingOrigin: originOf(siteUrl) };
    scope.liveOrigin = staging?.liveOrigin ?? null;
    const spawn = (work: Promise<void>) => this.spawn(work);
    line.isInternal = (url) => scope.isInternal(url);
    line.scheduler.onCapacity = () => this.wake();
    this.state = { ...file.notes.state, ending: { kind: 'interrupted' } };
    this.ledger = new Ledger(file, line, scope, robots, lastTextId, () => this.currentState());
    const { clock, signal, scheduler } = line;
    if (browser) browser.endpointControls = this.state.healthBaseline?.pagesByEndpoint ?? [];
    this.healthChecker = new HealthChecker({
      clock,
      signal,
      browser,
      ttfbLimitMs: line.ttfbLimitMs,
      login: { isUsed: usedCredentials, formIsUsual: showsLoginForm },
      baselineOrigins: this.state.healthBaseline?.origins ?? [],
      fetchPage: (url, options) => line.page(url, options),
      isAllowed: (url) =>
        scope.isInternal(url) &&
        !scope.objection(url, true, false) &&
        !(settings.obeyRobots && robots.known(url)?.objection(url)),
    });
    const visitor = new Visitor(
      line,
      (job) => pool.read({ ...job, asLive, detectsActions: usedCredentials }, this.ledger),
      this.healthChecker,
      browser,
    );
    this.failureVerifier = new FailureVerifier({
      clock,
      signal,
      scheduler,
      checkHealth: (symptoms) => this.healthChecker.check(symptoms),
      isCachedFailure: (url) => this.healthChecker.prober.isCachedFailure(url),
      followsOutage: file.notes.state.ending.kind === 'safeguard',
      retry: async ({ job }) => visitor.examine(job, await visitor.fetchInTurn(job)),
      record: (attempt) => {
        const { job, result, parsed, isInDoubt } = attempt;
        if (parsed?.page && result.kind === 'response' && !isInDoubt) this.healthChecker.add(job.url, result.ttfbMs);
        this.ledger.record(attempt);
      },
      waitUntilIdle: async () => {
        while (this.dispatcher.visits > 0) await this.nextChange();
      },
    });
    this.dispatcher = new Dispatcher(line, this.ledger, robots, visitor, browser, {
      admit: (attempt) => this.failureVerifier.submit(attempt),
      spawn,
    });
    this.externals = new Externals(line, this.ledger, visitor, spawn);
    this.sitemaps = new SitemapReader(parts, this.ledger);
  }

  begin({ startUrl, answers, obstacle }: Landing): void {
    const { ledger } = this;
    const { source, list } = this.parts.file.notes.origin.settings;
    for (const [url, answer] of answers) {
      if (source === 'links') ledger.admission.entrance.add(url);
      if (ledger.frontier.isInternal(ledger.urlId(url))) this.dispatcher.answers.set(url, answer);
    }
    for (const url of source === 'links' ? [startUrl] : list) ledger.seed(url, 0);
    if (obstacle) this.halt({ kind: 'blocked', ...obstacle });
  }

  /** With `only`, nothing is fetched but those URLs, their redirects and their new resources. */
  async resume(only?: Set<number>): Promise<void> {
    this.ledger.admission.only = only ?? null;
    const { file, robots } = this.parts;
    const { startUrl, siteUrl, settings } = file.notes.origin;
    if (settings.source === 'links') this.ledger.admission.entrance.add(startUrl).add(siteUrl);
    await restore(file.db, this.ledger, robots, this.healthChecker, this.parts.scope);
    if (only) this.spawn(robots.load(siteUrl).then(() => undefined));
    // The process may have been killed before its first batch.
    for (const url of settings.source === 'links' ? [startUrl] : settings.list) this.ledger.seed(url, 0);
  }

  /** No request leaves after this. */
  halt(ending: Ending): void {
    this.ending ??= ending;
    this.parts.line.cut().catch(() => undefined);
    this.wake();
  }

  /** Resolves with everything committed. Throws if the file could not be written. */
  async run(): Promise<Ending> {
    const { line, file } = this.parts;
    const { timeBudgetSeconds } = file.notes.origin.settings;
    const deadline = performance.now() + (timeBudgetSeconds ?? Number.POSITIVE_INFINITY) * 1000;
    let lastTickAt = Date.now();
    let isSyncing = false;
    using timerLag = new TimerLagMonitor(line.clock);
    this.timerLag = timerLag;
    const timer = setInterval(() => {
      this.wasOffline ||= Date.now() - lastTickAt > SLEPT_MS;
      lastTickAt = Date.now();
      if (performance.now() >= deadline) this.halt({ kind: 'time-budget' });
      if (line.scheduler.longHoldMs > 0) this.pauseFor(longHold(line.scheduler.longHoldMs));
      if (isSyncing) return;
      isSyncing = true;
      this.ledger.sync().then(
        () => {
          isSyncing = false;
          this.wake();
        },
        (error) => this.fail(error),
      );
    }, BATCH_MS);
    await this.crawl().catch((error) => line.signal.aborted || this.fail(error));
    this.halt({ kind: 'finished' });
    clearInterval(timer);
    line.meter.stop();
    await this.parts.browser?.close();
    await Promise.all(this.tasks);
    this.state.ending = this.ending as Ending;
    await this.ledger.sync();
    this.ledger.release();
    if (this.fault) throw this.fault.error;
    return this.state.ending;
  }

  progress(): Progress {
    const { line, file } = this.parts;
    const { maxPages } = file.notes.origin.settings;
    const counts = line.meter.read();
    const { ledger, dispatcher, externals, failureVerifier } = this;
    const queued =
      ledger.frontier.queued + dispatcher.visits + externals.active + externals.waiting + failureVerifier.pendingCount;
    const left = Math.min(queued, maxPages === null ? queued : Math.max(0, maxPages - counts.byKind.pages));
    const speed = counts.speed.current || counts.speed.average;
    return {
      ...counts,
      phase: this.isLooking ? 'second-look' : 'crawling',
      step: null,
      queued,
      remainingMs: speed > 0 && !this.ending ? (left * 1000) / speed : null,
      bottleneck: this.ending ? null : this.bottleneck(),
      waiting: this.ending ? null : line.scheduler.explanation,
      pacing: line.scheduler.pacing,
      safeguard: failureVerifier.safeguard.view(performance.now()),
    };
  }

  private async crawl(): Promise<void> {
    const { state, ledger, dispatcher, externals, failureVerifier } = this;
    const { frontier } = ledger;
    const { signal } = this.parts.line;
    signal.throwIfAborted();
    if (this.parts.file.notes.origin.settings.source === 'list') state.sitemapsRead = true;
    if (!state.sitemapsRead) this.spawn(this.readSitemaps(false));
    while (!signal.aborted) {
      this.takeHealthBaseline();
      if (failureVerifier.isDue) await this.look(() => failureVerifier.verify(false));
      dispatcher.dispatch();
      externals.dispatch();
      if (this.tasks.size > 0 || frontier.has('document') || frontier.has('resource')) await this.nextChange();
      else if (failureVerifier.pendingCount > 0) await this.look(() => failureVerifier.verify(true));
      else if (ledger.isBehind) await ledger.sync();
      else if (externals.waiting > 0 || !state.sitemapsRead) await this.look(() => this.retryLeftovers());
      else return this.look(() => this.finishOff());
    }
  }

  /** Requests a missing URL once while the site works, so that a later failure of such a request proves an outage. */
  private takeHealthBaseline(): void {
    if (this.missingPage !== undefined || !this.healthChecker.fastest) return;
    const { prober } = this.healthChecker;
    const { file, line } = this.parts;
    const { siteUrl, settings } = file.notes.origin;
    if (settings.source !== 'links' && line.meter.tallies.byKind.pages < MIN_PAGES_FOR_BASELINE) return;
    this.missingPage = null;
    if (this.state.probes || prober.baselineOrigins.has(originOf(siteUrl))) return;
    this.spawn(
      prober.fetchMissingUrl(originOf(siteUrl)).then((probe) => {
        if (probe && !probe.isFailure) this.missingPage = probe;
      }),
    );
  }

  private async readSitemaps(isLastTry: boolean): Promise<void> {
    this.state.sitemapsRead = await this.sitemaps.read(isLastTry);
  }

  /** Silence from another host, or a failed sitemap, counts only while the site itself answers. */
  private async retryLeftovers(): Promise<Problem | null> {
    const health = await this.healthChecker.check({
      statuses: new Set(this.state.sitemapsRead ? [] : OUTAGE_STATUSES),
      requestFailures: [],
    });
    const problem = this.failureVerifier.getPauseReason(health);
    if (problem) return problem;
    this.externals.settle(this.wasOffline || (health.kind === 'up' && health.hadTransientFailure));
    this.wasOffline = false;
    if (!this.state.sitemapsRead) await this.readSitemaps(true);
    return null;
  }

  private async finishOff(): Promise<null> {
    const { file, line, robots, pool } = this.parts;
    const { siteUrl, settings } = file.notes.origin;
    if (settings.source === 'links' && this.healthChecker.fastest) {
      const policy = settings.obeyRobots ? await robots.load(siteUrl) : null;
      this.state.probes ??= await probe(siteUrl, this.missingPage, policy, line, pool, this.ledger);
    }
    await this.ledger.sync();
    await retimeSlowPages(file.db, line, this.ledger, this.healthChecker);
    return null;
  }

  private async look(work: () => Promise<Problem | null>): Promise<void> {
    this.isLooking = true;
    const problem = await work();
    this.isLooking = false;
    if (problem) this.pauseFor(problem);
    this.parts.line.signal.throwIfAborted();
  }

  private pauseFor(problem: Problem): void {
    this.halt({ kind: 'safeguard', ...problem });
  }

  private async nextChange(): Promise<void> {
    this.parts.line.signal.throwIfAborted();
    await new Promise<void>((resolve) => {
      this.wake = resolve;
    });
  }

  private spawn(work: Promise<void>): void {
    const task = work
      .catch((error) => this.parts.line.signal.aborted || this.fail(error))
      .then(() => {
        this.tasks.delete(task);
        this.wake();
      });
    this.tasks.add(task);
  }

  private fail(error: unknown): void {
    this.fault ??= { error };
    this.halt({ kind: 'interrupted' });
  }

  private currentState(): CrawlState {
    const { scheduler, meter, client, isInternal } = this.parts.line;
    const faults = new Map(this.state.certificateFaults.map((fault) => [fault.origin, fault]));
    for (const [origin, { cause, detail }] of client.certificateFaults) {
      if (isInternal(`${origin}/`)) faults.set(origin, { origin, cause, detail });
    }
    const certificateDates =
      client.certificateDates.get(new URL(this.parts.file.notes.origin.siteUrl).hostname) ??
      this.state.certificateDates;
    return {
      ...this.state,
      certificateDates,
      pacing: scheduler.pacing,
      tallies: meter.tallies,
      certificateFaults: [...faults.values()],
      healthBaseline: {
        origins: [...this.healthChecker.prober.baselineOrigins],
        pagesByEndpoint: this.parts.browser?.endpointControls ?? [],
      },
    };
  }

  private bottleneck(): Bottleneck | null {
    const { bottleneck } = this.parts.line.scheduler;
    if (this.dispatcher.isHeldByComputer || (bottleneck === 'threads' && this.timerLag?.isSaturated)) return 'computer';
    return this.ledger.frontier.queued > 0 ? bottleneck : this.tasks.size > 0 ? 'server' : null;
  }
}

const longHold = (ms: number): Problem => ({
  message: `The site answered 429 and asked Sitewalk to wait ${Math.ceil(ms / 60_000)} minutes (Retry-After).`,
});
