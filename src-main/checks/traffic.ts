import type { Site } from '../analysis/site.ts';
import { literal } from '../store/sql.ts';
import type { Check, Condition } from './check.ts';
import { wholeSite } from './conditions.ts';

const anyTraffic: Condition = ({ traffic }) => (traffic.length > 0 ? null : 'no traffic data was imported');
const searchTraffic: Condition = ({ traffic }) =>
  traffic.some(({ isSearch }) => isSearch) ? null : 'no clicks from search were imported';

/** Each URL with traffic, and as `had` how much. */
function visited({ traffic }: Site, isSearchOnly = false): string {
  const sources = traffic.filter(({ isSearch }) => isSearch || !isSearchOnly);
  const names = sources.map(({ name, weighs }) => `(${literal(name)}, ${literal(weighs)})`);
  return `(SELECT url, string_agg(weighs || ': ' || format('{:,}', ceil(visits)::BIGINT), ', ' ORDER BY source) AS had
    FROM traffic JOIN (VALUES ${names}) sources(source, weighs) USING (source) WHERE visits > 0 GROUP BY url)`;
}

export const trafficChecks: Check[] = [
  {
    id: 'traffic/broken',
    severity: 'high',
    title: 'Page with traffic is broken',
    why: 'People come to this address, and now meet an error.',
    fix: 'Restore the page, or redirect it to the closest one.',
    needs: [anyTraffic],
    // A page behind a login has visitors too.
    sql: (site) => `
      SELECT id, had || '; answers ' || outcome AS line FROM ${visited(site)} JOIN report USING (url)
      WHERE ends_broken AND (SELECT status FROM report last WHERE last.id = report.final) NOT IN (401, 403)`,
  },
  {
    id: 'traffic/non-indexable',
    severity: 'high',
    title: 'Page with clicks from search is closed to it',
    why: 'It earned clicks, and will lose them once search engines see the block.',
    fix: 'Remove the noindex or the robots.txt rule, unless the page is meant to leave search.',
    needs: [searchTraffic],
    sql: (site) => `
      SELECT id, had || '; now ' || indexability AS line FROM ${visited(site, true)} JOIN report USING (url)
      WHERE indexability IN ('noindex', 'blocked')`,
  },
  {
    id: 'traffic/excluded',
    severity: 'info',
    title: 'Page with visits is not indexable',
    why: 'That is right for a cart or a variant, and a loss for a page that people search for.',
    fix: 'If people should find the page, make it indexable.',
    needs: [anyTraffic],
    sql: (site) => `
      SELECT id, had || '; ' || indexability AS line FROM ${visited(site)} JOIN report USING (url)
      WHERE indexability = 'canonicalised' OR (indexability IN ('noindex', 'blocked')
        ${site.traffic.some(({ isSearch }) => isSearch) ? `AND url NOT IN (SELECT url FROM ${visited(site, true)})` : ''})`,
  },
  {
    id: 'traffic/orphan',
    severity: 'medium',
    title: 'Page with traffic has no link to it',
    why: 'It draws visitors with no help from the site, and would draw more with some.',
    fix: 'Link to it from related pages. If it serves only a campaign or a checkout, mark it noindex.',
    needs: [anyTraffic, wholeSite],
    sql: (site) => `
      SELECT id, had || '; no path of links leads here from the start page' AS line
      FROM ${visited(site)} JOIN report USING (url) WHERE is_indexable AND depth IS NULL`,
  },
  {
    id: 'traffic/not-met',
    severity: 'info',
    title: 'URL with traffic was not met in the crawl',
    why: 'It may be an orphan, broken, or properly redirected. It was not requested, so that is not known.',
    fix: 'Have Sitewalk fetch these URLs: in the app under Traffic, or with “sitewalk traffic --fetch”.',
    needs: [anyTraffic],
    inspect: (site) => site.db.all(`SELECT url, had AS evidence FROM ${visited(site)} ANTI JOIN urls USING (url)`),
  },
];
