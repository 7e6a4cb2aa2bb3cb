import { similarity } from '../page/text-profile.ts';
import { type Check, type Page, when } from './check.ts';

const canonicalsWhere = (condition: string, line: string, subject = 'NULL') => `
  SELECT page.id, ${line} AS line, ${subject} AS subject
  FROM report page JOIN report target ON target.id = page.canonical LEFT JOIN report next ON next.id = target.canonical
  WHERE page.is_html AND target.id <> page.id AND (${condition})`;

const honoured = ({ canonicals }: Page) => canonicals.filter(({ url, place }) => url && place !== 'body');

const LOOPING = `
  WITH RECURSIVE pointing AS (SELECT id, canonical FROM report WHERE canonical <> id),
  walk(start, at_id, steps) AS (
    SELECT id, canonical, 1 FROM pointing UNION ALL SELECT start, canonical, steps + 1 FROM walk JOIN pointing ON id = at_id WHERE at_id <> start AND steps < 10)
  SELECT start FROM walk WHERE at_id = start`;

export const canonicalChecks: Check[] = [
  {
    id: 'canonical/to-non-200',
    severity: 'high',
    title: 'Canonical points to a redirect or an error',
    why: 'Search engines cannot index the named page, so they choose a version themselves.',
    fix: 'Name the final, working address as the canonical.',
    sql: canonicalsWhere(
      'target.is_broken OR (target.is_judged AND target.status BETWEEN 300 AND 399)',
      `target.url || ': ' || target.outcome`,
      'CASE WHEN target.is_broken THEN target.url END',
    ),
  },
  {
    id: 'canonical/conflicting',
    severity: 'high',
    title: 'Page names several canonicals',
    why: 'When the declarations disagree, search engines ignore them all.',
    fix: 'Keep one. The other often comes from a second plugin or from a Link header.',
    appliesTo: 'every-page',
    find: (page) => (page.canonical ? [] : honoured(page).map(({ url, place }) => `${url} in the ${place}`)),
  },
  {
    id: 'canonical/missing',
    severity: 'low',
    title: 'Page has no canonical',
    why: 'Copies of the page with tracking parameters may be indexed in its place.',
    fix: 'Add a canonical link with the page’s own full address.',
    find: ({ canonicals, isShell }) =>
      when(canonicals.length === 0 && !isShell, 'None in the HTML or in a Link header'),
  },
  {
    id: 'canonical/canonicalised',
    severity: 'info',
    title: 'Page names another as its canonical',
    why: 'It asks not to be indexed itself. That is right for a copy, and wrong for a page with content of its own.',
    fix: 'If the page should rank, make it its own canonical.',
    sql: canonicalsWhere('true', `'Canonical: ' || target.url`),
  },
  {
    id: 'canonical/to-noindex',
    severity: 'high',
    title: 'Canonical points to a noindex page',
    why: 'This page defers to one that may not be indexed, so neither may appear.',
    fix: 'Remove the noindex from the target, or name another canonical.',
    sql: canonicalsWhere(`target.indexability = 'noindex'`, `target.url || ' says ' || target.robots`),
  },
  {
    id: 'canonical/outside-head',
    severity: 'high',
    title: 'Canonical is outside the head',
    why: 'Search engines ignore a canonical link in the body.',
    fix: 'Move it into the head, ahead of anything that ends the head early.',
    appliesTo: 'every-page',
    find: (page) =>
      page.canonicals
        .filter(({ url, place }) => place === 'body' && !honoured(page).some((claim) => claim.url === url))
        .map(({ href }) => `${href} is parsed into the body`),
  },
  {
    id: 'canonical/to-blocked',
    severity: 'high',
    title: 'Canonical points to a blocked URL',
    why: 'Google may not read the named page, so it cannot take this one’s place.',
    fix: 'Unblock the target, or name another canonical.',
    sql: canonicalsWhere('target.blocked', `target.url || ' is blocked by robots.txt'`),
  },
  {
    id: 'canonical/chain',
    severity: 'medium',
    title: 'Canonical points to a page with another canonical',
    why: 'Search engines may give up on the chain and choose for themselves.',
    fix: 'Name the last address of the chain directly.',
    sql: canonicalsWhere(`next.id <> target.id AND page.id NOT IN (${LOOPING})`, `target.url || ' → ' || next.url`),
  },
  {
    id: 'canonical/loop',
    severity: 'high',
    title: 'Canonicals run in a circle',
    why: 'No page accepts being the original, so search engines ignore them all.',
    fix: 'Choose one address, and make it its own canonical.',
    sql: canonicalsWhere(`page.id IN (${LOOPING})`, `target.url || ' leads back here'`),
  },
  {
    id: 'canonical/invalid',
    severity: 'high',
    title: 'Canonical tag is not valid',
    why: 'Search engines ignore it.',
    fix: 'Give it a full http(s) address, and no hreflang, lang, media or type attribute.',
    appliesTo: 'every-page',
    find: ({ canonicals }) =>
      canonicals
        .filter(({ url }) => !url)
        .map(
          ({ href }) => `href="${href}"${/^(https?:)?\/\/?\w/.test(href) ? ', with an attribute that voids it' : ''}`,
        ),
  },
  {
    id: 'canonical/fragment',
    severity: 'low',
    title: 'Canonical contains a fragment',
    why: 'Search engines do not index fragments, and may ignore the tag.',
    fix: 'Remove the # and what follows it.',
    appliesTo: 'every-page',
    find: (page) =>
      honoured(page)
        .filter(({ href }) => href.includes('#'))
        .map(({ href }) => href),
  },
  {
    id: 'canonical/relative',
    severity: 'low',
    title: 'Canonical is a relative address',
    why: 'Every copy of the site, such as staging or HTTP, then names itself.',
    fix: 'Write the full address, with scheme and host.',
    appliesTo: 'every-page',
    find: (page) =>
      honoured(page)
        .filter(({ href }) => !/^https?:\/\//i.test(href))
        .map(({ href }) => href),
  },
  {
    id: 'canonical/to-http',
    severity: 'high',
    title: 'Secure page names an HTTP canonical',
    why: 'It asks search engines to prefer the unencrypted address.',
    fix: 'Change the canonical to https://.',
    sql: canonicalsWhere(`starts_with(page.url, 'https:') AND starts_with(target.url, 'http:')`, 'target.url'),
  },
  {
    id: 'canonical/external',
    severity: 'medium',
    title: 'Canonical points to another site',
    why: 'This page gives its place in search to that site. That is right only for syndicated content.',
    fix: 'Unless that is intended, name the page’s own address.',
    sql: canonicalsWhere('NOT target.internal', 'target.url'),
  },
  {
    id: 'canonical/with-noindex',
    severity: 'medium',
    title: 'Page has both noindex and a canonical to elsewhere',
    why: 'One says “drop me” and the other “count me towards that page”, and either may win.',
    fix: 'Keep the canonical for a copy, and the noindex for a page that has no original.',
    sql: canonicalsWhere(`page.indexability = 'noindex'`, `page.robots || ', and canonical ' || target.url`),
  },
  {
    id: 'canonical/unlike-target',
    severity: 'medium',
    title: 'Canonical points to a page with other content',
    why: 'A canonical is for copies. Either it is ignored, or this page’s own content leaves search.',
    fix: 'Make the page its own canonical.',
    inspect: async ({ db }) => {
      const pairs = await db.all<{ url: string; target: string; own: Uint8Array; other: Uint8Array }>(`
        SELECT page.url, target.url AS target, own.sketch AS own, other.sketch AS other
        FROM report page JOIN report target ON target.id = page.canonical JOIN pages own ON own.id = page.id JOIN pages other ON other.id = target.id
        WHERE page.is_html AND page.words >= 50 AND target.words >= 50 AND page.series <> target.series AND page.rendered = target.rendered
          AND split_part(page.url, '?', 1) <> split_part(target.url, '?', 1)`);
      return pairs.flatMap(({ url, target, own, other }) => {
        const share = similarity(own, other);
        return share < 0.3 ? { url, evidence: `About ${Math.round(share * 100)}% the same as ${target}` } : [];
      });
    },
  },
];
