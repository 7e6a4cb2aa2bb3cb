import pLimit from 'p-limit';
import { getDomain } from 'tldts';
import { containsSecrets } from '../../src-shared/credentials.ts';
import type { Access, Settings } from '../../src-shared/settings.ts';
import { type Problem, UserError } from '../../src-shared/user-error.ts';
import { isBotWall } from '../fetch/bot-wall.ts';
import { redirectTarget } from '../fetch/client.ts';
import { cookiesSetBy } from '../fetch/credentials.ts';
import { FAILURES, type FetchResult, type Response, statusOf } from '../fetch/result.ts';
import { LIMITS } from '../page/limits.ts';
import { originOf, pathAndQueryOf, resolveUrl, siteOf } from '../page/references.ts';
import type { Staging } from '../store/notes.ts';
import type { Address } from './address.ts';
import type { Line } from './line.ts';
import { decidingRule, describeRule } from './robots.ts';
import type { RobotsPolicy } from './robots-file.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import { hasSitemapFileName, isSitemapResponse } from './sitemap-address.ts';
import { findStaging, namedLiveOrigin } from './staging.ts';

export interface Landing {
  startUrl: string;
  siteUrl: string;
  /** The answers on the way, so that the crawl need not ask again. */
  answers: Map<string, FetchResult>;
  /** Why nothing can be crawled, where that is itself a finding. */
  obstacle: Problem | null;
  showsLoginForm: boolean;
  staging?: Staging;
  /** The list's entries, each with the scheme that its host answers on. */
  listUrls: string[];
  /** The typed address, if it is a sitemap. The crawl then starts at the home page. */
  sitemapUrl?: string;
}

export const hasPasswordField = ({ body }: Response): boolean =>
  body !== null && /<input[^<>]{0,500}type\s*=\s*["']?password/i.test(body.toString('latin1'));

const MAX_DELAY_MS = 10_000;

const hostOf = (url: string) => new URL(url).host;

function domainOf(url: string): string {
  const { hostname } = new URL(url);
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname.replace(/^www\./, '');
}

function obstacleAt(url: string, policy: RobotsPolicy, obeysRobots: boolean): Problem | null {
  const { cause, detail } = policy.file;
  if (cause === 'certificate' || cause === 'incomplete-chain') {
    return { message: `${hostOf(url)} was not crawled: ${detail}.`, remedy: { kind: 'trust-certificate' } };
  }
  if (!obeysRobots || !policy.objection(url)) return null;
  const rule = decidingRule(policy.own, pathAndQueryOf(url));
  const message = rule
    ? `robots.txt closes ${url} to Sitewalk with the rule ${describeRule(rule)}, so nothing was crawled.`
    : `The robots.txt of ${hostOf(url)} could not be read (${detail}), which forbids all crawling.`;
  return { message, remedy: { kind: 'ignore-robots' } };
}

const unreachable = (url: string, reason: string) => new UserError(`Cannot reach ${hostOf(url)}: ${reason}.`);

/** Finds out where an audit starts, and whether it can. Throws where there is no audit to keep. */
export class Approach {
  constructor(
    private readonly line: Line,
    private readonly robots: RobotsKeeper,
    private readonly settings: Settings,
    private readonly access: Access,
  ) {}

  async land(candidates: [string, ...string[]], list: Address[]): Promise<Landing> {
    const { scheduler } = this.line;
    scheduler.maxDelayMs = MAX_DELAY_MS;
    namedLiveOrigin(this.settings);
    const landing = list.length > 0 ? await this.resolveList(list) : await this.findStart(candidates);
    if (this.settings.asLive && !landing.obstacle) landing.staging = await this.stagingAt(landing);
    scheduler.maxDelayMs = Number.POSITIVE_INFINITY;
    return landing;
  }

  private async stagingAt({ siteUrl, answers }: Landing): Promise<Staging> {
    // A list may begin with any page, and that page's own noindex is not the site's.
    const url = answers.has(siteUrl) ? siteUrl : `${originOf(siteUrl)}/`;
    const answer = answers.get(url) ?? (await this.line.page(url));
    return findStaging(url, answer, this.settings, this.robots.rulesSetAside.get(originOf(url)) ?? null);
  }

  /** Requests the robots.txt of the first host, and of every host that has an entry with no scheme. */
  private async resolveList(list: Address[]): Promise<Landing> {
    const sites = new Set(list.flatMap(({ candidates }) => candidates.map(siteOf)));
    const domain = domainOf((list[0] as Address).candidates[0]);
    this.line.isInternal = (url) => sites.has(siteOf(url)) || domainOf(url) === domain;
    const limit = pLimit(this.settings.threads);
    const candidateIndexes = new Map<string, Promise<number>>();
    const pendingIndexes = list.map(({ candidates }, entryIndex) =>
      entryIndex > 0 && candidates.length === 1
        ? 0
        : candidateIndexes.getOrInsertComputed(candidates.map(originOf).join(), () =>
            limit(async () => candidates.indexOf(await this.firstAlive(candidates))),
          ),
    );
    const indexes = await Promise.all(pendingIndexes).finally(() => limit.clearQueue());
    const listUrls = list.map(({ candidates }, entryIndex) => candidates[indexes[entryIndex] as number] as string);
    const startUrl = listUrls[0] as string;
    return { startUrl, siteUrl: startUrl, answers: new Map(), obstacle: null, showsLoginForm: false, listUrls };
  }

  private async findStart(candidates: [string, ...string[]]): Promise<Landing> {
    const domain = domainOf(candidates[0]);
    this.line.isInternal = (url) => domainOf(url) === domain;
    const typedUrl = await this.firstAlive(candidates);
    if (!hasSitemapFileName(typedUrl)) {
      const landing = await this.findStartPage(typedUrl);
      // A home page that redirects to a feed or sitemap has no other page to start at.
      const isHome = pathAndQueryOf(typedUrl) === '/';
      if (isHome || !(await isSitemapResponse(landing.answers.get(landing.siteUrl)))) return landing;
    }
    return { ...(await this.findStartPage(`${originOf(typedUrl)}/`)), sitemapUrl: typedUrl };
  }

  private async findStartPage(startUrl: string): Promise<Landing> {
    const { line, settings } = this;
    // Home need not link to the section, and the section need not have a page of its own.
    const section = pathAndQueryOf(startUrl) === '/' && resolveUrl(settings.section.replace(/\*$/, ''), startUrl);
    if (section && section !== startUrl && line.isInternal(section)) {
      const landing = await this.walk(section);
      const answer = landing.answers.get(landing.siteUrl);
      if (answer && statusOf(answer) === 200) return landing;
    }
    return this.walk(startUrl);
  }

  private async firstAlive(candidates: [string, ...string[]]): Promise<string> {
    const policies: RobotsPolicy[] = [];
    for (const url of candidates) {
      const policy = await this.robots.load(url);
      const { state, cause } = policy.file;
      // A plain HTTP port that is spoken to in TLS may also hang up, or say nothing.
      if (state !== 'no-server' && (cause === null || url === candidates.at(-1))) {
        for (const guess of candidates.slice(0, policies.length)) this.robots.forget(guess);
        return url;
      }
      policies.push(policy);
    }
    const [first] = candidates;
    const isOneOfMany = this.settings.list.some((url) => originOf(url) !== originOf(first));
    for (const guess of candidates.slice(1)) this.robots.forget(guess);
    if (isOneOfMany || obstacleAt(first, policies[0] as RobotsPolicy, false)) return first;
    throw unreachable(first, (policies.at(-1) as RobotsPolicy).file.detail);
  }

  private async walk(startUrl: string): Promise<Landing> {
    const answers = new Map<string, FetchResult>();
    const ending = (siteUrl: string, obstacle: Problem | null = null, showsLoginForm = false) => ({
      startUrl,
      siteUrl,
      answers,
      obstacle,
      showsLoginForm,
      listUrls: [],
    });
    let hasPass = false;
    for (let url = startUrl; ;) {
      const policy = await this.robots.load(url);
      const obstacle = obstacleAt(url, policy, this.settings.obeyRobots);
      if (obstacle && policy.file.cause === 'timeout') throw unreachable(url, policy.file.detail);
      if (obstacle) return ending(url, obstacle);
      if (this.line.scheduler.longHoldMs > 0) throw unreachable(url, 'it answered 429 and asked for a long wait');
      const result = await this.line.page(url);
      answers.set(url, result);
      if (result.kind === 'failed') {
        if (policy.file.cause !== null) throw unreachable(url, FAILURES[result.cause]);
        return ending(url);
      }
      const next = redirectTarget(url, result);
      if (!next) {
        const showsLoginForm = hasPasswordField(result);
        this.demandLogin(url, result, showsLoginForm && answers.size > 1);
        return ending(url, null, showsLoginForm);
      }
      if (!this.line.isInternal(next)) {
        const message = `${startUrl} leads to ${next}, which is on another domain, so it was not audited.`;
        throw new UserError(message, { kind: 'audit-instead', url: next });
      }
      if (answers.has(next) && !hasPass) hasPass = this.takePass(answers, next);
      if (answers.has(next) || answers.size > LIMITS.redirectHops) return ending(startUrl);
      url = next;
    }
  }

  /** Some sites set a cookie and redirect back, and serve the page only then. */
  private takePass(answers: Map<string, FetchResult>, revisited: string): boolean {
    const cookies = [...answers.values()].flatMap((answer) => (answer.kind === 'response' ? cookiesSetBy(answer) : []));
    if (cookies.length === 0) return false;
    this.line.credentials.addPass(originOf(revisited), cookies);
    answers.delete(revisited);
    return true;
  }

  private demandLogin(url: string, response: Response, wasSentToLogin: boolean): void {
    const isRefused = response.status === 401 && !isBotWall(response);
    if (!isRefused && !(wasSentToLogin && this.access.cookies && /log[-_]?in|sign[-_]?in|auth/i.test(url))) return;
    if (!containsSecrets(this.access))
      throw new UserError(`${hostOf(url)} asks for a login.`, { kind: 'give-credentials' });
    if (this.line.credentials.covers(originOf(url))) {
      throw new UserError(`${hostOf(url)} did not accept the login.`, { kind: 'give-credentials' });
    }
    const message = `${url} asks for a login, but credentials go only to the host that you typed.`;
    throw new UserError(message, { kind: 'audit-instead', url });
  }
}
