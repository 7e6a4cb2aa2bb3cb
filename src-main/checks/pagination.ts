import { Kind } from '../page/references.ts';
import { type Check, marked } from './check.ts';
import { wholeSite } from './conditions.ts';
import { declaredWhere, textIds } from './queries.ts';

// One number for each pair, since only a plain equality becomes a hash join.
const isNotNamedBack = (id: string) =>
  `(l.target::BIGINT << 32) + ${id} NOT IN (SELECT (source::BIGINT << 32) + target FROM links WHERE kind = ${Kind.related})`;

export const paginationChecks: Check[] = [
  {
    id: 'pagination/canonical-to-first',
    severity: 'medium',
    title: 'Later page names the first as its canonical',
    why: 'It is no copy of the first page, and what only it links to may be crawled less.',
    fix: 'Make each page of the series its own canonical.',
    sql: `
      SELECT page.id, 'Canonical: ' || first.url AS line FROM report page JOIN report first ON first.id = page.canonical
      WHERE page.is_html AND page.is_later_page AND first.series = page.series AND NOT first.is_later_page`,
  },
  {
    id: 'pagination/noindex',
    severity: 'medium',
    title: 'A noindex page holds the only links to other pages',
    why: 'In time Google stops following the links of a noindex page, which cuts those pages off.',
    fix: 'Let the later pages of a series be indexed.',
    needs: [wholeSite],
    sql: `
      SELECT page.id, 'The only way to ' || target.url AS line FROM report target JOIN report page ON page.id = target.found_on
      WHERE page.is_later_page AND page.indexability = 'noindex' AND target.is_indexable AND target.strong_referrers = 0`,
  },
  {
    id: 'pagination/no-next-link',
    severity: 'medium',
    title: 'No link leads to the next page',
    why: 'A “load more” button is no link, so crawlers stop here.',
    fix: 'Add an ordinary link to the next page.',
    sql: `
      WITH nexts AS (
        SELECT source, target.id, target.final, target.url FROM links JOIN report target ON target.id = links.target
        WHERE kind = ${Kind.related} AND rel IN ${textIds(`text = 'next'`)} AND source <> target.id AND NOT target.ends_broken),
      present AS (SELECT source, target FROM links WHERE kind = ${Kind.link} AND source IN (SELECT source FROM nexts))
      SELECT nexts.source AS id, 'No link to ' || url AS line FROM nexts
      ANTI JOIN present direct ON direct.source = nexts.source AND direct.target = nexts.id
      ANTI JOIN present landed ON landed.source = nexts.source AND landed.target = nexts.final
      WHERE nexts.source IN (SELECT id FROM report WHERE is_html AND NOT is_shell)`,
  },
  {
    id: 'pagination/fragment-pages',
    severity: 'medium',
    title: 'Page numbers are only fragments',
    why: 'Search engines ignore what follows #, so they see the first page alone.',
    fix: 'Give each page an address of its own, such as ?page=2.',
    appliesTo: 'every-page',
    find: marked('fragmentPages'),
  },
  {
    id: 'pagination/endless',
    severity: 'medium',
    title: 'Series goes on after its content has ended',
    why: 'Crawlers follow empty pages without end.',
    fix: 'Drop the next link on the last page, and answer 404 beyond it.',
    sql: `
      WITH numbered AS (
        SELECT id, series, text_hash, try_cast(regexp_extract(url, '(?:[?&]paged?=|/page/)([0-9]+)', 1) AS INTEGER)::BIGINT AS number
        FROM report WHERE is_html AND NOT is_shell AND number IS NOT NULL),
      -- Many URLs may have one page number, and joining each with each would be cubic.
      paged AS (
        SELECT series, text_hash, number, min(id) AS id, bool_or(found_on IS NOT NULL) AS links_onward
        FROM numbered LEFT JOIN (SELECT DISTINCT found_on AS id, series, found_on FROM report) USING (id, series) GROUP BY ALL)
      SELECT arg_min(a.id, a.number) AS id, 'Pages ' || min(a.number) || ' to ' || (min(a.number) + 2) || ' have the same main text, and still link onward' AS line
      FROM paged a JOIN paged b ON b.series = a.series AND b.text_hash = a.text_hash AND b.number = a.number + 1
      JOIN paged c ON c.series = a.series AND c.text_hash = a.text_hash AND c.number = a.number + 2
      WHERE c.links_onward GROUP BY a.series`,
  },
  {
    id: 'pagination/rel-faulty',
    severity: 'info',
    title: 'rel next or prev is faulty',
    why: 'Google no longer uses these tags, but Bing and browsers may.',
    fix: 'Point each at the neighbouring page, and have that page point back.',
    sql: declaredWhere(
      Kind.related,
      `l.rel <> 0 AND (l.target = l.source OR target.is_broken OR target.hops > 0
         OR (target.is_html AND ${isNotNamedBack('l.source')} AND ${isNotNamedBack('coalesce(page.canonical, 0)')}))`,
      `target.url || CASE WHEN target.id = page.id THEN ' is this page' WHEN target.outcome = '200' THEN ' does not point back' ELSE ': ' || target.outcome END`,
    ),
  },
];
