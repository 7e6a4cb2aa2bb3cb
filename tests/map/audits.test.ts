import { SaxesParser } from 'saxes';
import { expect, onTestFinished, test } from 'vitest';
import { crawlMap, mapArt, markPages, trailTo } from '../../src-main/analysis/crawl-map.ts';
import { byChange } from '../../src-main/analysis/map/colours.ts';
import { openComparison } from '../../src-main/app/compare.ts';
import { rejudge } from '../../src-main/app/judge.ts';
import { openResults } from '../../src-main/app/results.ts';
import { type CrawlMap, MapView } from '../../src-shared/api/map.ts';
import { tag } from '../checks/pages.ts';
import { audit } from '../support/audit.ts';
import { links, type Routes, redirect, serve, text, urlset, xml } from '../support/site.ts';

const ROUTES: Routes = {
  '/sitemap.xml': xml(urlset('/', '/orphan')),
  '/': links('/moved', '/hidden', '/gone', '/shop/a&b'),
  '/moved': redirect('/shop/hats/red'),
  '/hidden': tag.robots('noindex') + links('/behind'),
  ...Object.fromEntries(['/shop/hats/red', '/shop/a&b', '/behind', '/orphan'].map((path) => [path, 'A page'])),
};
const view = (choices: Partial<MapView> = {}) => MapView.parse(choices);

async function open(file: string) {
  const results = await openResults(file);
  onTestFinished(results.close);
  return results;
}

/** Each line of the map as text; `..` is a dashed one. */
function linesOf({ labels, parents, indirect }: CrawlMap): string[] {
  const names = new Map(labels).set(0, '/');
  return parents
    .flatMap((parent, node) =>
      parent < 0 ? [] : `${names.get(parent)} ${indirect.includes(node) ? '..' : '->'} ${names.get(node)}`,
    )
    .sort();
}

const legendOf = ({ legend }: CrawlMap) =>
  Object.fromEntries(legend.flatMap(({ name, pages }) => (pages ? [[name, pages]] : [])));

test('pages hang from their first link, through hidden ones by a dashed line, or from their directory', async () => {
  const { url, origin } = await serve(ROUTES);
  const { file, overview } = await audit(url);
  const { site } = await open(file);
  const map = await crawlMap(site, view());
  expect(linesOf(map)).toEqual(['/ -> /shop/a&b', '/ .. /behind', '/ .. /shop/hats/red']);
  expect(map.accounting).toMatchObject({
    total: overview.totals.pages,
    drawn: 4,
    excluded: { nonIndexable: 3, orphans: 1 },
  });

  const whole = await crawlMap(site, view({ nonIndexable: true }), 'status');
  expect(linesOf(whole)).toEqual(expect.arrayContaining(['/hidden -> /behind', '/moved -> /shop/hats/red']));
  expect(legendOf(whole)).toEqual({ '2xx success': 5, '3xx redirect': 1, '4xx client error': 1 });
  expect(legendOf(await crawlMap(site, view({ nonIndexable: true }), 'indexability'))).toEqual({
    Indexable: 4,
    Noindex: 1,
    Redirect: 1,
    Error: 1,
  });

  const directories = await crawlMap(site, view({ structure: 'directories' }));
  expect(linesOf(directories)).toEqual([
    '/ -> /behind',
    '/ -> /orphan',
    '/ -> /shop/',
    '/shop/ -> /shop/a&b',
    '/shop/ -> /shop/hats/',
    '/shop/hats/ -> /shop/hats/red',
  ]);
  const branch = await crawlMap(site, view({ structure: 'directories', root: `${origin}/shop/` }));
  expect(branch.accounting).toMatchObject({ drawn: 2, excluded: { elsewhere: 3 } });

  expect((await trailTo(site, view(), `${origin}/behind`)).steps.map((step) => step.url)).toEqual([
    url,
    `${origin}/hidden`,
    `${origin}/behind`,
  ]);
  expect(await markPages(site, view(), 'ORPHAN')).toMatchObject({ found: 1, onMap: 0 });
  expect(await markPages(site, view(), "') OR true --")).toMatchObject({ found: 0 });

  const art = await mapArt(site, { width: 700, height: 450 });
  new SaxesParser().write(art.svg).close();
  expect(art.svg.match(/<circle/g)).toHaveLength(4);
  expect(art.svg).toContain('stroke-dasharray');
  expect(art.accounting.sentence).toBe('4 drawn + 0 folded + 4 excluded = 8 pages crawled');
});

test('pages are coloured by segment, and by change since an earlier audit', async () => {
  const routes = { ...ROUTES };
  const { url } = await serve(routes);
  const before = await audit(url);
  Object.assign(routes, { '/behind': links('/new'), '/new': 'A page' });
  const { file } = await audit(url);
  await rejudge(file, { segments: [{ name: 'Shop', pattern: '^/shop/' }] });
  const comparison = await openComparison(before.file, file);
  const paint = await byChange(comparison.source.db).finally(comparison.close);
  const { site } = await open(file);
  expect(legendOf(await crawlMap(site, view(), paint))).toMatchObject({ 'Not in the earlier audit': 1 });
  expect(legendOf(await crawlMap(site, view(), 'segment'))).toEqual({ Shop: 2, 'In no segment': 3 });
});

test.each<[string, Routes]>([
  ['The start page is canonicalised', { '/': '<link rel="canonical" href="/a">', '/a': 'A page' }],
  ['every link to it is nofollow', { '/': tag.robots('nofollow') + links('/a', '/b') }],
  ['robots.txt disallows it', { '/robots.txt': text('User-agent: *\nDisallow: /a'), '/': links('/a', '/ab') }],
  ['blocked by robots.txt', { '/robots.txt': text('User-agent: *\nDisallow: /') }],
])('a stunted map says “%s”, and its evidence has rows', async (reason, routes) => {
  const results = await open((await audit((await serve(routes)).url)).file);
  const { obstacles } = await crawlMap(results.site, view());
  const { url = '', where = { url } } = obstacles.find((obstacle) => obstacle.text.includes(reason)) ?? {};
  expect((await results.rows({ table: 'urls', where }, 0, 1)).total).toBeGreaterThan(0);
});

test('a whole map has no notice, though its start page names another address as canonical', async () => {
  const home = tag.canonical('/index.html') + links('/index.html', '/a', '/b');
  const site = await serve({ '/': home, '/index.html': home, '/a': 'A page', '/b': 'Another page' });
  const results = await open((await audit(site.url)).file);
  expect((await crawlMap(results.site, view())).obstacles).toEqual([]);
});
