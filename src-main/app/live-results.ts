import type { Snapshot } from '../../src-shared/audit.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Reader } from '../analysis/link-pages.ts';
import type { RowSource } from '../analysis/tables.ts';
import { Kind } from '../page/references.ts';
import type { AuditRun } from './audit-run.ts';

/** Columns of the URL table that only the analysis can fill, and which are null until then. */
export const UNKNOWN_COLUMNS = [
  'kind',
  'indexability',
  'depth',
  'found_on',
  'final_url',
  'inlinks',
  'link_score',
  'in_sitemap',
  'not_crawled',
  'template',
];

/** Snapshots may take at most one part in so many of the time, however often they are asked for. */
const REST_FACTOR = 10;

const EMPTY = {
  BOOLEAN: ['is_page', 'is_indexable', 'in_sitemap'],
  INTEGER: ['depth', 'found_on', 'final', 'inlinks', 'link_score'],
  VARCHAR: ['indexability', 'not_crawled', 'template'],
};

// Stands in for `report`. It lies in memory, so that the audit's file holds nothing provisional.
const SNAPSHOT = `
  ATTACH IF NOT EXISTS ':memory:' AS live;
  CREATE OR REPLACE TABLE live.report AS
  SELECT id, id AS position, url, internal, status, error, content_type, bytes, ttfb_ms, robots, title, description, h1, words,
    extracted, rendered, canonical, redirect_to,
    ${Object.entries(EMPTY).flatMap(([type, names]) => names.map((name) => `NULL::${type} AS "${name}"`))}
  FROM urls LEFT JOIN responses USING (id) LEFT JOIN pages USING (id) LEFT JOIN (
    SELECT source AS id, any_value(target) FILTER (kind = ${Kind.canonical}) AS canonical,
      any_value(target) FILTER (kind <> ${Kind.canonical}) AS redirect_to
    FROM links WHERE kind BETWEEN ${Kind.redirect} AND ${Kind.canonical} GROUP BY source
  ) USING (id)`;

/** Keeps a query to the snapshot, so that its rows and counts agree while the crawl goes on. */
const AS_OF_THE_SNAPSHOT = `
  WITH report AS NOT MATERIALIZED (FROM live.report),
  links AS NOT MATERIALIZED (SELECT *, rowid AS rowid FROM main.links WHERE source IN (SELECT id FROM live.report WHERE status IS NOT NULL))`;

function openLiveResults(run: AuditRun) {
  const { db, notes } = run.file;
  let last: Promise<Snapshot & { source: RowSource }> | undefined;
  let restsUntil = 0;

  function checkCrawling(): void {
    if (run.progress().phase === 'analysing')
      throw new UserError('The crawl has ended, and its results are being worked out.');
  }

  async function take() {
    const [startedAt, takenAt] = [performance.now(), new Date().toISOString()];
    restsUntil = Number.POSITIVE_INFINITY;
    await db
      .allowMemory('browsing')
      .then(() => db.runAside(SNAPSHOT))
      .finally(() => {
        restsUntil = startedAt + (performance.now() - startedAt) * REST_FACTOR;
      });
    const reader: Reader = {
      all: (sql, values) => db.all(`${AS_OF_THE_SNAPSHOT} ${sql}`, values),
      one: (sql, values) => db.one(`${AS_OF_THE_SNAPSHOT} ${sql}`, values),
      batches: (sql, values) => db.batches(`${AS_OF_THE_SNAPSHOT} ${sql}`, values),
    };
    const source = { db: reader, rules: notes.rules, settings: notes.origin.settings, traffic: [] };
    return { takenAt, siteUrl: run.siteUrl, source };
  }

  return {
    async refresh(): Promise<Snapshot> {
      checkCrawling();
      if (!last || performance.now() >= restsUntil) last = take();
      const { source: _, ...snapshot } = await last;
      return snapshot;
    },

    async read<Value>(query: (source: RowSource) => Promise<Value>): Promise<Value> {
      checkCrawling();
      last ??= take();
      return query((await last).source);
    },
  };
}

const opened = new WeakMap<AuditRun, ReturnType<typeof openLiveResults>>();

/** The URLs and links of a running crawl, from the batches that it has committed. */
export function liveResultsOf(run: AuditRun) {
  const results = opened.get(run) ?? openLiveResults(run);
  opened.set(run, results);
  return results;
}
