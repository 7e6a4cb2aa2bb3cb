import { isBotWall } from '../fetch/bot-wall.ts';
import { statusOf } from '../fetch/result.ts';
import { LIMITS } from '../page/limits.ts';
import type { ParserPool } from '../page/pool.ts';
import type { Sitemap } from '../page/read-sitemap.ts';
import { originOf, resolveUrl } from '../page/references.ts';
import type { SitemapFault } from '../page/sitemap-details.ts';
import type { AuditFile } from '../store/audit-file.ts';
import { breathe } from '../store/turns.ts';
import { UNLINKED } from './frontier.ts';
import type { Ledger } from './ledger.ts';
import type { Line } from './line.ts';
import { describeResult, follow } from './robots-file.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import type { Scope } from './scope.ts';

/** What became of one sitemap. Stored as JSON. */
export interface SitemapRecord {
  url: string;
  /** `absent`: the guessed /sitemap.xml is not there. `unknown`: Sitewalk could not or might not look. */
  state: 'read' | 'unreachable' | 'absent' | 'unknown';
  detail: string;
  faults: SitemapFault[];
  children: string[];
}

const MAX_NESTING = 4;
const MAX_FILES = 50_000;

export async function storedSitemaps({ db }: AuditFile): Promise<SitemapRecord[]> {
  return (await db.all<{ record: string }>('SELECT record FROM sitemaps ORDER BY url')).map(({ record }) =>
    JSON.parse(record),
  );
}

/** Reads the site's sitemaps one after another, beside the crawl, and queues what they list. */
export class SitemapReader {
  private records: Map<string, SitemapRecord> | undefined;

  constructor(
    private readonly parts: { file: AuditFile; line: Line; robots: RobotsKeeper; pool: ParserPool; scope: Scope },
    private readonly ledger: Ledger,
  ) {}

  /** Returns whether all are settled. Until `isLastTry`, one that fails is left for then: the cause may be strain. */
  async read(isLastTry: boolean): Promise<boolean> {
    const { siteUrl, settings } = this.parts.file.notes.origin;
    this.records ??= new Map((await storedSitemaps(this.parts.file)).map((record) => [record.url, record]));
    const { sitemaps: robotsSitemaps } = (await this.parts.robots.load(siteUrl)).parsed;
    const declared = [...settings.sitemaps, ...robotsSitemaps]
      .flatMap((address) => resolveUrl(address, `${originOf(siteUrl)}/`) ?? [])
      .map((url) => this.parts.scope.onStaging(url));
    // A map visits what is added to it while it is walked, and each key once.
    const nesting = new Map(declared.map((url) => [url, 0]));
    const defaultUrl = `${originOf(siteUrl)}/sitemap.xml`;
    const isDefaultGuessed = !nesting.has(defaultUrl) && (robotsSitemaps.length === 0 || declared.length === 0);
    if (isDefaultGuessed) nesting.set(defaultUrl, 0);
    let isSettled = true;
    for (const [url, level] of nesting) {
      const isGuess = isDefaultGuessed && url === defaultUrl;
      const record = this.records.get(url) ?? (await this.fetch(url, level, isGuess, isLastTry));
      if (!record) isSettled = false;
      else if (!this.records.has(url)) {
        this.records.set(url, record);
        // Beside a declared sitemap, the default one is optional.
        if (record.state !== 'absent' || declared.length === 0)
          this.ledger.writer.add('sitemaps', [url, JSON.stringify(record)]);
      }
      for (const child of level < MAX_NESTING ? (record?.children ?? []) : []) {
        if (!nesting.has(child) && nesting.size < MAX_FILES) nesting.set(child, level + 1);
      }
    }
    return isSettled;
  }

  private async fetch(url: string, level: number, isGuess: boolean, isLastTry: boolean): Promise<SitemapRecord | null> {
    const outcome = (state: SitemapRecord['state'], detail: string, faults: SitemapFault[] = []): SitemapRecord => ({
      url,
      state: isGuess && state === 'unreachable' ? 'absent' : state,
      detail,
      faults,
      children: [],
    });
    const { obeyRobots } = this.parts.file.notes.origin.settings;
    const objection =
      obeyRobots && this.parts.line.isInternal(url) && (await this.parts.robots.load(url)).objection(url);
    if (objection) return outcome(objection === 'robots' ? 'unreachable' : 'unknown', 'robots.txt disallows it');

    const { result } = await follow(this.parts.line.file, url, LIMITS.sitemapBytes, 10);
    if (!result) return outcome('unknown', 'it is on another host, and external links were not checked');
    const status = statusOf(result);
    if (status !== 200 && !isLastTry && !(isGuess && status === 404)) return null;
    if (result.kind === 'failed') {
      return outcome(result.cause === 'private-address' ? 'unknown' : 'unreachable', describeResult(result));
    }
    if (isBotWall(result) || status === 429) return outcome('unknown', 'the server turned Sitewalk away');
    if (status >= 300) return outcome('unreachable', describeResult(result));
    if (result.tooLarge) {
      return outcome('read', '', [
        { kind: 'too-large', detail: `over ${LIMITS.sitemapBytes} bytes, so it was not read` },
      ]);
    }
    const sitemap = await this.parts.pool.readSitemap(result.body ?? new Uint8Array());
    // Many sites answer any address with a page.
    if (isGuess && sitemap.entries.length === 0 && !/xml/.test(result.type))
      return outcome('absent', 'it is no sitemap');
    const record = outcome('read', '', sitemap.faults);
    if (!sitemap.isIndex) await this.list(url, sitemap);
    else {
      record.children = sitemap.entries.map((entry) => this.parts.scope.onStaging(entry.url));
      if (record.children.includes(url)) record.faults.push({ kind: 'untidy', detail: 'the index lists itself' });
      if (level > 0) record.faults.push({ kind: 'invalid', detail: 'it is an index inside an index' });
    }
    return record;
  }

  private async list(sitemapUrl: string, { entries }: Sitemap): Promise<void> {
    const { ledger } = this;
    for (const [index, { url, alternates = [] }] of entries.entries()) {
      const id = ledger.seed(url, UNLINKED);
      ledger.writer.add('listed', [id, sitemapUrl]);
      for (const alternate of alternates) {
        ledger.writer.add('alternates', [id, ledger.alternate(alternate.url, id), alternate.code]);
      }
      if (index % 2_000 === 1_999) await breathe();
      this.parts.line.signal.throwIfAborted();
    }
  }
}
