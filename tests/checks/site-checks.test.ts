import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fileFindings } from '../../src-main/analysis/findings.ts';
import { loadSite } from '../../src-main/analysis/site.ts';
import { catalogue } from '../../src-main/checks/catalogue.ts';
import type { Check, Page, PageCheck } from '../../src-main/checks/check.ts';
import { runChecks } from '../../src-main/checks/runner.ts';
import { openAudit } from '../../src-main/store/audit-file.ts';
import { audit } from '../support/audit.ts';
import { links, range, redirect, serve, sitemapIndex, text, urlset, xml } from '../support/site.ts';
import { cleanPage, tag } from './pages.ts';

describe('sitemaps', () => {
  test('are compared with the crawl', async () => {
    const site = await serve({
      '/robots.txt': text(
        'User-agent: Sitewalk\nDisallow: /private\n\nUser-agent: *\nDisallow: /private\nSitemap: {origin}/map.xml',
      ),
      '/map.xml': xml(urlset('/', '/orphan', '/behind-redirect', '/gone', '/noindex', '/private', '/list')),
      '/': links('/unlisted', '/moved', '/list', '/list?page=2'),
      '/moved': redirect('/behind-redirect'),
      '/noindex': tag.robots('noindex'),
      ...Object.fromEntries(
        ['/orphan', '/behind-redirect', '/unlisted', '/list', '/list?page=2'].map((path) => [path, 'A page']),
      ),
    });
    const result = await audit(site.url);
    expect(result.flagged('sitemaps/orphan')).toEqual(['/orphan']);
    expect(result.flagged('sitemaps/non-indexable')).toEqual(['/gone', '/noindex', '/private']);
    expect(result.flagged('sitemaps/page-unlisted')).toEqual(['/unlisted']);
    expect(result.flagged('robots/')).toEqual(['/private']);
    expect(result.flagged('sitemaps/')).toHaveLength(5);
    expect(result.row('/orphan')).toMatchObject({ depth: null, in_sitemap: true, status: 200 });

    const limited = await audit(site.url, { exclude: ['unlisted'] });
    expect(limited.outcome('sitemaps/orphan')).toEqual({ kind: 'skipped', reason: 'some pages were left out' });
  });

  test('are read however they are served, and each fault is its own', async () => {
    const maps = [
      '/index.xml',
      '/map.php',
      '/plain.xml.gz',
      '/zipped',
      '/cut.xml.gz',
      '/to-page.xml',
      '/gone.xml',
      '/list.txt',
      '/huge.xml',
      '/relative.xml',
    ];
    const zipped = (path: string, host?: string) => gzipSync(urlset(path).replace('{origin}', `http://${host}`));
    const site = await serve({
      '/robots.txt': text('Sitemap: {origin}/index.xml'),
      '/index.xml': xml(sitemapIndex(...maps)),
      '/map.php': `\n\n${urlset('/a')}`,
      '/plain.xml.gz': xml(urlset('/b')),
      '/zipped': ({ headers }) => xml(zipped('/c', headers.host)),
      '/cut.xml.gz': xml(zipped('/never').subarray(0, 60)),
      '/to-page.xml': redirect('/'),
      '/list.txt': text('{origin}/d\r\n'),
      '/huge.xml': xml(urlset(...range(50_001).map(() => '/e'))),
      '/relative.xml': xml(urlset('/f', '/g').replace('{origin}/g', '/g')),
      '/': '<!doctype html><title>Home</title>',
    });
    const result = await audit(site.url);
    expect(result.urls.filter((row) => row.in_sitemap).map(({ url }) => url)).toEqual([
      '/a',
      '/b',
      '/c',
      '/d',
      '/e',
      '/f',
    ]);
    expect(site.paths(/index\.xml/)).toHaveLength(1);
    expect(result.flagged('sitemaps/untidy')).toEqual(['/index.xml', '/map.php']);
    expect(result.flagged('sitemaps/invalid')).toEqual(['/cut.xml.gz', '/to-page.xml']);
    expect(result.evidence('sitemaps/invalid', '/to-page.xml')).toContain('not a sitemap');
    expect(result.flagged('sitemaps/unreachable')).toEqual(['/gone.xml']);
    expect(result.flagged('sitemaps/too-large')).toEqual(['/huge.xml']);
    expect(result.flagged('sitemaps/bad-url')).toEqual(['/relative.xml']);
    expect(result.outcome('sitemaps/page-unlisted')?.kind).toBe('skipped');
  });

  test('a site that answers every address has no sitemap, and its made-up pages are soft 404s', async () => {
    const site = await serve(({ path }) =>
      path === '/' ? links('/real', '/made-up') : path === '/real' ? 'Real' : '<h1>Welcome</h1>',
    );
    const result = await audit(site.url);
    expect(result.findings.filter(({ check }) => check.startsWith('sitemaps/')).map(({ check }) => check)).toEqual([
      'sitemaps/none-found',
    ]);
    expect(result.flagged('response/soft-404')).toEqual(['/made-up']);
    expect(result.urls.map(({ url }) => url)).toEqual(['/', '/made-up', '/real']);
  });
});

describe('robots.txt', () => {
  test('another bot’s group blocks nothing here, but AI search bots are named', async () => {
    const rules = '\ufeffUser-agent: GPTBot\nUser-agent: PerplexityBot\nDisallow: /\nUser-agent: *\nDisallow: /cart';
    const site = await serve({ '/robots.txt': text(rules), '/': links('/cart', '/a'), '/a': 'A' });
    const result = await audit(site.url);
    expect(site.paths(/cart/)).toEqual([]);
    expect(result.findings.filter(({ check }) => /^(robots|ai-search\/search|indexability)/.test(check))).toMatchObject(
      [
        {
          check: 'ai-search/search-bot-blocked',
          evidence: 'PerplexityBot may not read 2 indexable pages: Disallow: / (line 3)',
        },
        { check: 'robots/blocked', url: '/cart', evidence: 'Disallow: /cart (line 5)' },
      ],
    );
  });

  test('groups that merge by accident close the site, and the finding says why', async () => {
    const site = await serve({
      '/robots.txt': text('User-agent: *\nCrawl-delay: 3\n\nUser-agent: OtherBot\nDisallow: /'),
    });
    const result = await audit(site.url);
    expect(site.paths()).toEqual(['/robots.txt']);
    expect(result.ending).toMatchObject({ kind: 'blocked', remedy: { kind: 'ignore-robots' } });
    expect(result.evidence('robots/root-blocked', '/robots.txt')).toContain('* and otherbot form one group');
    expect(result.flagged('indexability/home-excluded')).toEqual(['/']);
    expect(result.outcome('titles/missing')).toEqual({ kind: 'skipped', reason: 'no page was read' });
  });

  test('a 503 forbids everything, and its page is not read as rules', async () => {
    const site = await serve({ '/robots.txt': { status: 503, body: 'User-agent: *\nAllow: /' }, '/': 'Home' });
    const result = await audit(site.url);
    expect(site.paths()).not.toContain('/');
    expect(result.findings.map(({ check }) => check)).toEqual(['robots/unreachable']);
  });

  test('a URL closed to Sitewalk alone is unknown, not blocked', async () => {
    const site = await serve({ '/robots.txt': text('User-agent: Sitewalk\nDisallow: /a'), '/': links('/a') });
    const result = await audit(site.url);
    expect(result.row('/a')).toMatchObject({ status: null, indexability: null, not_crawled: 'robots-sitewalk' });
    expect(result.flagged('robots/')).toEqual([]);
    expect(result.flagged('ai-search/')).toEqual([]);
    expect(result.coverage).toContain('closes it to Sitewalk');
  });
});

test('depth and duplicates spare the later pages of a series; a canonical to its first page is reported', async () => {
  const site = await serve(({ path }) => {
    const number = Number(/\d+/.exec(path)?.[0]);
    if (path === '/')
      return cleanPage(path, {
        extra: links('/step-1', '/blog/', '/shop', '/shop?page=1', '/shop?page=2', '/shop?page=3'),
      });
    if (path.startsWith('/step') && number < 6)
      return cleanPage(path, { extra: number < 5 ? links(`/step-${number + 1}`) : '' });
    if (path.startsWith('/blog'))
      return cleanPage(path, {
        title: tag.title('Blog'),
        extra: number === 7 ? '' : links(`/blog/page/${(number || 1) + 1}/`),
      });
    return path.startsWith('/shop')
      ? cleanPage(path, { canonical: tag.canonical(number === 3 ? '/shop?all' : '/shop') })
      : undefined;
  });
  const result = await audit(site.url);
  expect(result.row('/blog/page/7/')?.depth).toBe(7);
  expect(result.flagged('links/deep')).toEqual(['/step-5']);
  expect(result.flagged('titles/duplicate')).toEqual([]);
  expect(result.flagged('pagination/canonical-to-first')).toEqual(['/shop?page=2']);
});

test('external links are broken only when that is certain, and each is asked for once whoever links to it', async () => {
  const other = await serve(({ path, count }) =>
    path === '/throttled'
      ? count === 1
        ? { status: 429, headers: { 'retry-after': '1' } }
        : 'Fine'
      : { status: Number(path.slice(1)) },
  );
  const closed = await serve({});
  closed.close();
  const targets = [
    ...['200', '404', '410', '500', '403', '999', '503', 'throttled'].map((name) => other.url + name),
    closed.url,
  ];
  const site = await serve({ '/': links(...targets, '/b'), '/b': links(...targets) });
  const result = await audit(site.url);
  const named = (check: string) =>
    targets.filter((url) => result.evidence(check, '/b')?.includes(`${url}:`)).map((url) => url.replace(other.url, ''));
  expect(named('links/broken-external')).toEqual(['404', '410', '500', closed.url]);
  expect(named('links/unverified-external')).toEqual(['403', '999', '503']);
  expect(result.flagged('links/broken-external')).toEqual(['/', '/b']);
  expect(other.paths(/200/)).toHaveLength(1);
  expect(other.hits.map(({ method }) => method)).not.toContain('HEAD');
});

test('host variants that answer themselves are reported, and those that redirect are not', async () => {
  const twice = await serve({ '/': 'Home' });
  const once = await serve({
    '/': ({ headers: { host } }) => (host?.startsWith('www.') ? 'Home' : redirect(`http://www.${host}/`)),
  });
  expect((await audit(`http://shop.localhost:${twice.port}`)).flagged('redirects/host-variants')).toEqual(['/']);
  expect((await audit(`http://shop.localhost:${once.port}`)).outcome('redirects/host-variants')).toEqual({
    kind: 'ran',
    affected: 0,
  });
});

test('home is excluded by noindex, but not by a canonical to an indexable page', async () => {
  const excluded = await serve({ '/': redirect('/en/'), '/en/': tag.robots('noindex') });
  const deferring = await serve({ '/': tag.canonical('/en/'), '/en/': 'Home' });
  expect((await audit(excluded.url)).evidence('indexability/home-excluded', '/')).toContain('noindex');
  expect((await audit(deferring.url)).outcome('indexability/home-excluded')).toEqual({ kind: 'ran', affected: 0 });
});

test('a page over HTTP is a fault, except on loopback', async () => {
  const check = catalogue().find(({ id }) => id === 'security/http-page') as PageCheck;
  const judge = (url: string) => check.find({ url } as Page, undefined as never);
  expect([judge('http://example.test/').length, judge('https://example.test/').length]).toEqual([1, 0]);
  expect((await audit((await serve({ '/': 'Home' })).url)).outcome(check.id)?.kind).toBe('skipped');
});

test('a check that throws is recorded as crashed, and spares the others', async () => {
  const { file } = await audit((await serve({ '/': 'Home' })).url);
  const stored = await openAudit(file, 'READ_WRITE');
  const working = catalogue().find(({ id }) => id === 'titles/missing') as PageCheck;
  const { find: _, ...info } = working;
  const checks: Check[] = [
    { ...info, id: 'titles/bad-query', sql: 'SELECT nothing' },
    { ...info, id: 'titles/bad-code', find: () => JSON.parse('{') },
    working,
  ];
  const site = await loadSite(stored);
  const results = await fileFindings(
    site,
    checks,
    await runChecks(
      site,
      checks,
      async () => {},
      () => {},
    ),
  );
  stored.db.close();
  expect(results.map(({ outcome }) => outcome)).toMatchObject([
    { kind: 'crashed' },
    { kind: 'crashed' },
    { kind: 'ran', affected: 1 },
  ]);
});
