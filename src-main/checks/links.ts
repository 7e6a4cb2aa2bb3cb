import { wordsIn } from '../analysis/site.ts';
import { evidentZone } from '../fetch/addresses.ts';
import { Flag, Kind } from '../page/references.ts';
import { literal } from '../store/sql.ts';
import { type Check, type Finding, marked } from './check.ts';
import { externalLinks, followedLinks, wholeSite } from './conditions.ts';
import { FACTS_WITHOUT_STRUCTURED_DATA, LINK_AND_OUTCOME, linksWhere, textIds } from './queries.ts';

const FOLLOWED = `(l.flags & ${Flag.nofollow}) = 0`;

/** Internal links that are poorly named, where the page has no better link to the same target. */
const onlyNamed = (isPoor: string, line: string) => `
  WITH poor AS (SELECT * FROM links WHERE kind = ${Kind.link} AND source <> target AND ${isPoor}),
  better AS (SELECT source, target FROM links SEMI JOIN poor USING (source, target) WHERE kind = ${Kind.link} AND anchor <> 0 AND NOT (${isPoor}))
  SELECT page.id, ${line} AS line, target.url AS subject, region FROM poor ANTI JOIN better USING (source, target)
  JOIN report page ON page.id = source JOIN urls target ON target.id = poor.target LEFT JOIN texts ON texts.id = anchor
  WHERE page.is_html AND target.internal`;

export const linkChecks: Check[] = [
  {
    id: 'links/broken-internal',
    severity: 'high',
    title: 'Links to a broken page on this site',
    why: 'Visitors hit a dead end, and the link’s value is lost.',
    fix: 'Correct or remove the link, or bring its target back.',
    needs: [followedLinks],
    sql: linksWhere('target.internal AND target.ends_broken', LINK_AND_OUTCOME),
  },
  {
    id: 'links/broken-external',
    severity: 'medium',
    title: 'Links to a broken page on another site',
    why: 'Dead references make a page look neglected.',
    fix: 'Link to the page’s new address or to another source, or remove the link.',
    needs: [externalLinks],
    sql: linksWhere('NOT target.internal AND target.ends_broken', LINK_AND_OUTCOME),
  },
  {
    id: 'links/unverified-external',
    severity: 'info',
    title: 'External link could not be verified',
    why: 'The other site turned Sitewalk away or did not answer. The link may well work for people.',
    fix: 'Open the link in a browser.',
    needs: [externalLinks],
    sql: linksWhere(
      `NOT target.internal AND NOT target.ends_broken
       AND (target.final IS NULL OR last.status = 0 OR last.status >= 400 OR last.error = 'bot-wall')`,
      LINK_AND_OUTCOME,
    ),
  },
  {
    id: 'links/broken-fragment',
    severity: 'low',
    title: 'Links to a section that does not exist',
    why: 'The visitor lands at the top of the page, not at the promised place.',
    fix: 'Correct the part after #, or give the section that id.',
    sql: `
      WITH jumps AS (
        SELECT DISTINCT l.source, target.url, last.id AS landing, text AS fragment
        FROM links l JOIN texts ON texts.id = l.fragment JOIN report target ON target.id = l.target JOIN report last ON last.id = target.final
        WHERE l.kind = ${Kind.link} AND l.fragment <> 0 AND last.is_html AND NOT last.is_shell AND last.error IS NULL
          AND lower(text) <> 'top' AND NOT regexp_matches(text, '^(:~:|/|!)')
      ), marks AS (
        SELECT id AS landing, unnest(string_split(ids, chr(10))) AS mark FROM pages WHERE id IN (SELECT landing FROM jumps)
      )
      SELECT source AS id, jumps.url || '#' || fragment AS line, line AS subject FROM jumps JOIN report page ON page.id = source
      ANTI JOIN marks raw ON raw.landing = jumps.landing AND raw.mark = split_part(fragment, ':~:', 1)
      ANTI JOIN marks decoded ON decoded.landing = jumps.landing AND decoded.mark = try(url_decode(split_part(fragment, ':~:', 1)))
      WHERE page.is_html`,
  },
  {
    id: 'links/to-redirect',
    severity: 'low',
    title: 'Links to an address that redirects',
    why: 'Each click takes a detour that the site could spare its visitors.',
    fix: 'Link to the final address.',
    needs: [followedLinks],
    sql: linksWhere('target.internal AND target.hops > 0 AND NOT target.ends_broken', LINK_AND_OUTCOME),
  },
  {
    id: 'links/malformed',
    severity: 'medium',
    title: 'Link address is mistyped',
    why: 'The link leads nowhere, or not where its author meant.',
    fix: 'Write the full address, starting with https:// or mailto:.',
    appliesTo: 'every-page',
    recurs: true,
    find: ({ malformedLinks }) => malformedLinks.map((href) => `href="${href}"`),
  },
  {
    id: 'links/deep',
    severity: 'medium',
    title: 'Page is many clicks deep',
    why: 'Deep pages are crawled less often and get little of the site’s link value.',
    fix: 'Link to it from a category or hub page nearer to home.',
    needs: [followedLinks],
    sql: ({ limits }) => `
      SELECT page.id, page.depth || ' clicks from the start, by way of ' || referrer.url AS line
      FROM report page JOIN report referrer ON referrer.id = page.found_on
      WHERE page.is_indexable AND page.depth > ${limits.maxDepth} AND NOT page.is_later_page`,
  },
  {
    id: 'links/to-canonicalised',
    severity: 'low',
    title: 'Links to a page that names another as its canonical',
    why: 'The site’s own links contradict the canonical, which weakens it.',
    fix: 'Link to the canonical address.',
    needs: [followedLinks],
    sql: linksWhere(
      `target.internal AND target.indexability = 'canonicalised' AND target.canonical <> l.source AND l.target <> l.source AND ${FOLLOWED}`,
      `coalesce('“' || anchor.text || '” ', '') || target.url`,
    ),
  },
  {
    id: 'links/local-address',
    severity: 'high',
    title: 'Refers to an address on someone’s own computer or network',
    why: 'It works for its author alone, and is usually left over from development.',
    fix: 'Replace it with the public address.',
    inspect: async ({ db, siteUrl }) => {
      const own = evidentZone(new URL(siteUrl).hostname);
      const isLocal = (url: string) => ![null, 'public', own].includes(evidentZone(new URL(url).hostname));
      const references = await db.all<Finding>(`
        SELECT DISTINCT page.url, target.url AS evidence FROM links JOIN report page ON page.id = source JOIN urls target ON target.id = links.target
        WHERE page.is_html AND NOT target.internal AND regexp_matches(target.url, '^https?://([0-9[]|[^/]*localhost[:/])')`);
      const files = await db.all<Finding>(`
        SELECT url, unnest(${FACTS_WITHOUT_STRUCTURED_DATA} ->> '$.marks.fileLinks[*]') AS evidence FROM pages JOIN report USING (id) WHERE is_html AND contains(facts, '"fileLinks"')`);
      return [...references.filter(({ evidence }) => isLocal(evidence)), ...files];
    },
  },
  {
    id: 'links/uncrawlable',
    severity: 'medium',
    title: 'Navigation that crawlers cannot follow',
    why: 'Search engines follow only the href of an a element, so they may never find the target.',
    fix: 'Make it a real link.',
    appliesTo: 'every-page',
    recurs: true,
    find: marked('pseudoLinks'),
  },
  {
    id: 'links/nofollow-internal',
    severity: 'low',
    title: 'Internal link is nofollow',
    why: 'It passes no value to a page that the site wants indexed.',
    fix: 'Remove rel="nofollow".',
    needs: [followedLinks],
    sql: linksWhere(
      `target.is_indexable AND l.target <> l.source AND l.rel IN ${textIds(`contains(text, 'nofollow')`)}`,
      'target.url',
    ),
  },
  {
    id: 'links/weak-inlinks',
    severity: 'medium',
    title: 'Page has no link that counts',
    why: 'Every link to it is nofollow, or on a page that is not indexed, so it gets little or no link value.',
    fix: 'Link to it from an indexable page.',
    needs: [wholeSite],
    sql: `
      SELECT page.id, 'No link to it is followed and on an indexable page; the first is on ' || referrer.url AS line,
        CASE WHEN referrer.is_later_page AND NOT referrer.is_indexable THEN referrer.url END AS subject
      FROM report page JOIN report referrer ON referrer.id = page.found_on
      WHERE page.is_indexable AND page.depth > 0 AND page.referrers > 0 AND page.strong_referrers = 0`,
  },
  {
    id: 'links/unreachable',
    severity: 'medium',
    title: 'No link leads to the page',
    why: 'It is known only from a canonical or hreflang, so visitors cannot reach it.',
    fix: 'Link to it, or point the annotation at the page that is linked.',
    needs: [wholeSite],
    sql: `
      SELECT target AS id, 'Named by ' || min(url) AS line
      FROM (SELECT source, target FROM links WHERE kind = ${Kind.canonical} UNION ALL SELECT source, target FROM hreflangs) JOIN urls ON id = source
      WHERE source <> target AND target IN (SELECT id FROM report WHERE is_indexable AND depth IS NULL AND NOT in_sitemap) GROUP BY target`,
  },
  {
    id: 'links/single-inlink',
    severity: 'low',
    title: 'Only one page links to it',
    why: 'It gets little link value, and one edit could cut it off.',
    fix: 'Link to it from related pages.',
    needs: [wholeSite],
    sql: `
      SELECT page.id, 'Linked only from ' || referrer.url AS line FROM report page JOIN report referrer ON referrer.id = page.found_on
      WHERE page.is_indexable AND page.depth > 0 AND page.referrers = 1 AND (SELECT count(*) FROM report WHERE is_html) >= 20
        AND page.series NOT IN (SELECT series FROM report WHERE is_later_page)`,
  },
  {
    id: 'links/dead-end',
    severity: 'low',
    title: 'Page links to nothing else on the site',
    why: 'Visitors and link value go no further.',
    fix: 'Add the site’s navigation, or links to related pages.',
    sql: `
      SELECT id, 'No link to another internal URL' AS line FROM report
      WHERE is_indexable AND NOT is_shell AND error IS NULL AND NOT leads_on AND (SELECT count(*) FROM report WHERE is_html) > 1`,
  },
  {
    id: 'links/empty-anchor',
    severity: 'low',
    title: 'Link has no text',
    why: 'Screen readers and search engines learn nothing about its target.',
    fix: 'Give it text, or give its image an alt text.',
    sql: onlyNamed('anchor = 0', 'target.url'),
  },
  {
    id: 'links/generic-anchor',
    severity: 'low',
    title: 'Link text says nothing about its target',
    why: 'Link text is a strong hint of what the target is about, and “read more” wastes it.',
    fix: 'Use words that name the target.',
    sql: (site) => {
      const words = wordsIn(site, 'stockAnchors').map(literal).join() || 'NULL';
      return onlyNamed(
        `anchor IN ${textIds(`length(text) < 60 AND trim(lower(text), ' .…»›>→!') IN (${words})`)}`,
        `'“' || text || '” ' || target.url`,
      );
    },
  },
];
