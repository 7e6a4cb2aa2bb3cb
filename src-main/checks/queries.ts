import { Kind } from '../page/references.ts';

// Pieces of SQL that several checks share. In all of them `page` holds a reference, `target` is what it names, and
// `last` is where that ends after redirects. A condition compares with `l.source`, never with `page.id`: given a
// condition between `page` and `target`, DuckDB may join those two first, which forms every pair of pages.

const ENDS = `JOIN report target ON target.id = l.target LEFT JOIN report last ON last.id = target.final`;

/** Links on HTML pages to targets that meet a condition. */
export const linksWhere = (condition: string, line: string): string => `
  SELECT page.id, ${line} AS line, target.url AS subject, l.region
  FROM links l ${ENDS} JOIN report page ON page.id = l.source LEFT JOIN texts anchor ON anchor.id = l.anchor
  WHERE l.kind = ${Kind.link} AND page.is_html AND (${condition})`;

export const LINK_AND_OUTCOME = `coalesce('“' || anchor.text || '” ', '') || target.url || ': ' || target.outcome`;

/** Resources that meet a condition, on the pages that use them, also by way of a style sheet. */
export const resourcesWhere = (kinds: Kind[], condition: string, line: string, pages = 'page.is_html'): string => `
  WITH faulty AS (SELECT l.source, ${line} AS line, target.url AS subject, l.region
    FROM links l ${ENDS} WHERE l.kind IN (${kinds}) AND (${condition})),
  sheets AS (SELECT sheet.id, line || ' (in ' || sheet.url || ')' AS line, subject FROM faulty JOIN report sheet ON sheet.final = source
    WHERE sheet.internal AND NOT sheet.is_page)
  SELECT page.id, line, subject, region FROM (
    FROM faulty UNION ALL SELECT source, line, subject, NULL FROM links JOIN sheets ON target = id WHERE kind = ${Kind.style}
  ) JOIN report page ON page.id = source WHERE ${pages}`;

/** Other references of HTML pages, of one kind, to targets that meet a condition. */
export const declaredWhere = (kind: Kind, condition: string, line: string): string => `
  SELECT page.id, ${line} AS line, target.url AS subject FROM links l ${ENDS} JOIN report page ON page.id = l.source
  WHERE l.kind = ${kind} AND page.is_html AND (${condition})`;

/** The id of a text, for finding references by their anchor or rel without reading every text. */
export const textIds = (condition: string): string => `(SELECT id FROM texts WHERE ${condition})`;

export const TARGET_AND_OUTCOME = `target.url || ': ' || target.outcome`;

/** Internal URLs that are no resource, with the page that links to each. */
export const urlsWhere = (condition: string, line: string, more = ''): string => `
  SELECT page.id, ${line} || coalesce('; found on ' || referrer.url, CASE WHEN page.in_sitemap THEN '; listed in a sitemap' END, '') AS line ${more}
  FROM report page LEFT JOIN report referrer ON referrer.id = page.found_on LEFT JOIN report last ON last.id = page.final
  WHERE page.internal AND page.is_page AND (${condition})`;

/** Whether another indexable page may have the same value. Counting hashes is cheap, and leaves few rows for the rest. */
export const isRepeated = (value: string): string =>
  `hash(${value}) IN (SELECT hash(${value}) FROM report WHERE is_indexable GROUP BY 1 HAVING count(*) > 1)`;

/** Indexable pages that share `value` with a page outside their own `group`. */
export const duplicatesOf = (value: string, group: string, line: string): string => `
  WITH member AS (SELECT *, ${value} AS value, ${group} AS own FROM report WHERE is_indexable AND ${value} IS NOT NULL AND ${isRepeated(value)}),
  shared AS (SELECT value, count(*) AS size, min(url) AS first, arg_min(own, url) AS firsts FROM member GROUP BY value HAVING min(own) <> max(own)),
  second AS (SELECT value, min(url) AS other FROM member JOIN shared USING (value) WHERE own <> firsts GROUP BY value)
  SELECT id, ${line} || CASE WHEN own = firsts THEN other ELSE first END
    || CASE WHEN size > 2 THEN ' and ' || (size - 2) || ' more' ELSE '' END AS line
  FROM member JOIN shared USING (value) JOIN second USING (value)`;

/**
 * `pages.facts` for JSON functions, which parse whole values and need many times their size in memory. Structured data,
 * by far the largest field, is cut out first.
 */
export const FACTS_WITHOUT_STRUCTURED_DATA = String.raw`regexp_replace(facts, '"structuredData":\[.*\],"jsonLdErrors":', '"jsonLdErrors":')`;
