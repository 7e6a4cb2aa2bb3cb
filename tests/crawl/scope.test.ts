import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openResults } from '../../src-main/app/results.ts';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { audit, begin } from '../support/audit.ts';
import { links, redirect, serve, text, urlset, xml } from '../support/site.ts';

const serveSections = () =>
  serve(({ path }) => {
    if (path === '/robots.txt') return text('User-agent: *\nDisallow: /private');
    if (path === '/sitemap.xml') return xml(urlset('/listed'));
    if (path === '/a.png') return { type: 'image/png' };
    if (path === '/')
      return `${links('/blog', '/blogger', '/shop?utm_source=a&b=1', '/private')}<a rel=nofollow href=/nofollow>x</a>`;
    return path.startsWith('/sitewalk')
      ? undefined
      : `<img src="/a.png">${path === '/blog' ? links('/blog/a', '/') : ''}`;
  });

const SHOP = '/shop?utm_source=a&b=1';
const DEFAULT = ['/', '/a.png', '/blog', '/blog/a', '/blogger', '/listed', SHOP];
const without = (...paths: string[]) => DEFAULT.filter((path) => !paths.includes(path));

test.each<[SettingsInput, string[]]>([
  [{}, DEFAULT],
  [{ section: '/blog' }, ['/a.png', '/blog', '/blog/a']],
  [{ include: ['^/blog'] }, without('/listed', SHOP)],
  [{ exclude: ['\\?', '(a+)+png$'] }, without(SHOP)],
  [{ ignoreParameters: ['utm_*'] }, [...without(SHOP), '/shop?b=1']],
  [{ checkResources: false }, without('/a.png')],
  [{ obeyRobots: false, followNofollow: true }, [...DEFAULT, '/nofollow', '/private']],
  [{ source: 'sitemaps' }, ['/a.png', '/listed']],
])('%j', async (settings, expected) => {
  const site = await serveSections();
  const { urls } = await audit(site.url, settings);
  expect(
    urls
      .filter(({ status }) => status !== null)
      .map(({ url }) => url)
      .sort(),
  ).toEqual(expected.toSorted());
  expect(
    site
      .paths()
      .filter((path) => !expected.includes(path) && !/^\/($|robots|sitemap|sitewalk|favicon|llms)/.test(path)),
  ).toEqual([]);
});

test('a list is verified, redirects included, and no link is followed', async () => {
  const site = await serve({ '/a': links('/other'), '/old': redirect('/new'), '/new': 'New' });
  const result = await audit('', {
    source: 'list',
    list: ['/a', '/old', '/gone'].map((path) => `127.0.0.1:${site.port}${path}`),
  });
  expect(result.fetched).toEqual(['/a', '/gone', '/new', '/old']);
  expect(new Set(site.paths())).toEqual(new Set(['/robots.txt', ...result.fetched]));
  expect(result.outcome('links/broken-internal')?.kind).toBe('skipped');
});

test('any URL can say why it was not crawled', async () => {
  const site = await serveSections();
  const results = await openResults((await audit(site.url, { exclude: ['shop'] })).file);
  const answers = await Promise.all(
    ['/private', '/nofollow', SHOP, '/never-linked', `127.0.0.1:${site.port}/blog#x`].map(results.explain),
  );
  await results.close();
  const expected = [
    'Disallow: /private (line 2)',
    'every link to it is nofollow',
    'exclude pattern',
    'no page or sitemap',
    'was crawled (200)',
  ];
  expect(answers).toEqual(expected.map((part) => expect.stringContaining(part)));
});

test('with external links off, no other host is asked for anything', async () => {
  const other = await serve({});
  const site = await serve({
    '/robots.txt': text(`Sitemap: ${other.url}map.xml`),
    '/': `<link rel=canonical href="${other.url}"><img src="${other.url}a.png">${links(other.url, '/away')}`,
    '/away': redirect(other.url),
  });
  const result = await audit(site.url, { checkExternal: false });
  expect(other.hits).toEqual([]);
  expect(result.row(other.url)?.not_crawled).toBe('external-off');
  expect(result.flagged('sitemaps/')).toEqual([]);
});

describe('hosts', () => {
  const serveHosts = () =>
    serve(({ path, headers: { host = '' } }) => {
      const port = host.split(':')[1];
      if (path !== '/') return path === '/a' ? 'A' : undefined;
      if (host.startsWith('shop.')) return redirect(`http://www.${host}/`);
      if (host.startsWith('old.')) return redirect(`http://shop.localhost:${port}/`);
      return links('/a', `http://blog.shop.localhost:${port}/`);
    });

  test('scope follows a start redirect to www. and says so; subdomains are external unless asked for', async () => {
    const { port } = await serveHosts();
    const result = await audit(`shop.localhost:${port}`);
    const blog = `http://blog.shop.localhost:${port}/`;
    expect(result.fetched).toContain('/a');
    expect(result.coverage).toContain(`redirects to http://www.shop.localhost:${port}/`);
    expect(result.row(blog)?.scope).toBe('external');
    expect((await audit(`shop.localhost:${port}`, { subdomains: true })).fetched).toContain(`${blog}a`);
  });

  test('a start URL that leaves the domain is not audited without a say', async () => {
    const site = await serveHosts();
    await expect(begin(`http://old.localhost:${site.port}`)).rejects.toMatchObject({
      remedy: { kind: 'audit-instead', url: `http://shop.localhost:${site.port}/` },
    });
    expect(site.hits.filter(({ headers }) => !headers.host?.startsWith('old.'))).toEqual([]);
  });
});

describe('credentials', () => {
  const access = { cookies: 'session=cookie-secret', headers: [{ name: 'X-Token', value: 'header-secret' }] };
  const basic = Buffer.from('user:password-secret').toString('base64');

  test('go to the typed host alone, are never stored, and make acting links off limits', async () => {
    const other = await serve(() => 'Other');
    const site = await serve(({ path, headers }) => {
      if (headers.authorization !== `Basic ${basic}`) return { status: 401 };
      if (path === '/away') return redirect(`${other.url}landed`);
      const acting = `${links('/logout', '/?add-to-cart=5', '/items/5/delete')}<a href="/bye">Sign out</a><a href="/bye">x</a>`;
      const body = `${links('/away', other.url, `http://www.shop.localhost:${site.port}/`, '/how-to-delete-things')}${acting}`;
      return { body, headers: { 'set-cookie': 'other=renewed-secret' } };
    });
    await expect(begin(site.url)).rejects.toMatchObject({ remedy: { kind: 'give-credentials' } });
    site.hits.length = 0;
    const result = await audit(`http://user:password-secret@shop.localhost:${site.port}/`, {}, access);

    const carries = ({ headers }: (typeof site.hits)[number]) => /secret|Basic/.test(JSON.stringify(headers));
    const [typed, www] = [false, true].map((isWww) =>
      site.hits.filter(({ headers }) => headers.host?.startsWith('www.') === isWww),
    );
    expect(
      typed?.every(({ headers }) => headers.cookie === access.cookies && headers['x-token'] === 'header-secret'),
    ).toBe(true);
    expect([other.paths().sort(), www?.length !== 0]).toEqual([['/', '/landed'], true]);
    expect([...other.hits, ...(www ?? [])].filter(carries)).toEqual([]);

    expect(result.fetched).toContain('/how-to-delete-things');
    expect(site.paths(/logout|cart|5\/delete|bye/)).toEqual([]);
    expect(result.urls.filter((row) => row.not_crawled === 'action')).toHaveLength(4);
    expect(readFileSync(result.file, 'latin1')).not.toMatch(new RegExp(`secret|${basic}`));
    expect(JSON.stringify([result.overview, result.urls])).not.toContain('secret');
  });
});
