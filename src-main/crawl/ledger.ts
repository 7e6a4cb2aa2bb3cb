import { redirectTarget } from '../fetch/client.ts';
import { type CookiePair, cookiesSetBy } from '../fetch/credentials.ts';
import { isHtmlType, type Response, statusOf } from '../fetch/result.ts';
import { LIMITS } from '../page/limits.ts';
import type { Dictionary } from '../page/pool.ts';
import { Column, isHop, Kind, originOf, ROW_WIDTH } from '../page/references.ts';
import type { AuditFile } from '../store/audit-file.ts';
import { BatchWriter } from '../store/batch-writer.ts';
import type { CrawlState } from '../store/notes.ts';
import { Admission, isPage } from './admission.ts';
import { Follower } from './follower.ts';
import { Frontier, type Job, Need, UNLINKED } from './frontier.ts';
import type { Line } from './line.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import type { Scope } from './scope.ts';
import { type SampledPage, SessionParameterDetector } from './traps/session-parameters.ts';
import { getOutcome, type Outcome, TrapDetector } from './traps/trap-detector.ts';
import { UrlAliases } from './traps/url-aliases.ts';
import type { Attempt } from './visitor.ts';

const NO_ROWS = new Int32Array();
const MAX_SESSION_REDIRECTS = 2;

function rowOf(target: number, kind: Kind): Int32Array {
  const row = new Int32Array(ROW_WIDTH);
  row[Column.target] = target;
  row[Column.kind] = kind;
  return row;
}

/** Of another site's page, only what it says about its own address matters. */
function declarationsIn(rows: Int32Array): Int32Array {
  return rows.filter((_, at) => {
    const kind = rows[at - (at % ROW_WIDTH) + Column.kind] as number;
    return isHop(kind) || kind === Kind.canonical || kind === Kind.hreflang;
  });
}

function storedHeaders({ headers }: Response): string {
  // A cookie that the site sets may be a login.
  return JSON.stringify({ ...headers, 'set-cookie': undefined });
}

/** The crawl's books. Keeps the frontier and the audit file in step, so that either can be rebuilt from any batch. */
export class Ledger implements Dictionary {
  readonly frontier: Frontier;
  readonly admission: Admission;
  trapDetector: TrapDetector;
  private readonly sessionDetector: SessionParameterDetector;
  readonly writer: BatchWriter;
  private readonly follower: Follower;
  private readonly aliases: UrlAliases;
  private readonly sessionRedirectCounts = new Map<number, number>();
  private readonly redirects = new Map<number, { target: number; cookies: CookiePair[] }>();
  private readonly givenPass = new Set<number>();
  private synced: Promise<void> = Promise.resolve();

  constructor(
    private readonly file: AuditFile,
    private readonly line: Line,
    private readonly scope: Scope,
    private readonly robots: RobotsKeeper,
    lastTextId: number,
    state: () => CrawlState,
  ) {
    const { settings, usedCredentials } = file.notes.origin;
    const avoidsActions = usedCredentials && !settings.followActions;
    this.admission = new Admission(settings, scope, robots, () => this.trapDetector, avoidsActions);
    this.frontier = new Frontier(
      (job, isLeaving) => this.admission.objection(job, isLeaving),
      settings.maxPages !== null,
    );
    this.trapDetector = new TrapDetector(this.frontier);
    this.sessionDetector = new SessionParameterDetector([...(file.notes.state.sessionParameters ?? [])]);
    this.aliases = new UrlAliases(this.frontier, file, (url) => this.sessionDetector.removeParameters(url));
    this.follower = new Follower(this.frontier, settings, avoidsActions);
    this.writer = new BatchWriter(file, lastTextId, () => {
      this.writeChanges();
      return { ...state(), sessionParameters: this.sessionDetector.parameters };
    });
  }

  get isBehind(): boolean {
    const { frontier, aliases, trapDetector } = this;
    return frontier.stale.size + frontier.toRefetch.size > 0 || aliases.hasPendingMerge || trapDetector.hasDeferredUrls;
  }

  urlId(written: string): number {
    // An address past the limit is never requested, so its start is enough to name it.
    const url = this.scope.normalise(written.slice(0, LIMITS.urlLength + 1));
    const plainUrl = this.removeSessionParameters(url);
    if (plainUrl === url || this.frontier.find(plainUrl) !== undefined) return this.idOf(plainUrl);
    // Stored as an alias, so that a resumed crawl requests the same spelling.
    this.idOf(url);
    const id = this.idOf(plainUrl);
    this.frontier.setRequestUrl(id, url);
    return id;
  }

  /** Call when a session parameter has been detected, and after a restore. */
  collectAliases(): void {
    const { admission, sessionDetector, aliases } = this;
    if (sessionDetector.parameters.length === 0) return;
    aliases.collect((url) => this.idOf(url));
    for (const url of admission.entrance) admission.entrance.add(this.removeSessionParameters(url));
    for (const id of admission.counted) if (aliases.isAlias(id)) admission.counted.delete(id);
  }

  private removeSessionParameters(url: string): string {
    const plainUrl = this.sessionDetector.removeParameters(url);
    return plainUrl !== url && this.scope.isInternal(url) ? plainUrl : url;
  }

  private idOf(url: string): number {
    let id = this.frontier.find(url);
    if (id === undefined) {
      const internal = this.scope.isInternal(url);
      id = this.frontier.add(url, internal);
      this.writer.add('urls', [id, url, internal]);
    }
    return id;
  }

  textId(text: string): number {
    return this.writer.textId(text);
  }

  /** Wants a URL that the user or a sitemap named. */
  seed(url: string, depth: number): number {
    const id = this.urlId(url);
    const isNew = !this.admission.vouchedFor.has(id);
    this.admission.vouchedFor.add(id);
    const isOffered = this.frontier.offer(id, this.frontier.isInternal(id) ? Need.page : Need.document, depth, 0);
    if (isNew && !isOffered) this.frontier.reconsider(id);
    return id;
  }

  /** Wants a translation that a sitemap names, as if the page itself had named it. */
  alternate(url: string, source: number): number {
    const id = this.urlId(url);
    this.follower.follow(source, rowOf(id, Kind.hreflang));
    return id;
  }

  record({ job, result, parsed, error, detail, sniffed }: Attempt): void {
    const { id, url, internal } = job;
    if (this.aliases.isAlias(id)) return;
    if (error === 'private-address') {
      this.frontier.skip(id, error);
      return;
    }
    const response = result.kind === 'response' ? result : null;
    const target = response && error === null && redirectTarget(url, response);
    if (target && this.followSessionRedirect(job, target)) return;
    const status = statusOf(result);
    const ttfbMs = response && Math.round(response.ttfbMs);
    this.writer.add('responses', [
      id,
      status,
      error,
      detail,
      response?.type || null,
      response?.bytes ?? null,
      ttfbMs,
      response?.headers['content-encoding'] !== undefined,
      response && internal ? storedHeaders(response) : null,
      parsed?.robots ?? null,
      parsed?.noindex ?? false,
      sniffed?.width ?? null,
      sniffed?.height ?? null,
      sniffed?.isHtml ?? false,
    ]);
    const page = parsed?.page;
    const novelty = page && internal ? this.trapDetector.measureNovelty(this.frontier.job(id), page.features) : null;
    if (page) {
      const { title, description, h1, words, textHash, textShape, sketch, ids } = page;
      const facts = novelty ? `{"novelty":[${novelty}],${page.facts.slice(1)}` : page.facts;
      const how = [page.isShell, page.rendered, page.needsChrome, page.template, page.furniture, page.extracted];
      this.writer.add('pages', [id, title, description, h1, words, textHash, textShape, sketch, ids, facts, ...how]);
      if (page.source && internal) this.writer.add('sources', [id, page.source]);
    }
    const isHtml = status === 200 && isHtmlType(response?.type ?? '');
    this.frontier.finish(id, isHtml && !page && error === null);

    let rows = parsed?.rows ?? NO_ROWS;
    if (target) rows = this.redirect(job, this.targetId(job, target), response);
    else if (!internal) rows = declarationsIn(rows);
    this.aliases.replaceTargets(rows);
    this.writer.addLinks(id, rows);
    this.widenRecheck(rows);
    const found = this.follower.follow(id, rows);
    if (isPage(job)) this.detectTraps(this.frontier.job(id), novelty?.[0] ?? getOutcome(status), page, found, target);

    const kind = internal ? (job.need === Need.page && (isHtml || status !== 200) ? 'page' : 'resource') : 'external';
    const { depth } = this.frontier.job(id);
    this.line.meter.crawled({ url, status, error, kind, depth: depth === UNLINKED ? null : depth, ttfbMs });
  }

  /** Commits what has gathered, then does what had to wait for that. */
  sync(): Promise<void> {
    this.synced = this.synced.then(() => this.catchUp());
    return this.synced;
  }

  /** Frees the memory that grows with the crawl, for the analysis. Nothing may be recorded afterwards. */
  release(): void {
    this.frontier.release();
    this.trapDetector = new TrapDetector(this.frontier);
  }

  private detectTraps(
    job: Job,
    outcome: Outcome,
    page: SampledPage | null | undefined,
    foundIds: number[],
    target: string | false | null,
  ): void {
    this.trapDetector.recordOutcome(job, outcome, foundIds);
    // A verification reads too few pages to decide, and must keep the URLs that it was given.
    if (this.admission.only || this.file.notes.origin.settings.source !== 'links') return;
    const foundUrls = foundIds.map((id) => this.frontier.job(id).url);
    const isDetected = target
      ? this.sessionDetector.addRedirect(job.url, this.removeSessionParameters(target))
      : page && this.sessionDetector.addPage(job.url, page, foundUrls);
    if (isDetected) this.collectAliases();
  }

  /** A redirect that changes nothing but the session id is not recorded: the page is requested again, with that id. */
  private followSessionRedirect({ id, url }: Job, target: string): boolean {
    if (target === url || this.removeSessionParameters(target) !== this.removeSessionParameters(url)) return false;
    const count = (this.sessionRedirectCounts.get(id) ?? 0) + 1;
    if (count > MAX_SESSION_REDIRECTS) return false;
    this.sessionRedirectCounts.set(id, count);
    this.frontier.setRequestUrl(id, target);
    this.frontier.enqueue(id);
    return true;
  }

  /** A fix may replace a redirect's target or a file, and is judged by the new one. */
  private widenRecheck(rows: Int32Array): void {
    const { only } = this.admission;
    for (let at = 0; only && at < rows.length; at += ROW_WIDTH) {
      const target = rows[at + Column.target] as number;
      if (rows[at + Column.kind] === Kind.link || only.has(target)) continue;
      only.add(target);
      this.frontier.reconsider(target);
    }
  }

  private async catchUp(): Promise<void> {
    const { frontier, writer } = this;
    const stale = [...frontier.stale];
    const refetched = [...frontier.toRefetch];
    for (const id of refetched) writer.forget(id);
    await this.aliases.merge(() => writer.flush());
    for (const id of refetched) if (frontier.toRefetch.delete(id)) frontier.enqueue(id);
    for (let at = 0; at < stale.length; at += 500) await this.followAgain(stale.slice(at, at + 500));
    if (frontier.isIdle) this.trapDetector.releaseDeferredUrls();
  }

  private async followAgain(ids: number[]): Promise<void> {
    const rows = new Map(ids.map((id) => [id, [] as number[]]));
    for await (const [sources, ...columns] of this.file.db.integerBatches(
      `SELECT * FROM links WHERE source IN (${ids})`,
    )) {
      sources?.forEach((source, row) => {
        for (const column of columns) rows.get(source)?.push(column[row] as number);
      });
    }
    for (const [id, cells] of rows) {
      if (this.aliases.isAlias(id)) continue;
      const references = Int32Array.from(cells);
      this.aliases.replaceTargets(references);
      this.frontier.refreshed(id);
      this.follower.follow(id, references);
    }
  }

  private targetId({ url }: Job, target: string): number {
    this.scope.followMove(target);
    // A staging page that sends its visitors to its live self is no loop.
    return target !== url && this.scope.onStaging(target) === url ? this.idOf(target) : this.urlId(target);
  }

  /** A circle of redirects that sets a cookie is a gate, not a loop: the page is asked for again, with the cookie. */
  private redirect({ id, url }: Job, target: number, response: Response): Int32Array {
    this.redirects.set(id, { target, cookies: cookiesSetBy(response) });
    const cookies: CookiePair[] = [];
    let hop = this.redirects.get(target);
    for (let count = 0; hop && count < LIMITS.redirectHops; count++) {
      cookies.push(...hop.cookies);
      if (hop === this.redirects.get(id)) break;
      hop = this.redirects.get(hop.target);
    }
    if (hop === this.redirects.get(id) && cookies.length > 0 && !this.givenPass.has(target)) {
      this.givenPass.add(target);
      this.line.credentials.addPass(originOf(url), cookies);
      this.redirects.delete(target);
      this.frontier.refetch(target);
    }
    return rowOf(target, Kind.redirect);
  }

  private writeChanges(): void {
    for (const { id, need, depth, parent, skip, stale } of this.frontier.takeChanges()) {
      this.writer.add('frontier', [id, need, depth, parent, skip, stale]);
    }
    for (const { origin, state, detail, cause, body } of this.robots.unsaved.splice(0)) {
      this.writer.add('robots', [origin, state, detail, cause, body]);
    }
  }
}
