import type { RobotsPolicy } from '../crawl/robots-file.ts';
import { Kind } from '../page/references.ts';
import type { AuditFile } from '../store/audit-file.ts';
import type { Allowance } from '../store/database.ts';
import { shapeOf } from '../store/sql.ts';
import { walkGraph } from './places.ts';

/** Errors that leave the truth about a URL unknown. No check blames it, or the pages that link to it. */
const UNJUDGED = `('bot-wall', 'unconfirmed', 'malformed', 'incomplete-chain', 'proxy')`;

/** Rows are joined and sorted in memory, so no more than these are at once. */
const PART_ROWS = 150_000;

const among = (table: string, condition: string) =>
  `(FROM ${table} WHERE id IN (SELECT id FROM places WHERE ${condition}))`;

/** What is known of each URL by itself, for those of `places` that meet a condition. */
const known = (condition: string) => `
    SELECT u.id, url, internal, status, error, detail, content_type, bytes, encoded, robots, width, height, holds_html,
      extracted, CASE WHEN internal THEN furniture END AS furniture, position, ${shapeOf('url')} AS shape,
      least(r.ttfb_ms, t.ttfb_ms) AS ttfb_ms, t.ttfb_ms IS NOT NULL AS is_retimed,
      nullif(g.depth, -1) AS depth, nullif(found_on, 0) AS found_on, inlinks,
      referrers, strong_referrers, leads_on = 1 AS leads_on, nullif(link_score, 0) AS link_score,
      nullif(redirect_to, 0) AS redirect_to, nullif(final, 0) AS final, is_entry = 1 AS is_entry, blocked = 1 AS blocked, navigable = 1 AS is_linked,
      series, is_later_page = 1 AS is_later_page, alternates, twins, kin, nullif(canonical, 0) AS canonical,
      title, description, h1, words, text_hash, coalesce(rendered, false) AS rendered, coalesce(is_shell, false) AS is_shell,
      p.id IS NOT NULL AS is_read,
      in_sitemap = 1 AS in_sitemap,
      CASE WHEN status IS NULL THEN coalesce(skip, 'queued') END AS not_crawled,
      g.is_page = 1 AS is_page,
      status IS NOT NULL AND (error IN ${UNJUDGED}) IS NOT TRUE AS is_judged,
      CASE
        WHEN blocked = 1 THEN 'blocked'
        WHEN NOT is_judged THEN NULL
        WHEN status = 0 THEN 'no-response'
        WHEN status BETWEEN 500 AND 599 THEN 'server-error'
        WHEN status BETWEEN 400 AND 499 THEN 'client-error'
        WHEN redirect_to <> 0 THEN 'redirect'
        WHEN status <> 200 THEN 'other-status'
        WHEN NOT is_read AND (NOT internal OR error IS NOT NULL) THEN NULL
        WHEN noindex THEN 'noindex'
        WHEN g.canonical NOT IN (0, u.id) THEN 'canonicalised'
        ELSE 'indexable'
      END AS indexability,
      is_judged AND (status = 0 OR status >= 400) AND (internal OR status = 500 OR error = 'refused'
        OR (status BETWEEN 400 AND 499 AND status NOT IN (401, 403, 407, 408, 429))
        OR (error = 'dns' AND $resolverWorks)) IS TRUE AS is_broken,
      CASE WHEN error = 'bot-wall' THEN 'a bot wall' WHEN status = 0 THEN 'no response: ' || error ELSE status::VARCHAR END AS answer
    FROM (FROM places WHERE ${condition}) g JOIN urls u USING (id)
    LEFT JOIN ${among('responses', condition)} r USING (id) LEFT JOIN ${among('pages', condition)} p USING (id) LEFT JOIN retimings t USING (id)
    LEFT JOIN (SELECT id, arg_max_null(skip, rowid) AS skip FROM frontier WHERE id IN (SELECT id FROM places WHERE ${condition}) GROUP BY id) USING (id)`;

const LOOKS = `
  CREATE OR REPLACE TEMP TABLE looks AS
  SELECT shape, furniture, shape || CASE WHEN count(*) OVER (PARTITION BY shape) > 1 THEN ' (' || coalesce(nullif(split_part(furniture, ' ', 1), ''),
    'layout ' || row_number() OVER (PARTITION BY shape ORDER BY count(*) DESC, furniture)) || ')' ELSE '' END AS template
  FROM (SELECT ${shapeOf('url')} AS shape, furniture FROM pages JOIN urls USING (id) WHERE internal) GROUP BY shape, furniture`;

const CHAINS = `
  CREATE OR REPLACE TEMP TABLE chains AS
  SELECT s.id, count(*)::INTEGER AS hops, string_agg(k.url || coalesce(' (' || k.answer || ')', ''), ' → ' ORDER BY step) AS path,
    arg_max_null(k.is_broken, step) AS last_is_broken
  FROM redirect_steps s JOIN (${known('id IN (SELECT target FROM redirect_steps)')}) k ON k.id = s.target GROUP BY s.id`;

const rowsFrom = (first: number) => `
  SELECT k.* EXCLUDE (furniture, shape, position), template, coalesce(hops, 0) AS hops, k.answer || coalesce(' → ' || path, '') AS outcome,
    (final IS NOT NULL AND CASE WHEN hops IS NULL THEN is_broken ELSE last_is_broken END) IS TRUE AS ends_broken,
    k.internal AND k.is_read AND k.redirect_to IS NULL AS is_html,
    k.internal AND k.is_read AND k.indexability IS NOT DISTINCT FROM 'indexable' AS is_indexable, position
  FROM (${known(`position BETWEEN ${first} AND ${first + PART_ROWS - 1}`)}) k LEFT JOIN looks USING (shape, furniture) LEFT JOIN chains USING (id)
  ORDER BY position`;

/** Builds `report`: a row for each URL, with all that is known of it. Checks, tables and exports read that. */
export async function buildReport(
  file: AuditFile,
  policies: RobotsPolicy[],
  allow: (allowance: Allowance) => Promise<void>,
): Promise<void> {
  const { db } = file;
  await db.run(`
    CREATE OR REPLACE TABLE hreflangs AS SELECT source, target, code, bool_or(on_page) AS on_page FROM (
      SELECT source, target, coalesce(text, '') AS code, true AS on_page FROM links LEFT JOIN texts ON anchor = id WHERE kind = ${Kind.hreflang}
      UNION ALL SELECT *, false FROM alternates) GROUP BY ALL`);
  const rows = await walkGraph(file, policies, () => allow('least'));
  await allow('much');
  // Where several names fail and no other host answers, the fault lies with this computer's network.
  const resolver = await db.one<{ resolverWorks: boolean }>(`
    SELECT count(DISTINCT split_part(url, '/', 3)) FILTER (error = 'dns') < 3 OR bool_or(status > 0) AS resolverWorks
    FROM responses JOIN urls USING (id) WHERE NOT internal`);
  const values = { resolverWorks: resolver?.resolverWorks ?? true };
  await db.run(LOOKS);
  await db.run(CHAINS, values);
  await db.run(`CREATE OR REPLACE TABLE report AS ${rowsFrom(1)}`, values);
  for (let first = 1 + PART_ROWS; first <= rows; first += PART_ROWS)
    await db.run(`INSERT INTO report ${rowsFrom(first)}`, values);
  await db.run('DROP TABLE places; DROP TABLE chains; DROP TABLE redirect_steps');
}
