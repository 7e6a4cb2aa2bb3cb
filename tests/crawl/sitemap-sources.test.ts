import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { audit } from '../support/audit.ts';
import { type Routes, redirect, serve, sitemapIndex, text, urlset, xml } from '../support/site.ts';

const PAGES: Routes = { '/': 'Home', '/usual': 'Usual', '/further': 'Further' };
const USUAL: Routes = { '/sitemap.xml': xml(urlset('/usual')) };
const FURTHER = urlset('/further');

const serveGzipped: Routes[string] = ({ headers }) => ({
  type: 'application/gzip',
  body: gzipSync(FURTHER.replaceAll('{origin}', `http://${headers.host}`)),
});

const SITEMAPS: [format: string, path: string, routes: Routes][] = [
  ['XML', '/sitemap-news.xml', { '/sitemap-news.xml': xml(FURTHER) }],
  ['XML by another name', '/index.php?map', { '/index.php?map': { ...xml(FURTHER), gzip: true } }],
  ['XML sent as HTML', '/map', { '/map': FURTHER }],
  ['gzip', '/pages.xml.gz', { '/pages.xml.gz': serveGzipped }],
  ['an index', '/all.xml', { '/all.xml': xml(sitemapIndex('/part.xml')), '/part.xml': xml(FURTHER) }],
  ['text', '/urls.txt', { '/urls.txt': text('{origin}/further\n') }],
  ['a redirect', '/old', { '/old': redirect('/new'), '/new': xml(FURTHER) }],
];

describe.concurrent.for(['links', 'sitemaps'] as const)('with the source %s', (source) => {
  const expected = source === 'links' ? ['/', '/further', '/usual'] : ['/further', '/usual'];

  test('a further sitemap is read beside /sitemap.xml', async () => {
    const site = await serve({ ...PAGES, ...USUAL, '/more.xml': xml(FURTHER) });
    const { fetched } = await audit(site.url, { source, sitemaps: [`${site.origin}/more.xml`] });
    expect(fetched.toSorted()).toEqual(expected);
  });

  test.for(SITEMAPS)('a sitemap typed as the address is read beside /sitemap.xml: %s', async ([, path, routes]) => {
    const site = await serve({ ...PAGES, ...USUAL, ...routes });
    const { fetched, overview } = await audit(site.origin + path, { source });
    expect(fetched.toSorted()).toEqual(expected);
    expect([overview.siteUrl, overview.ending.kind]).toEqual([site.url, 'finished']);
  });
});

test('a sitemap typed with no scheme is read beside the one that robots.txt names', async () => {
  const robots = text('Sitemap: {origin}/sitemap.xml');
  const site = await serve({ ...PAGES, ...USUAL, '/robots.txt': robots, '/sitemap-2.xml': xml(FURTHER) });
  const { fetched } = await audit(`127.0.0.1:${site.port}/sitemap-2.xml`);
  expect(fetched.toSorted()).toEqual(['/', '/further', '/usual']);
});

test('a missing /sitemap.xml is no finding beside a further sitemap', async () => {
  const site = await serve({ ...PAGES, '/more.xml': xml(FURTHER) });
  const { flagged } = await audit(site.url, { sitemaps: ['/more.xml'] });
  expect([...flagged('sitemaps/none-found'), ...flagged('sitemaps/unreachable')]).toEqual([]);
  expect(flagged('sitemaps/page-unlisted')).toEqual(['/']);
});

test('a typed sitemap that is missing is a finding', async () => {
  const site = await serve({ ...PAGES, ...USUAL });
  const { flagged } = await audit(`${site.origin}/sitemap-old.xml`, { source: 'sitemaps' });
  expect(flagged('sitemaps/unreachable')).toEqual(['/sitemap-old.xml']);
});

test('an HTML page about sitemaps stays the start page', async () => {
  const site = await serve({ '/sitemap': '<!doctype html><title>Sitemap</title><urlset>' });
  expect((await audit(`${site.origin}/sitemap`)).overview.siteUrl).toBe(`${site.origin}/sitemap`);
});
