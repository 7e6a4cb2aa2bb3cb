import { Kind } from '../../src-main/page/references.ts';
import { type Answer, type Handler, links, range, redirect, text, urlset, words, xml } from '../support/site.ts';

const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl'];

const link = (rel: string, href: string, attributes = '') => `<link rel="${rel}" href="{origin}${href}" ${attributes}>`;
const alternate = (code: string, href: string) => link('alternate', href, `hreflang="${code}"`);
const canonical = (href: string) => link('canonical', href);
const NOINDEX = '<meta name="robots" content="noindex">';
const SHARED_TEXT = words('shared');

const renderPage = (head: string, body = SHARED_TEXT) =>
  `<!doctype html><html lang="sv"><head><title>One title for every page of the site</title>
   <meta name="description" content="One description">${head}</head><body><main><h1>One heading</h1><p>${body}</p></main></body></html>`;

const HUB_HEAD = [
  ...['/gone', '/moved/0', '/noindex/0', '/hub'].map((href) => alternate('pl', href)),
  alternate('x-default', '/moved/0'),
  alternate('en_UK', '/unlinked'),
  link('alternate', '/hub', 'media="only screen and (max-width: 640px)"'),
  link('next', '/hub'),
  ...['/site.css', '/gone.css', '/hub'].map((href) => link('stylesheet', href)),
  '<meta property="og:image" content="{origin}/logo.svg"><meta name="twitter:image" content="{origin}/gone.png">',
  '<script src="/private/app.js"></script><script src="/large.js"></script>',
  '<script type="application/ld+json">{"@context":"https://schema.org","@type":"Product","name":"A","image":"{origin}/gone.png"}</script>',
].join('');

const HUB_BODY = [
  links(
    '/gone',
    '/moved/0',
    '/hub#missing',
    '/copy/0',
    '/?utm_source=a',
    `/?sessionid=${'a'.repeat(16)}`,
    '/untyped',
    '/secure/0',
  ),
  links('/external/gone', '/external/private', '/hidden.pdf'),
  '<a href="/deep/0">click here</a><a href="/unusual"></a><a href="/series/0" rel="nofollow">More</a>',
  '<img src="/gone.png" alt="A"><img src="/heavy.png" alt="B"><img src="/moved.png" alt="C">',
].join('');

/** Each family has one URL for every index below the site's size. */
const FAMILIES: Record<string, (index: number, size: number) => Answer> = {
  // Every page refers to the same faulty targets.
  spoke: (index) => renderPage(HUB_HEAD + alternate('da', `/spoke/${index}`), SHARED_TEXT + HUB_BODY),
  // Clusters of translations, in which the first page names none of the others and one page has the wrong code.
  translated: (index) => {
    const first = index - (index % LANGUAGES.length);
    const codes = index === first + 1 ? LANGUAGES.toReversed() : LANGUAGES;
    const alternates = codes.map((code, offset) => alternate(code, `/translated/${first + offset}`));
    return renderPage(index === first ? alternate('en', '/hub') : alternates.join(''));
  },
  copy: (index) => {
    const targets = [
      '/hub',
      '/gone',
      '/noindex/0',
      '/private/page',
      '/copy/0',
      '/copy/5',
      `/copy/${index + 1}`,
      `/copy/${index - 1}`,
      '/external/page',
    ];
    return renderPage(canonical(targets[index % targets.length] as string) + alternate('en', `/copy/${index}`));
  },
  noindex: (index) => renderPage(NOINDEX + (index > 0 ? canonical('/hub') : '')),
  series: (index, size) =>
    renderPage(link('next', `/series/${Math.min(index + 1, size - 1)}`) + (index % 2 ? canonical('/series/0') : '')),
  moved: (index) => redirect(['/hub', '/gone', '/', '/moved/0', '/moved/4'][index % 5] as string, 301 + (index % 2)),
  missing: () => undefined,
  refresh: (index) => (index % 2 ? { status: 301 } : renderPage('<meta http-equiv="refresh" content="0; url=/hub">')),
  secure: (index) => (index % 2 ? redirect('/hub') : renderPage(canonical('/hub'), HUB_BODY)),
  orphan: () => renderPage(''),
  deep: (index) => renderPage('', links(`/deep/${Math.min(index + 1, 8)}`)),
};

const FILES: Record<string, Answer> = {
  '/robots.txt': text('User-agent: *\nDisallow: /private/'),
  '/hub': renderPage('', words('hub')),
  '/unlinked': renderPage(''),
  '/weak': renderPage(''),
  '/archive/page/2': renderPage(NOINDEX, links('/weak')),
  '/untyped': text(renderPage('')),
  '/external/page': renderPage(''),
  '/external/private': { status: 403 },
  '/hidden.pdf': { type: 'application/pdf', headers: { 'x-robots-tag': 'noindex' } },
  '/moved.png': redirect('/heavy.png'),
  '/unusual': { status: 204 },
  '/site.css': { type: 'text/css', body: '@font-face { src: url(/gone.woff2) }'.padEnd(20_000) },
  '/large.js': { type: 'text/javascript', body: ' '.repeat(2_100_000) },
  '/heavy.png': { type: 'image/png', body: ' '.repeat(900_000) },
  '/logo.svg': { type: 'image/svg+xml', body: '<svg/>' },
};

export const listFamilyPaths = (size: number): string[] =>
  Object.keys(FAMILIES).flatMap((family) => range(family === 'deep' ? 1 : size).map((index) => `/${family}/${index}`));

/** A site whose faults have the shapes that can make a join quadratic: shared targets, equal values and clusters. */
export function createHubSite(size: number): Handler {
  const paths = listFamilyPaths(size);
  const facets = range(size).map((index) => `/shop?color=${index}&size=${index}`);
  // Every page of this series has the same text, and each page number has many URLs.
  const pagers = range(size).map((index) => `/list?page=${'0'.repeat(index / 3)}${(index % 3) + 1}`);
  const linked = [...paths.filter((path) => !path.startsWith('/orphan')), ...facets, ...pagers, '/archive/page/2'];
  return ({ path }) => {
    if (path === '/') return renderPage('', links(...linked));
    if (path === '/sitemap.xml') return xml(urlset(...paths, ...facets, ...pagers).replaceAll('&', '&amp;'));
    if (path.startsWith('/list?'))
      return renderPage(
        '',
        `${SHARED_TEXT}<a href="${path.endsWith('3') ? `${path.slice(0, -1)}4` : '/'}">Next page</a>`,
      );
    if (path.includes('?')) return renderPage('');
    const [, family = '', index] = path.split('/');
    return FILES[path] ?? FAMILIES[family]?.(Number(index), size);
  };
}

const selectIds = (pattern: string) => `(SELECT id FROM urls WHERE url LIKE '${pattern}')`;

/** Adds to a crawl of the site what one HTTP server cannot give quickly: failures, other hosts, HTTPS and rendering. */
export const FURTHER_FAULTS_SQL = `
  UPDATE responses SET status = [500, 0, 0, 0, 200, 200][id % 6 + 1], detail = 'Detail', bytes = 3000000,
    error = [NULL, 'timeout', 'reset', 'malformed', 'render-failed', NULL][id % 6 + 1]
    WHERE id IN ${selectIds('%/missing/%')};
  UPDATE urls SET internal = false WHERE url LIKE '%/external/%';
  UPDATE urls SET url = replace(url, 'http:', 'https:') WHERE url LIKE '%/secure/%';
  UPDATE links SET kind = ${Kind.scriptRedirect} WHERE kind = ${Kind.refresh} AND source % 4 < 2;
  UPDATE responses SET ttfb_ms = 9000 WHERE id IN ${selectIds('%/orphan/%')};
  INSERT INTO retimings SELECT id, 9000 FROM ${selectIds('%/orphan/%')}`;

/** These leave the crawl incomplete, which stops the checks that need the whole site. So they come second. */
export const UNREAD_PAGES_SQL = `UPDATE responses SET status = 403, error = ['bot-wall', 'render-timeout', 'request-failed'][id % 3 + 1], detail = 'Detail' WHERE id % 2 = 0`;

/** Each page names, and links to, every page of its cluster. So references far outnumber pages. */
export function createDenseSite(pageCount: number, clusterSize: number): Handler {
  return ({ path }) => {
    if (path === '/') return renderPage('', links(...range(pageCount).map((index) => `/${index}`)));
    const index = Number(path.slice(1));
    if (!(index % 10 < 9)) return undefined;
    const paths = range(clusterSize, index - (index % clusterSize)).map((other) => `/${other}`);
    const head = paths.map((href, offset) => alternate(`x${offset}`, href) + link('alternate', href, 'media="screen"'));
    const robots = [NOINDEX, canonical('/')][index % 10] ?? '';
    return renderPage(robots + head.slice(3 * (index % 2)).join(''), links(...paths));
  };
}
