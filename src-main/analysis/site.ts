import type { TrafficImport } from '../../src-shared/jobs.ts';
import type { Rules } from '../../src-shared/rules.ts';
import { DEFAULT_THRESHOLDS, type Thresholds, WORD_LISTS, type WordListName } from '../../src-shared/thresholds.ts';
import { type RobotsFile, RobotsPolicy } from '../crawl/robots-file.ts';
import { type SitemapRecord, storedSitemaps } from '../crawl/sitemaps.ts';
import type { AuditFile } from '../store/audit-file.ts';
import type { Database } from '../store/database.ts';
import type { CrawlState, Notes, Origin } from '../store/notes.ts';
import { latest } from '../store/schema.ts';
import { literal } from '../store/sql.ts';

/** What a page check knows beside its page. Plain data, so that a worker thread can have it. */
export interface Circumstances extends Origin {
  state: CrawlState;
  rules: Rules;
  /** The rules' thresholds, over the defaults. */
  limits: Thresholds;
}

/** What other checks and the coverage statement know of an audit as a whole. */
export interface Site extends Circumstances {
  db: Database;
  robots: RobotsPolicy[];
  sitemaps: SitemapRecord[];
  traffic: TrafficImport[];
  health: Notes['health'];
}

export async function loadSite(file: AuditFile): Promise<Site> {
  const { db, notes } = file;
  const [files, sitemaps] = await Promise.all([
    db.all<RobotsFile>(`FROM ${latest('robots', 'origin')} ORDER BY origin`),
    storedSitemaps(file),
  ]);
  return {
    ...notes.origin,
    db,
    state: notes.state,
    rules: notes.rules,
    limits: { ...DEFAULT_THRESHOLDS, ...notes.rules.thresholds },
    robots: files.map((robots) => new RobotsPolicy(robots)),
    sitemaps,
    traffic: notes.traffic ?? [],
    health: notes.health,
  };
}

export const circumstancesOf = ({ db, robots, sitemaps, traffic, health, ...plain }: Site): Circumstances => plain;

/** Why a URL that answered was not evaluated, by the value of its `error` column. */
export const UNREAD_REASONS: Record<string, string> = {
  'bot-wall': 'a firewall’s challenge answered',
  unconfirmed: 'the whole site was failing at the time',
  'too-large': 'over the size limit',
  'too-many-links': 'over the limit on links',
  'too-deeply-nested': 'over the limit on nesting',
  unreadable: 'the HTML could not be read',
  'render-timeout': 'still waiting for a request at the render timeout',
  'request-failed': 'nearly empty after one of its requests failed',
};

/** Why some link paths may be unknown, or null if links were followed over the whole site, to the end. */
export async function gapIn({ db, settings, state }: Site): Promise<string | null> {
  if (settings.source !== 'links') return 'links were not followed';
  if (state.ending.kind === 'blocked') return 'no page could be read';
  if (state.ending.kind !== 'finished') return 'the crawl did not finish';
  if (settings.section) return 'only one section was crawled';
  const gaps = await db.one<{
    limited: boolean;
    narrowed: boolean;
    unread: boolean;
    shell: boolean;
    trapped: boolean;
    isStartUnread: boolean;
  }>(`
    SELECT bool_or(not_crawled IN ('depth-limit', 'page-limit')) AS limited,
      bool_or(not_crawled IN ('excluded', 'not-included', 'robots-sitewalk', 'robots-unreachable')) AS narrowed,
      bool_or(error IN (${Object.keys(UNREAD_REASONS).map(literal)})) AS unread,
      bool_or(is_shell) AS shell, bool_or(not_crawled = 'trap') AS trapped, NOT bool_or(is_html AND depth IS NOT NULL) AS isStartUnread
    FROM report WHERE internal AND is_page`);
  if (gaps?.isStartUnread !== false) return 'the start page could not be read';
  if (gaps?.limited) return 'a limit ended the crawl';
  if (gaps?.narrowed) return 'some pages were left out';
  if (gaps?.unread) return 'some pages could not be read';
  if (gaps?.trapped) return 'a crawl trap was cut off';
  return gaps?.shell ? 'some pages show their links only in a browser' : null;
}

export const wordsIn = ({ rules }: Circumstances, list: WordListName): string[] =>
  (rules.wordLists[list] ?? WORD_LISTS[list].words).map((word) => word.toLowerCase());
