import { expect, test } from 'vitest';
import { audit } from '../support/audit.ts';
import { links, range, serve, tree, urlset, words, xml } from '../support/site.ts';

const numberIn = (path: string) => Number(/-?\d+$/.exec(path)?.[0] ?? 0);
const monthAfter = (path: string, step: number) => {
  const [year = 0, month = 0] = (path.match(/\d+/g) ?? []).map(Number);
  const date = new Date(Date.UTC(year, month - 1 + step));
  return [date.getUTCFullYear(), date.getUTCMonth() + 1];
};
const FILTERS = range(6).flatMap((name) => range(5).map((value) => `f${name}=v${value}`));
const FOLDERS = [...'abcdefghijkl'].map((letter) => `tag-${letter}`);

const TRAPS: [name: string, entrance: string, linksOn: (path: string) => string[]][] = [
  ['a growing path', '/e/', () => ['more/']],
  ['a path that grows three ways', '/e/', () => ['red/', 'green/', 'blue/']],
  ['a path that grows by new names', '/e/', (path) => [`n${path.length}/`]],
  ['a growing query', '/q?a=1', (path) => [`${path}&t=1`]],
  ['a query that grows by new names', '/q?a=1', (path) => [`${path}&t${path.length}=1`]],
  ['a nested return address', '/login?next=a', (path) => [`/login?next=${encodeURIComponent(path)}`]],
  [
    'a calendar in the path',
    '/events/2027/1',
    (path) => [1, -1, 12].map((step) => `/events/${monthAfter(path, step).join('/')}`),
  ],
  [
    'a calendar in the query',
    '/cal?year=2027&month=1',
    (path) => [1, -1].map((step) => `/cal?year=${monthAfter(path, step).join('&month=')}`),
  ],
  ['a calendar by offset', '/calendar/0', (path) => [1, -1].map((step) => `/calendar/${numberIn(path) + step}`)],
  ['endless pagination', '/list?page=1', (path) => [`/list?page=${numberIn(path) + 1}`]],
  ['a new session id on every link', '/s?sid=1', (path) => [1, 2].map((step) => `/s?sid=${numberIn(path) * 2 + step}`)],
  [
    'facets',
    '/shop?',
    (path) =>
      FILTERS.filter((pair) => !path.includes(pair.slice(0, 3))).map(
        (pair) => `/shop?${[...path.slice(6).split('&'), pair].filter(Boolean).sort().join('&')}`,
      ),
  ],
  [
    'facets as folders',
    '/shop',
    (path) => FOLDERS.filter((name) => !path.includes(name)).map((name) => `${path}/${name}`),
  ],
];

test.each(TRAPS)('%s ends by itself, and is reported with the page that feeds it', async (name, entrance, linksOn) => {
  const site = await serve(({ path }) => {
    if (path === '/') return links('/feeder', '/innocent');
    if (path === '/feeder') return links(entrance);
    if (!path.startsWith(/^\/\w+/.exec(entrance)?.[0] ?? '') || /^\/site/.test(path))
      return path === '/innocent' ? 'Fine' : undefined;
    const heading = name.includes('session') ? 'Shop' : path;
    return `<title>${heading}</title><main>Nothing here for ${heading}</main><nav>${links(...linksOn(path))}</nav>`;
  });
  const result = await audit(site.url, { threads: 8 });
  expect(result.ending.kind).toBe('finished');
  expect(result.fetched.length).toBeLessThan(2_500);
  expect(result.findings.filter(({ check }) => check === 'urls/crawl-trap')).toMatchObject([
    { url: entrance, evidence: expect.stringContaining('/feeder') },
  ]);
});

test('large, deep and dated sites that do end are crawled whole', async () => {
  const big = tree(1_500, 3);
  const days = range(400).map((day) =>
    new Date(Date.UTC(2020, 0, day + 1)).toISOString().slice(0, 10).replaceAll('-', '/'),
  );
  const site = await serve((hit) => {
    const { path } = hit;
    const next = numberIn(path) + 1;
    if (path === '/') return big(hit)?.body + links('/item?id=1', '/chain/1', `/news/${days[0]}`, '/docs/');
    if (path.startsWith('/item'))
      return `<title>Item ${next}</title>Item ${links(...[next * 2 - 2, next * 2 - 1].filter((id) => id <= 600).map((id) => `/item?id=${id}`))}`;
    if (path.startsWith('/chain')) return `Step ${next <= 300 ? links(`/chain/${next}`) : ''}`;
    if (path.startsWith('/news'))
      return `${words(`story${[...path].map((char) => 'abcdefghij'[Number(char)]).join('')}`, 5).replace(/\d/g, '')} ${links(
        ...days
          .slice(days.indexOf(path.slice(6)) + 1)
          .slice(0, 1)
          .map((day) => `/news/${day}`),
      )}`;
    if (path.startsWith('/docs'))
      return path.split('/').length < 22 ? links(`level${path.split('/').length}/`) : 'The end';
    return big(hit);
  });
  const result = await audit(site.url, { threads: 8 });
  expect(result.urls.filter(({ status }) => status !== 200)).toEqual([]);
  expect(result.fetched).toHaveLength(1_500 + 600 + 300 + 400 + 20);
  expect(result.outcome('urls/crawl-trap')).toEqual({ kind: 'ran', affected: 0 });
});

test('every product behind a pager is crawled beside four filters, and none is an orphan', async () => {
  const products = range(600).map((index) => `/product/${index}`);
  const filters = ['color', 'size', 'brand', 'fit'].flatMap((name) => range(5).map((value) => `${name}=v${value}`));
  const pager = '/shop?sort=new&view=grid&limit=20&page=';
  const site = await serve(({ path }) => {
    if (path === '/') return links('/shop', `${pager}1`);
    if (path === '/sitemap.xml') return xml(urlset(...products));
    if (path.startsWith('/product/')) return `<title>Product ${numberIn(path)}</title>${words(path, 20)}`;
    if (!path.startsWith('/shop')) return undefined;
    const page = path.startsWith(pager) ? numberIn(path) : 1;
    const pairs = path.split(/[?&]/).slice(1);
    const refinements = filters
      .filter((pair) => !path.includes(pair.slice(0, -1)))
      .map((pair) => `/shop?${[...pairs, pair].sort().join('&')}`);
    const next = path.startsWith(pager) && page < 30 ? [`${pager}${page + 1}`] : [];
    return `<nav>${links(...refinements, ...next)}</nav><main>${links(...products.slice(page * 20 - 20, page * 20))}</main>`;
  });
  const result = await audit(site.url, { threads: 8, maxPages: 5_000 });
  expect(result.urls.filter(({ url, depth }) => url.startsWith('/product/') && depth !== null)).toHaveLength(600);
  expect(result.fetched.length).toBeLessThan(4_000);
  expect(result.outcome('sitemaps/orphan')).toEqual({ kind: 'skipped', reason: 'a crawl trap was cut off' });
});

test('100 articles in 24 languages behind one script are all crawled', async () => {
  const languages = [...'abcdefghijklmnopqrstuvwx'].map((letter) => `l${letter}`);
  const getPath = (id: unknown, language: unknown) => `/index.php?view=article&id=${id}&lang=${language}`;
  const site = await serve(({ path }) => {
    if (path === '/') return links(...range(100).map((id) => getPath(id, 'la')));
    const [, id, language] = /id=(\d+)&lang=(\w+)/.exec(path) ?? [];
    return (
      id && `<main>${words(`a${id}${language}`, 20)}</main>${links(...languages.map((code) => getPath(id, code)))}`
    );
  });
  const result = await audit(site.url, { threads: 8 });
  expect(result.fetched).toHaveLength(2_401);
  expect([...result.flagged('urls/crawl-trap'), ...result.flagged('urls/facet-explosion')]).toEqual([]);
});

test('a crawl ends where every link of a menu has a new serial number in its path', async () => {
  const menu = ['/', '/about', '/prices', '/team', '/contact'];
  let serial = 0;
  const site = await serve(({ path }) => {
    const page = path.replace(/^\/\d+/, '');
    const anchors = menu.map((target) => `<a href="/${++serial}${target}">${target}</a>`);
    return menu.includes(page) ? `<nav>${anchors.join('')}</nav><main>${words(`s${page}`, 20)}</main>` : undefined;
  });
  const result = await audit(site.url, { maxPages: 8_000 });
  expect(result.overview.coverage.skipped.map(({ reason }) => reason)).toEqual(['trap']);
  const patterns = result.flagged('urls/crawl-trap').map((url) => url.replace(/\d+/, 'N'));
  expect(patterns.toSorted()).toEqual(['/', ...menu.map((path) => `/N${path}`)].toSorted());
});
