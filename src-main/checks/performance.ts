import type { Thresholds } from '../../src-shared/thresholds.ts';
import { BROWSER_FAULTS } from '../page/browser-faults.ts';
import type { Vitals } from '../page/facts.ts';
import type { Headers } from '../page/read-page.ts';
import { Kind } from '../page/references.ts';
import { type Check, when } from './check.ts';
import { rendering, resources, vitals } from './conditions.ts';
import { resourcesWhere } from './queries.ts';
import { inBrowser } from './rendering.ts';

const isUncompressed = (row: string) =>
  `${row}.internal AND ${row}.status = 200 AND NOT ${row}.encoded AND ${row}.bytes > 2000`;

const inLab = (find: (measured: Vitals, limits: Thresholds) => string[]) => ({
  needs: [vitals],
  find: inBrowser((facts, limits) =>
    facts.vitals ? find(facts.vitals, limits).map((line) => `${line} (lab figure, cold load)`) : [],
  ),
});

/** RFC 9111, 4.2.1. Null if the server says nothing. */
function freshSeconds(headers: Headers): number | null {
  const control = `${headers['cache-control'] ?? ''}`;
  if (/no-store|no-cache/i.test(control)) return 0;
  const maxAge = /(?:^|[ ,])max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge) return Number(maxAge);
  return headers.expires
    ? Math.max(0, (Date.parse(`${headers.expires[0]}`) - Date.parse(`${headers.date?.[0]}`)) / 1000 || 0)
    : null;
}

export const performanceChecks: Check[] = [
  {
    id: 'performance/slow-response',
    severity: 'medium',
    title: 'Server is slow to answer',
    why: 'Nothing can load before the first byte, so every visitor waits this long and more.',
    fix: 'Cache the page, or speed up the queries behind it.',
    needs: [
      ({ state }) =>
        state.ending.kind === 'finished' ? null : 'slow pages are timed again only when a crawl finishes',
    ],
    sql: ({ limits }) => `
      SELECT id, ttfb_ms || ' ms to the first byte, the better of two tries' AS line FROM report
      WHERE is_indexable AND is_retimed AND ttfb_ms > ${limits.maxTtfbMs}`,
  },
  {
    id: 'performance/uncompressed',
    severity: 'medium',
    title: 'Text is sent uncompressed',
    why: 'HTML, styles and scripts take several times longer to download than they need to.',
    fix: 'Turn on Brotli or gzip for these types at the server or CDN.',
    sql: `
      SELECT id, 'The page itself: ' || (bytes // 1000) || ' KB' AS line, NULL AS subject, NULL AS region FROM report page WHERE is_indexable AND ${isUncompressed('page')}
      UNION ALL (${resourcesWhere(
        [Kind.script, Kind.style, Kind.image],
        `${isUncompressed('last')} AND regexp_matches(last.content_type, 'css|script|svg')`,
        `target.url || ': ' || (last.bytes // 1000) || ' KB'`,
        'page.is_indexable',
      )})`,
  },
  {
    id: 'performance/page-heavy',
    severity: 'medium',
    title: 'Page loads a lot of data',
    why: 'On a mobile connection it is slow and costs the visitor money.',
    fix: 'Shrink the images, load those further down lazily, and drop unused scripts.',
    needs: [rendering],
    find: inBrowser(BROWSER_FAULTS.heavy),
  },
  {
    id: 'performance/slow-lcp',
    severity: 'medium',
    title: 'Main content appears late',
    why: 'A Largest Contentful Paint over 2.5 s feels slow, and fails Google’s Core Web Vitals.',
    fix: 'Put the main image or text in the HTML, preload it, and remove what blocks rendering.',
    ...inLab(({ lcpMs }, { maxLcpMs }) =>
      when((lcpMs ?? 0) > maxLcpMs, `Largest Contentful Paint after ${((lcpMs ?? 0) / 1000).toFixed(1)} s`),
    ),
  },
  {
    id: 'performance/layout-shift',
    severity: 'medium',
    title: 'Layout jumps while loading',
    why: 'Readers lose their place and tap the wrong thing.',
    fix: 'Reserve room for images, banners and embeds before they load.',
    ...inLab(({ cls }, { maxLayoutShift }) =>
      when(cls > maxLayoutShift, `Cumulative Layout Shift of ${cls.toFixed(2)}`),
    ),
  },
  {
    id: 'performance/busy-main-thread',
    severity: 'low',
    title: 'Scripts keep the page from responding',
    why: 'Taps and clicks are ignored while long scripts run.',
    fix: 'Defer, split or remove the heaviest scripts.',
    ...inLab(({ blockingMs }, { maxBlockingMs }) =>
      when(blockingMs > maxBlockingMs, `Total Blocking Time of ${Math.round(blockingMs)} ms`),
    ),
  },
  {
    id: 'performance/lazy-lcp',
    severity: 'medium',
    title: 'Main image is loaded lazily',
    why: 'The browser holds back the very image that visitors wait for.',
    fix: 'Remove loading="lazy" from images at the top of the page.',
    ...inLab(({ lcpIsLazyImage }) => when(lcpIsLazyImage, 'The largest image in view has loading="lazy"')),
  },
  {
    id: 'performance/short-cache',
    severity: 'low',
    title: 'Static files are not cached for long',
    why: 'Returning visitors download them again, or must ask whether they have changed.',
    fix: 'Send Cache-Control: max-age=31536000 for files whose names change with their content.',
    needs: [resources],
    // Reported on the files themselves: on the pages that use them, it would be every page many times over.
    inspect: async ({ db, limits }) => {
      const files = await db.all<{ url: string; headers: string }>(`
        SELECT url, headers FROM report r JOIN responses USING (id)
        WHERE internal AND NOT is_page AND r.status = 200 AND headers IS NOT NULL AND regexp_matches(r.content_type, '^(image|font)/|css|script|woff')
          AND id IN (SELECT target FROM links WHERE kind BETWEEN ${Kind.image} AND ${Kind.font})`);
      return files.flatMap(({ url, headers }) => {
        const seconds = freshSeconds(JSON.parse(headers));
        return seconds !== null && seconds >= limits.minCacheHours * 3_600
          ? []
          : { url, evidence: seconds === null ? 'No lifetime is given' : `Fresh for ${seconds} s` };
      });
    },
  },
  {
    id: 'performance/render-blocking',
    severity: 'low',
    title: 'Many files must load before anything shows',
    why: 'Each script and style sheet in the head delays the first paint.',
    fix: 'Add defer to the scripts, and combine the style sheets.',
    find: ({ marks: { blockingScripts = [], blockingStyles = [] } }, { limits }) => [
      ...when(
        blockingScripts.length > limits.maxBlockingScripts,
        `${blockingScripts.length} scripts: ${blockingScripts.join(', ')}`,
      ),
      ...when(
        blockingStyles.length > limits.maxBlockingStyles,
        `${blockingStyles.length} style sheets: ${blockingStyles.join(', ')}`,
      ),
    ],
  },
  {
    id: 'performance/large-dom',
    severity: 'low',
    title: 'Page has a great many elements',
    why: 'Layout and every interaction get slower, above all on phones.',
    fix: 'Split long lists and documents, and simplify menus.',
    find: ({ elements }, { limits }) => when(elements > limits.maxElements, `${elements} elements`),
  },
];
