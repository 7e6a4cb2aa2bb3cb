import { originOf } from '../page/references.ts';
import type { Database } from '../store/database.ts';
import { literal } from '../store/sql.ts';
import { CURED_BY_EXCLUSION } from './causes.ts';

export interface Side {
  siteUrl: string;
  /** Links were followed over the whole site, and no page that might hide others failed. */
  isComplete: boolean;
  /** Ids of the checks that ran. */
  ran: string[];
}

const FIELDS = [
  'status',
  'indexability',
  'title',
  'description',
  'h1',
  'canonical_url',
  'robots',
  'redirect_url',
  'in_sitemap',
];

/** Fills `changes` in a database to which the two audits are attached as `old` and `new`. */
export async function findChanges(db: Database, old: Side, now: Side): Promise<void> {
  // Staging and live, or two ports, are compared path by path.
  const moved = (text: string) =>
    `replace(${text}, ${literal(`${originOf(old.siteUrl)}/`)}, ${literal(`${originOf(now.siteUrl)}/`)})`;
  for (const [name, spell] of [
    ['old', moved],
    ['new', String],
  ] as const) {
    await db.run(`
      CREATE VIEW ${name}_urls AS
        SELECT r.* REPLACE (${spell('r.url')} AS url), ${spell('named.url')} AS canonical_url, ${spell('next.url')} AS redirect_url
        FROM "${name}".report r LEFT JOIN "${name}".urls named ON named.id = r.canonical LEFT JOIN "${name}".urls next ON next.id = r.redirect_to;
      CREATE VIEW ${name}_findings AS
        SELECT "check", ${spell('url')} AS url, evidence, false AS is_accepted FROM "${name}".findings
        UNION ALL SELECT "check", ${spell('url')}, evidence, true FROM "${name}".accepted ANTI JOIN "${name}".findings USING ("check", url)`);
  }
  // Most of a large site is the same in both. Hashes find the rest cheaply, so that only that is joined in full.
  const lacking = (one: string, other: string) =>
    `FROM ${one}_findings WHERE NOT is_accepted AND hash("check", url) NOT IN (SELECT hash("check", url) FROM ${other}_findings)`;
  const print = `hash(url, ${FIELDS}, depth, internal, is_page, is_judged)`;
  await db.run(`
    CREATE TABLE arrived AS ${lacking('new', 'old')};
    CREATE TABLE departed AS ${lacking('old', 'new')};
    CREATE TABLE prints AS SELECT hash(url) AS name, ${print} AS print FROM old_urls UNION ALL SELECT hash(url), ${print} FROM new_urls;
    CREATE TABLE moved AS SELECT name FROM prints GROUP BY name HAVING count(*) = 1 OR min(print) <> max(print) UNION SELECT hash(url) FROM departed;
    DROP TABLE prints;
    CREATE TABLE was AS FROM old_urls WHERE hash(url) IN (FROM moved);
    CREATE TABLE now AS FROM new_urls WHERE hash(url) IN (FROM moved)`);
  const fields = old.isComplete && now.isComplete ? [...FIELDS, 'depth'] : FIELDS;
  const pairs = fields.map(
    (field) =>
      `{field: '${field.replace('redirect_url', 'redirect_to').replace('_url', '')}', before: o.${field}::VARCHAR, after: n.${field}::VARCHAR}`,
  );
  const isPage = (side: string) => `${side}.internal AND ${side}.is_page AND ${side}.is_judged`;
  await db.run(`
    CREATE TABLE changes AS
    WITH unsure AS (
      -- The page still refers to the target, which was not asked this time.
      SELECT DISTINCT "check", ${moved('m.url')} AS url FROM (FROM "old".members WHERE subject IS NOT NULL) m JOIN new_urls target ON target.url = ${moved('m.subject')}
      JOIN new_urls last ON last.id = target.final AND NOT last.is_judged JOIN new_urls page ON page.url = ${moved('m.url')}
      SEMI JOIN "new".links l ON l.source = page.id AND l.target = target.id
    ), gone AS (
      SELECT f.*, (f."check" IN (${now.ran.map(literal).join() || 'NULL'}) AND unsure.url IS NULL AND CASE
        -- robots.txt, a sitemap or a certificate: the check's having run is all it takes.
        WHEN o.id IS NULL THEN true
        WHEN n.id IS NULL THEN ${now.isComplete} AND regexp_matches(f."check", '^(response|redirects|robots|urls)/|^sitemaps/non-indexable') AND o.indexability <> 'indexable'
        WHEN f."check" = 'robots/blocked' THEN NOT n.blocked
        WHEN NOT n.is_judged OR (n.status > 0 AND n.error IS NOT NULL) THEN false
        WHEN o.is_indexable AND NOT n.is_indexable THEN regexp_matches(f."check", ${literal(CURED_BY_EXCLUSION.source.replaceAll('\\/', '/'))})
        WHEN n.is_broken AND n.status IS DISTINCT FROM o.status THEN false
        -- Its twin may simply not have been reached.
        WHEN contains(f."check", 'duplicate') THEN ${now.isComplete} OR (n.title, n.description, n.h1, n.text_hash, n.indexability) IS DISTINCT FROM (o.title, o.description, o.h1, o.text_hash, o.indexability)
        ELSE true END) IS TRUE AS is_fixed
      FROM departed f LEFT JOIN was o USING (url) LEFT JOIN now n USING (url) LEFT JOIN unsure USING ("check", url)
    ), lost AS (
      SELECT url, o.status AS before, n.status AS after, o.status < 400 AND (n.status IN (404, 410) OR (n.id IS NULL AND ${now.isComplete})) IS TRUE AS is_removed
      FROM was o LEFT JOIN now n USING (url) WHERE ${isPage('o')} AND o.status BETWEEN 200 AND 399 AND (n.is_judged IS NOT TRUE OR n.status IN (404, 410))
    ), everything (change, "check", url, field, before, after) AS (
      SELECT 'new', "check", url, NULL, NULL, evidence FROM arrived
      UNION ALL SELECT CASE WHEN is_fixed THEN 'fixed' ELSE 'not-checked' END, "check", url, NULL, evidence, NULL FROM gone
      UNION ALL SELECT CASE WHEN is_removed THEN 'url-removed' ELSE 'not-checked' END, NULL, url, NULL, before::VARCHAR, after::VARCHAR FROM lost
      UNION ALL SELECT 'url-added', NULL, url, NULL, NULL, n.status::VARCHAR FROM now n ANTI JOIN was USING (url) WHERE ${isPage('n')}
      UNION ALL SELECT 'field-changed', NULL, url, pair.field, pair.before, pair.after FROM (
        SELECT url, o.is_read AND n.is_read AS are_read, unnest([${pairs}]) AS pair
        FROM was o JOIN now n USING (url) WHERE ${isPage('o')} AND n.indexability IS NOT NULL
      ) WHERE pair.before IS DISTINCT FROM pair.after AND (are_read OR pair.field = 'indexability' OR (pair.field IN ('status', 'redirect_to') AND pair.after IS NOT NULL))
    )
    FROM everything ORDER BY list_position(['new', 'fixed', 'not-checked', 'url-added', 'url-removed', 'field-changed'], change), "check", url, field`);
}
