import { isAddressOrLocalhost } from '../crawl/probes.ts';
import { Kind } from '../page/references.ts';
import { literal, pathSql } from '../store/sql.ts';
import type { Check } from './check.ts';
import { rendering } from './conditions.ts';
import { urlsWhere } from './queries.ts';

const hopsBy = (kind: Kind) => urlsWhere(`page.id IN (SELECT source FROM links WHERE kind = ${kind})`, 'page.outcome');

export const redirectChecks: Check[] = [
  {
    id: 'redirects/chain',
    severity: 'medium',
    title: 'Redirect takes several hops',
    why: 'Every hop delays the visitor and is one more thing that can break.',
    fix: 'Redirect straight to the final address.',
    sql: urlsWhere('page.hops >= 2 AND page.final IS NOT NULL AND page.is_entry', 'page.outcome'),
  },
  {
    id: 'redirects/loop',
    severity: 'critical',
    title: 'Redirects run in a circle',
    why: 'No page is ever reached: browsers show an error and search engines drop the address.',
    fix: 'Remove the rule that sends visitors back to an earlier address.',
    // All that run into one circle are about the same address in it.
    sql: urlsWhere(
      'page.final IS NULL',
      'page.outcome',
      `, list_min(regexp_extract_all(page.outcome, 'https?://[^ ]+')) AS subject`,
    ),
  },
  {
    id: 'redirects/broken-target',
    severity: 'high',
    title: 'Redirect leads nowhere',
    why: 'The redirect ends in an error, or has more hops than Google follows, so the old address passes nothing on.',
    fix: 'Point the redirect at a working page.',
    sql: urlsWhere(
      'page.hops > 0 AND page.final IS NOT NULL AND (page.ends_broken OR page.hops > 10)',
      'page.outcome',
      ', CASE WHEN page.ends_broken AND last.internal THEN last.url END AS subject',
    ),
  },
  {
    id: 'redirects/bad-location',
    severity: 'high',
    title: 'Redirect names no valid address',
    why: 'Browsers and crawlers are told to go elsewhere, but not where.',
    fix: 'Send a Location header with a full URL.',
    sql: `
      SELECT id, report.status || ' with ' || coalesce('Location: ' || location, 'no Location header') AS line
      FROM report JOIN (SELECT id, headers ->> '$.location[0]' AS location FROM responses WHERE status IN (301, 302, 303, 307, 308)) USING (id)
      WHERE internal AND is_judged AND redirect_to IS NULL
        -- mailto: and app addresses are valid targets, though not on the web.
        AND (location IS NULL OR regexp_matches(location, '^(?i)\\s*(https?:|/|$)'))`,
  },
  {
    id: 'redirects/temporary',
    severity: 'low',
    title: 'Redirect is temporary',
    why: 'Search engines may keep showing the old address instead of the new one.',
    fix: 'Use 301 or 308 if the move is permanent.',
    sql: urlsWhere('page.status IN (302, 303, 307) AND last.is_indexable', 'page.outcome'),
  },
  {
    id: 'redirects/refresh',
    severity: 'medium',
    title: 'Page redirects by refresh',
    why: 'The first page must load before the visitor moves on, and a delayed refresh counts as temporary.',
    fix: 'Replace the refresh with a 301 from the server.',
    sql: hopsBy(Kind.refresh),
  },
  {
    id: 'redirects/script',
    severity: 'medium',
    title: 'Page redirects by script',
    why: 'Crawlers that run no scripts never see the move, and Google sees it only after rendering.',
    fix: 'Replace the script with a 301 from the server.',
    needs: [rendering],
    sql: hopsBy(Kind.scriptRedirect),
  },
  {
    id: 'redirects/host-variants',
    severity: 'high',
    title: 'Site answers under several addresses',
    why: 'With and without www., or on HTTP and HTTPS, each page exists twice and splits its links.',
    fix: 'Choose one form and redirect the others to it with 301.',
    needs: [
      ({ siteUrl }) => (isAddressOrLocalhost(new URL(siteUrl).hostname) ? 'the site has no domain name' : null),
      ({ state }) => (state.probes ? null : 'the variants of home were not tried'),
    ],
    inspect: ({ state, siteUrl }) => {
      const homes = state.probes?.liveHomes ?? [];
      return homes.length > 1
        ? homes.map((home) => ({ url: new URL('/', siteUrl).href, evidence: `${home} answers 200` }))
        : [];
    },
  },
  {
    id: 'redirects/to-home',
    severity: 'medium',
    title: 'Old addresses redirect to the home page',
    why: 'Google treats a redirect to an unrelated page as an error, and visitors lose what they came for.',
    fix: 'Redirect each to its closest replacement, or answer 410.',
    sql: ({ siteUrl }) => `
      WITH homeward AS (
        SELECT id, outcome, ${pathSql('url')} AS path FROM report
        WHERE internal AND is_page AND hops > 0 AND final = (SELECT final FROM report WHERE url = ${literal(new URL('/', siteUrl).href)})
          AND NOT regexp_matches(path, '^/((index|default|home)[.][a-z]+)?$'))
      SELECT id, outcome AS line FROM homeward WHERE (SELECT count(DISTINCT path) FROM homeward) >= 5`,
  },
  {
    id: 'redirects/to-http',
    severity: 'high',
    title: 'Redirect leads from HTTPS to HTTP',
    why: 'Visitors lose encryption on the way, and browsers warn them.',
    fix: 'Redirect to the https:// address. Behind a proxy, tell the application that it is served securely.',
    sql: urlsWhere(
      `starts_with(page.url, 'https:') AND page.redirect_to IN (SELECT id FROM urls WHERE starts_with(url, 'http:'))`,
      'page.outcome',
    ),
  },
];
