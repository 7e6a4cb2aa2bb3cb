import { describe, expect, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { type Audit, audit, read } from '../support/audit.ts';
import { startNginx } from '../support/nginx.ts';
import { getGaps, getPeakOpenCount, getPeakRate } from '../support/request-timing.ts';
import { type Handler, links, range, serve, text, words } from '../support/site.ts';

const CHROME = { crawler: 'chrome', threads: 2 } as const;

/** A page whose heading and text come from the response of `request`, a call of `fetch`. */
const createAppPage = (request: string, staticText = '') => `<!doctype html><html lang="en"><title>Shop</title>
  <nav>${links('/')}</nav><main>${staticText}</main>
  <script>${request}.then((response) => response.ok && response.text())
    .then((html) => html && document.querySelector('main').insertAdjacentHTML('afterbegin', html))</script>`;

const createContent = (id: string) => text(`<h1>Product ${id}</h1><p>${words(`product${id}`)}</p>`);

/** `/p/ID` loads its content from `/api/products/ID`. */
function startShop(productCount: number, handleApi: Handler, method = 'GET') {
  const paths = range(productCount).map((id) => `/p/${id}`);
  return serve((hit, response) => {
    const pathname = hit.path.split('?')[0];
    if (pathname === '/') return `<h1>Home</h1>${words('home')}${links(...paths)}`;
    if (pathname.startsWith('/api/')) return handleApi({ ...hit, path: pathname }, response);
    if (!paths.includes(pathname)) return undefined;
    return createAppPage(`fetch('/api/products/${pathname.slice(3)}', { method: '${method}' })`);
  });
}

const getContentFindings = ({ findings }: Audit, url?: string) =>
  findings.filter(
    (finding) =>
      (url ? finding.url === url : finding.url.startsWith('/p/')) &&
      /^(content|headings|duplicates)\//.test(finding.check),
  );

describe('an outage of the pages’ API', () => {
  test.each([
    ['answers 503 to POST', 'POST', 503, null],
    ['answers 403', 'GET', 403, null],
    ['answers 503 behind a cache that ignores the query', 'GET', 503, '$uri'],
  ])('pauses the crawl if it %s', async (_, method, status, cacheKey) => {
    let [apiRequestCount, isRepaired] = [0, false];
    const handleApi: Handler = ({ path }) => (++apiRequestCount > 4 && !isRepaired ? { status } : createContent(path));
    const site = await startShop(12, handleApi, method);
    const proxy = `location / { proxy_pass ${site.origin}; proxy_cache pages; proxy_cache_key ${cacheKey}; proxy_cache_valid 200 10m; }`;
    const paused = await audit(cacheKey ? await startNginx(proxy) : site.url, CHROME);
    expect(paused.ending).toMatchObject({ kind: 'safeguard', message: expect.stringContaining(`${status}`) });
    expect([...getContentFindings(paused), ...paused.flagged('rendering/request-failed')]).toEqual([]);
    if (method !== 'POST') return;

    expect(await (await resumeAudit({ file: paused.file })).done).toMatchObject({ kind: 'safeguard' });
    isRepaired = true;
    await (await resumeAudit({ file: paused.file })).done;
    expect((await read(paused.file)).urls.filter(({ h1 }) => h1?.startsWith('Product'))).toHaveLength(12);
  });
});

test('a request that is slow or broken for one page is reported, and no content check reads that page', async () => {
  const site = await startShop(6, ({ path }) => {
    if (path.endsWith('/3')) return { status: 500 };
    if (path.endsWith('/4')) return { ...createContent(path), delayMs: 3_000 };
    return path.endsWith('/5') ? 'taken' : createContent(path);
  });
  const result = await audit(site.url, { ...CHROME, renderTimeoutSeconds: 2, ttfbLimitSeconds: 4 });
  expect(result.ending).toEqual({ kind: 'finished' });
  expect(result.flagged('rendering/timeout')).toEqual(['/p/4', '/p/5']);
  expect(result.evidence('rendering/timeout', '/p/4')).toBe(
    'Its request for /api/products/4 was still pending at the render timeout of 2 s',
  );
  expect(result.evidence('rendering/request-failed', '/p/3')).toBe(
    'Its request for /api/products/3 failed: it answered 500',
  );
  expect(getContentFindings(result)).toEqual([]);
  expect(result.overview.coverage.complete).toBe(false);
});

test('a page with static text is a timeout only if the late response changes it', async () => {
  const staticPage = (request: string) => `<h1>Static</h1>${words(request)}<script>fetch('${request}')</script>`;
  const site = await serve({
    '/': links('/placeholder', '/late-content', '/late-statistics', '/long-poll', '/broken-widget'),
    '/late-content': createAppPage(`fetch('/content')`, words('static')),
    '/placeholder': createAppPage(`fetch('/never')`, words('placeholder', 30)),
    '/never': () => 'taken',
    '/late-statistics': staticPage('/statistics'),
    '/long-poll': staticPage('/events'),
    '/broken-widget': staticPage('/widget'),
    '/content': { ...createContent('late'), delayMs: 3_000 },
    '/statistics': { delayMs: 3_000 },
    '/events': () => 'taken',
    '/widget': { status: 503 },
  });
  const result = await audit(site.url, { ...CHROME, renderTimeoutSeconds: 2, ttfbLimitSeconds: 4 });
  expect(result.ending).toEqual({ kind: 'finished' });
  expect(result.flagged('rendering/timeout')).toEqual(['/late-content', '/placeholder']);
  for (const url of ['/late-statistics', '/long-poll', '/broken-widget'])
    expect(result.row(url)).toMatchObject({ h1: 'Static', error: null, indexability: 'indexable' });
});

test.each([
  ['distinct', 'index'],
  ['identical', '1'],
])('an instance has at most 6 of 60 %s requests open, and their time in the queue is not a timeout', async (_, id) => {
  // The page gives up by itself after 3 s, and the 60 calls take 4 s at 6 at a time.
  const page = `<script>
    const calls = Array.from({ length: 60 }, (_, index) => fetch('/api/items?id=' + ${id}));
    const timeout = new Promise((resolve) => setTimeout(resolve, 3000, 'Timed out'));
    Promise.race([Promise.all(calls).then(() => 'Loaded'), timeout]).then((title) => (document.title = title));
  </script>`;
  const site = await serve(({ path }) =>
    path === '/' ? page : path.startsWith('/api/') ? { delayMs: 400 } : undefined,
  );
  const result = await audit(site.url, { crawler: 'chrome', threads: 1, renderTimeoutSeconds: 3.5 });
  expect(getPeakOpenCount(site.hits)).toBe(6);
  expect(site.paths(/^\/api/)).toHaveLength(60);
  expect(result.row('/')).toMatchObject({ title: 'Loaded', error: null });
});

const createImages = (count: number) =>
  range(count)
    .map((id) => `<img src="/thumb.php?id=${id}" alt="">`)
    .join('');

test('the requests of rendered pages keep to 10 times the rate', async () => {
  const site = await serve(({ path }) => (path === '/' ? createImages(50) : { type: 'image/png' }));
  await audit(site.url, { crawler: 'chrome', rate: 2 });
  const images = site.hits.filter(({ path }) => path.startsWith('/thumb.php'));
  expect(images).toHaveLength(50);
  expect(getPeakRate(images)).toBeLessThanOrEqual(20);
});

test('Crawl-delay spaces the requests of a rendered page, which still gets its content', async () => {
  const site = await serve(({ path }) => {
    if (path === '/robots.txt') return text('User-agent: *\nCrawl-delay: 0.4');
    if (path === '/') return createImages(10) + createAppPage(`fetch('/api')`);
    return path === '/api' ? createContent('1') : path.startsWith('/thumb.php') ? { type: 'image/png' } : undefined;
  });
  const result = await audit(site.url, { crawler: 'chrome', renderTimeoutSeconds: 2, ttfbLimitSeconds: 1 });
  expect(site.paths(/thumb/)).toHaveLength(10);
  expect(Math.min(...getGaps(site.hits))).toBeGreaterThan(350);
  expect(result.row('/')).toMatchObject({ h1: 'Product 1', error: null });
});

test('a page stops requesting an endpoint after six failures in a row', async () => {
  const page = `<script>for (let id = 0; id < 60; id++) fetch('/api/items?id=' + id).catch(() => {})</script>`;
  const site = await serve(({ path }) =>
    path === '/' ? page : path.startsWith('/api/') ? { status: 503 } : undefined,
  );
  const result = await audit(site.url, { crawler: 'chrome', threads: 1 });
  // Two renderings, each with 6 failures and at most 5 more requests in flight.
  expect(site.paths(/^\/api/).length).toBeLessThanOrEqual(22);
  expect(result.row('/')?.error).toBe('request-failed');
});
