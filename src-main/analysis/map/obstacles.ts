import type { Obstacle } from '../../../src-shared/api/map.ts';
import { becauseOf, type SkipReason } from '../../../src-shared/audit.ts';
import { counted } from '../../../src-shared/words.ts';
import type { Site } from '../site.ts';
import { CRAWLED } from './pages.ts';

const STATES: Record<string, string> = {
  blocked: 'blocked by robots.txt',
  noindex: 'marked noindex',
  canonicalised: 'canonicalised to another URL',
  redirect: 'redirected',
  'client-error': 'answered with a 4xx status',
  'server-error': 'answered with a 5xx status',
  'other-status': 'answered with a status other than 200',
  'no-response': 'not answered',
};

const are = (count: number) => `${counted(count, 'page')} ${count === 1 ? 'is' : 'are'}`;

async function atTheStart({ db, siteUrl: url }: Site): Promise<Obstacle[]> {
  const start = await db.one<{ indexability: string | null; is_shell: boolean; is_dead_end: boolean }>(
    'SELECT indexability, is_shell, is_html AND NOT leads_on AS is_dead_end FROM report WHERE url = $url',
    { url },
  );
  if (!start) return [];
  const state = STATES[start.indexability ?? ''];
  return [
    state && `The start page is ${state}.`,
    start.indexability === null && 'The start page could not be read.',
    start.is_shell &&
      'The start page shows its links only in a browser, so it takes the Chrome crawler to follow them.',
    start.is_dead_end && !start.is_shell && 'The start page links to no other page of the site.',
  ].flatMap((text) => (text ? { text, url } : []));
}

/** Why the map of the crawl is smaller than the site, and how many pages were met but not crawled. */
export async function findObstacles(
  site: Site,
  within: string,
): Promise<{ obstacles: Obstacle[]; notCrawled: number }> {
  const { db, settings } = site;
  const groups = await db.all<{ skip: SkipReason | null; state: string | null; isOrphan: boolean; count: number }>(`
    SELECT not_crawled AS skip, CASE WHEN ${CRAWLED} THEN indexability END AS state,
      is_indexable AND depth IS NULL AS isOrphan, count(*) AS count
    FROM report WHERE internal AND is_page AND ${within} GROUP BY ALL ORDER BY count DESC, skip, state`);
  const notCrawled = groups.reduce((sum, { skip, count }) => sum + (skip ? count : 0), 0);
  const pages = { scope: 'internal', kind: 'page' };
  if (settings.source !== 'links') {
    const text = 'This audit followed no links, so the crawl has no paths to show. Its directories can be drawn.';
    return { obstacles: [{ text, where: { ...pages, fetched: true } }], notCrawled };
  }
  const onMap = groups.find(({ state, isOrphan }) => state === 'indexable' && !isOrphan)?.count ?? 0;
  // A cause is named if it keeps at least as many pages off the map as are on it.
  const notable = groups.filter(({ count }) => count >= onMap);
  const causes = notable.flatMap(({ skip, state, isOrphan, count }): Obstacle[] => {
    if (skip) {
      const text = `${are(count)} not crawled${becauseOf(skip, count)}.`;
      return [{ text, where: { ...pages, not_crawled: skip } }];
    }
    const where = { ...pages, fetched: true, indexability: state };
    if (isOrphan) return [{ text: `${are(count)} reached by no path of links.`, where: { ...where, depth: null } }];
    return state && STATES[state] ? [{ text: `${are(count)} ${STATES[state]}.`, where, isHidden: true }] : [];
  });
  // A start page that names /index.html as its canonical, say, costs the map nothing.
  const isStunted = causes.length > 0 || onMap <= 1;
  return { obstacles: [...(isStunted ? await atTheStart(site) : []), ...causes], notCrawled };
}
