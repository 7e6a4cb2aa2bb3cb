import { becauseOf, type Coverage, type Ending } from '../../src-shared/audit.ts';
import type { TrafficImport } from '../../src-shared/jobs.ts';
import { counted, duration } from '../../src-shared/words.ts';
import { blocksOf } from '../checks/indexability.ts';
import { gapIn, type Site, UNREAD_REASONS } from './site.ts';

const ENDINGS: Record<Exclude<Ending['kind'], 'blocked' | 'safeguard'>, string> = {
  finished: '',
  'time-budget': 'The time budget ran out before the crawl was done.',
  stopped: 'The crawl was stopped before it was done.',
  paused: 'The crawl is paused.',
  interrupted: 'The crawl was interrupted.',
};

function scopeSentences({ settings, startUrl, siteUrl, sitemaps, usedCredentials }: Site): string[] {
  const read = sitemaps.filter(({ state }) => state === 'read').length;
  const how = {
    links: `followed links from ${siteUrl}${read > 0 ? ` and read ${counted(read, 'sitemap')}` : ''}`,
    sitemaps: `verified the URLs in ${counted(read, 'sitemap')} of ${new URL(siteUrl).host}, and followed no links`,
    list: `verified a list of ${counted(new Set(settings.list).size, 'URL')}, and followed no links`,
  }[settings.source];
  return [
    `Sitewalk ${how}${usedCredentials ? ', with the credentials given' : ''}.`,
    startUrl === siteUrl ? '' : `${startUrl} redirects to ${siteUrl}, so the audit covers that site.`,
    settings.section && `It kept to the section ${settings.section}.`,
    settings.obeyRobots ? '' : 'It ignored robots.txt.',
    ...sitemaps
      .filter(({ state }) => state === 'unknown')
      .slice(0, 3)
      .map(({ url, detail }) => `The sitemap ${url} was not read: ${detail}.`),
  ];
}

function stagingSentences({ staging, settings }: Site): string[] {
  if (!staging) return [];
  const blocks = blocksOf(staging);
  return [
    `The site was audited as if it were live${blocks.length > 0 ? `, setting aside ${blocks.join(' and ')}` : ', and showed no site-wide block'}.`,
    staging.blanket.length > 0 ? 'A page whose own noindex is written just like the site’s counts as indexable.' : '',
    settings.liveRobots && 'The robots.txt that was supplied took the place of the one served.',
    staging.liveOrigin ? `Addresses on ${staging.liveOrigin} were read as this site’s.` : '',
  ];
}

export const describeImport = ({ name, rows, matched, weighs }: TrafficImport): string =>
  `Traffic from ${name}: ${matched.toLocaleString('en')} of ${counted(rows, 'row')} matched a URL of the crawl, and “${weighs}” weighs the tasks.`;

async function renderingSentences({ db, settings }: Site): Promise<string[]> {
  if (settings.crawler === 'html') return ['Pages were read as served; no scripts were run.'];
  const templates = await db.all<{ example: string; pages: number; rendered: number; differs: boolean }>(`
    SELECT arg_min(url, position) AS example, count(*) AS pages, count(*) FILTER (r.rendered) AS rendered, bool_or(needs_chrome) AS differs
    FROM pages JOIN report r USING (id) WHERE internal GROUP BY pages.template ORDER BY pages DESC, example`);
  const rendered = templates.reduce((sum, template) => sum + template.rendered, 0);
  const sentences = [`Chrome rendered ${counted(rendered, 'page')} at ${settings.viewport} size.`];
  if (!settings.checkExternal) sentences.push('Scripts and other files on other hosts were not loaded.');
  if (settings.crawler === 'chrome') return sentences;
  const differing = templates.filter(({ differs }) => differs);
  const named = differing.slice(0, 10).map(({ example, pages }) => `${example} (${counted(pages, 'page')})`);
  const which =
    named.length > 0 ? `: those of ${named.join(', ')}${differing.length > named.length ? ' and more' : ''}` : '';
  return [
    ...sentences,
    `It was kept on for ${differing.length} of ${counted(templates.length, 'template')}${which}. The others were sampled, rendered the same as served, and were then read as HTML.`,
  ];
}

/** What was crawled, what was not and why, and the load put on the server. `counts` spare counting again. */
export async function describeCoverage(
  site: Site,
  counts?: [Awaited<ReturnType<typeof countFetched>>, Coverage['skipped']],
): Promise<Coverage> {
  const { db, state } = site;
  const [gap, rendering, skipped, unread, fetched] = await Promise.all([
    gapIn(site),
    renderingSentences(site),
    counts?.[1] ?? countSkipped(site),
    db.all<{ error: string; count: number }>(
      'SELECT error, count(*) AS count FROM report WHERE internal GROUP BY error ORDER BY error',
    ),
    counts?.[0] ?? countFetched(site),
  ]);
  const { ending, tallies } = state;
  const { requests, bytes, peakPerSecond, peakOpen } = tallies.load;
  const size =
    bytes < 1e5
      ? `${Math.ceil(bytes / 1e3)} KB`
      : bytes < 1e9
        ? `${(bytes / 1e6).toFixed(1)} MB`
        : `${(bytes / 1e9).toFixed(1)} GB`;
  const sentences = [
    ...scopeSentences(site),
    ...stagingSentences(site),
    ...site.traffic.map(describeImport),
    `It fetched ${counted(fetched.pages, 'page')}, ${counted(fetched.resources, 'resource')} and ${counted(fetched.external, 'external URL')}.`,
    'message' in ending ? ending.message : ENDINGS[ending.kind],
    ...rendering,
    ...skipped.map(({ reason, count }) => `${counted(count, 'URL')} not fetched${becauseOf(reason, count)}.`),
    ...unread.map(({ error, count }) =>
      error in UNREAD_REASONS ? `${counted(count, 'URL')} not judged (${UNREAD_REASONS[error]}).` : '',
    ),
    `The site got ${counted(requests, 'request')} in ${duration(tallies.elapsedMs)}, at most ${peakOpen} at once and about ${peakPerSecond.toLocaleString('en')} in the busiest second, and sent ${size}.`,
  ];
  return { sentences: sentences.filter(Boolean), complete: gap === null, skipped };
}

export async function countFetched({ db }: Site, condition = 'true') {
  const counts = await db.one<{ urls: number; pages: number; indexable: number; resources: number; external: number }>(`
    SELECT count(*) AS urls, count(status) FILTER (internal AND is_page) AS pages, count(*) FILTER (is_indexable) AS indexable,
      count(status) FILTER (internal AND NOT is_page) AS resources, count(status) FILTER (NOT internal) AS external FROM report WHERE ${condition}`);
  return counts as NonNullable<typeof counts>;
}

export const countSkipped = ({ db }: Site, condition = 'true'): Promise<Coverage['skipped']> =>
  db.all(
    `SELECT not_crawled AS reason, count(*) AS count FROM report WHERE reason IS NOT NULL AND ${condition} GROUP BY reason ORDER BY count DESC, reason`,
  );
