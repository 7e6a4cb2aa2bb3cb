import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { catalogue } from '../../src-main/checks/catalogue.ts';
import type { SiteCheck } from '../../src-main/checks/check.ts';
import { readPage } from '../../src-main/page/read-page.ts';
import { THRESHOLDS } from '../../src-shared/thresholds.ts';
import { audit, read, scratch, spawnCli } from '../support/audit.ts';
import { serveSecurely } from '../support/certificates.ts';
import { links, type Routes, range, redirect, serve, text, urlset, words, xml } from '../support/site.ts';
import { cleanPage, tag } from './pages.ts';

/** Home links to every route; `fired` lists the checks of these categories with their URLs. */
async function auditOf(routes: Routes, pattern: RegExp) {
  const site = await serve({
    '/': links(...Object.keys(routes).filter((path) => !/\.(txt|xml|ico)$/.test(path))),
    ...routes,
  });
  const result = await audit(site.url, { checkExternal: false });
  const fired: Record<string, string[]> = {};
  for (const { check, url } of result.findings) if (pattern.test(check)) fired[check] = [...(fired[check] ?? []), url];
  return { ...result, fired };
}
const pagesAt = (paths: string[], parts = {}) =>
  Object.fromEntries(paths.map((path) => [path, cleanPage(path, parts)]));

test('the form of addresses', async () => {
  const long = `/${'a'.repeat(200)}`;
  const filters = range(100).map((index) => `/shop?colour=${index % 10}&size=${Math.floor(index / 10)}`);
  const faulty = [
    '/Hats',
    '/red_hat',
    '/red%20hat',
    '/a//b',
    '/x/y/x/z/x',
    long,
    '/a?utm_source=b',
    '/a;jsessionid=0123456789abcdef',
    '/find?q=hat',
  ];
  const fine = [
    '/caf%C3%A9?A=b_c%20d//e',
    '/1/1/1',
    `/${'%C3%A9'.repeat(60)}`,
    '/a?sid=5',
    '/find?q=',
    ...range(100).map((index) => `/list?sort=a&page=${index}`),
  ];
  const { fired } = await auditOf(
    pagesAt([...faulty, ...fine, ...filters], { extra: '<form action="/find"><input name="q"></form>' }),
    /^urls/,
  );
  expect(fired).toEqual({
    'urls/uppercase': ['/Hats'],
    'urls/underscores': ['/red_hat'],
    'urls/spaces': ['/red%20hat'],
    'urls/double-slash': ['/a//b'],
    'urls/repeating-path': ['/x/y/x/z/x'],
    'urls/too-long': [long],
    'urls/tracking': ['/a?utm_source=b'],
    'urls/session-id': ['/a;jsessionid=0123456789abcdef'],
    'urls/site-search': ['/find?q=hat'],
    'urls/facet-explosion': [filters[0]],
  });
});

test('copies are named by their cause, and an endless series by its first repeat', async () => {
  const same = (seed: string, ...paths: string[]) => pagesAt(paths, { h1: '', text: words(seed) });
  const series = (name: string, isEmpty: boolean) =>
    range(4, 1).map((page) => [
      `/${name}?page=${page}`,
      `<main>${isEmpty ? '' : `Item ${'x'.repeat(page)}`}</main>${links(`/${name}?page=${page + 1}`)}`,
    ]);
  const routes = {
    ...same('a', '/hat', '/Hat/'),
    ...same('b', '/cap', '/cap?sort=up'),
    ...same('c', '/list', '/list?page=2'),
    ...pagesAt(['/boot', '/boot/', '/boot?size=9']),
  };
  const { fired } = await auditOf(
    {
      ...routes,
      '/boot/': cleanPage('/other'),
      ...Object.fromEntries([...series('empty', true), ...series('full', false)]),
    },
    /^duplicates\/(url|param)|endless/,
  );
  expect(fired).toEqual({
    'duplicates/url-variants': ['/Hat/', '/hat'],
    'duplicates/parameters': ['/cap', '/cap?sort=up'],
    'pagination/endless': ['/empty?page=2'],
  });
});

test('how pages are reached', async () => {
  const filler = range(20).map((index) => `/f/${index}`);
  const site = await serve({
    ...pagesAt(filler, { menu: links(...filler) }),
    ...pagesAt(['/once', '/weak', '/named', '/product', '/other-product']),
    '/': links(...filler, '/once', '/out', '/copy', '/list?page=2', '/more?page=2', '/other-product'),
    '/out': tag.robots('noindex') + links('/weak'),
    '/copy': tag.canonical('/named'),
    '/list?page=2': tag.robots('noindex') + links('/product'),
    '/more?page=2': tag.robots('noindex') + links('/other-product'),
  });
  const { flagged } = await audit(site.url);
  expect(flagged('links/weak-inlinks')).toEqual(['/product', '/weak']);
  expect(flagged('links/unreachable')).toEqual(['/named']);
  expect(flagged('links/single-inlink')).toEqual(['/once', '/product', '/weak']);
  expect(flagged('pagination/noindex')).toEqual(['/list?page=2']);
});

const HOST = /^(robots|ai-search|sitemaps|security|resources\/favicon|response\/(catch|crawler)|performance\/short)/;
const dated = (...dates: string[]) =>
  urlset(...dates.map(() => '/')).replace(/<\/loc>/g, () => `</loc><lastmod>${dates.pop()}</lastmod>`);

test('a well-kept host has no finding', async () => {
  const headers = { 'content-security-policy': "frame-ancestors 'self'", 'x-content-type-options': 'nosniff' };
  const image = '<image:image><image:loc>{origin}/a.png</image:loc></image:image>';
  const { fired } = await auditOf(
    {
      '/robots.txt': text(
        '\ufeff# Hello\nUser-agent: *\nDisallow: /x\nHost: a\n\nUser-agent: Googlebot\nDisallow: /x\n\nUser-agent: Bingbot\nCrawl-delay: 1\nDisallow:\nSitemap: {origin}/maps/a.xml',
      ),
      '/maps/a.xml': xml(
        dated(...Array(50).fill(new Date().toISOString().slice(0, 10))).replace('</url>', `${image}</url>`),
      ),
      '/llms.txt': text('# Shop\n[Home](/)'),
      '/favicon.ico': { type: 'image/x-icon', body: 'icon' },
      '/a.js': { type: 'text/javascript', headers: { 'cache-control': 'public, max-age=86400' } },
      '/': { headers, body: '<script src="/a.js"></script>' },
    },
    HOST,
  );
  expect(fired).toEqual({});
});

test('a neglected host has them all', async () => {
  const rules =
    'Disallow: /early\nUser-agent: *\nDisallow: /a\nNoindex: /b\nUser-agent: Googlebot\nDisallow: no-slash\nUser-agent: GPTBot\nUser-agent: Claude-User\nDisallow: /\n#\xe9';
  const video = '<video:video><video:title>A</video:title></video:video>';
  const site = await serve(({ path }) => {
    if (path === '/robots.txt') return { type: 'text/plain', body: Buffer.from(rules, 'latin1') };
    if (path === '/maps/now.xml') return xml(dated(...Array(50).fill(new Date().toISOString())));
    if (path === '/maps/bad.xml') return xml(dated('4 Jan 2027', '2999-01-01').replace('</url>', `${video}</url>`));
    if (path === '/llms.txt') return text('Shop [Closed](/closed/0)');
    if (path === '/a.js') return { type: 'text/javascript', headers: { 'cache-control': 'max-age=60' } };
    return path.startsWith('/closed')
      ? { status: 403 }
      : `<script src="/a.js"></script>${links('/a', ...range(20).map((index) => `/closed/${index}`))}`;
  });
  const { findings, evidence } = await audit(site.url, { sitemaps: ['/maps/now.xml', '/maps/bad.xml'] });
  expect([...new Set(findings.map(({ check }) => check))].filter((check) => HOST.test(check)).sort()).toEqual([
    ...[
      'ai-search/llms-txt-faulty',
      'ai-search/search-bot-blocked',
      'ai-search/training-bot-blocked',
      'ai-search/user-bot-blocked',
      'performance/short-cache',
    ],
    ...['resources/favicon', 'response/catch-all-200', 'response/crawler-refused'],
    ...['robots/group-override', 'robots/ignored-rule', 'robots/not-text', 'robots/syntax'],
    ...['security/frameable', 'security/no-csp', 'security/no-nosniff'],
    ...[
      'sitemaps/extension-invalid',
      'sitemaps/lastmod-generated',
      'sitemaps/lastmod-invalid',
      'sitemaps/not-in-robots',
      'sitemaps/out-of-scope',
      'sitemaps/page-unlisted',
    ],
  ]);
  expect(evidence('robots/syntax', '/robots.txt')).toBe('Disallow: /early (line 1)\nDisallow: no-slash (line 6)');
});

test('a robots.txt that is absent, or too large', async () => {
  expect((await auditOf({}, /^robots/)).fired).toEqual({ 'robots/missing': ['/robots.txt'] });
  expect((await auditOf({ '/robots.txt': text('#'.repeat(512_001)) }, /^robots/)).fired).toEqual({
    'robots/too-large': ['/robots.txt'],
  });
});

test('steps down from HTTPS, and HSTS', async () => {
  const down =
    (path: string) =>
    ({ headers }: { headers: Record<string, unknown> }) =>
      `http://${headers[':authority']}${path}`;
  const run = async (hsts: string) => {
    const headers = { 'strict-transport-security': hsts };
    const site = await serveSecurely(
      {
        '/': (hit) => ({ headers, body: links('/away', '/stay', '/named', down('/plain')(hit)) }),
        '/away': (hit) => redirect(down('/')(hit)),
        '/stay': redirect('/'),
        '/named': (hit) => ({ headers, body: tag.canonical(down('/named')(hit)) }),
      },
      'self-signed',
    );
    const file = scratch();
    await spawnCli([
      'audit',
      site.url.replace('127.0.0.1', 'shop.localhost'),
      '--out',
      file,
      '--no-limit',
      '--trust-certificate',
      '--exclude',
      '^http:',
    ]).done;
    return read(file);
  };
  const { flagged } = await run('max-age=0');
  expect(['redirects/to-http', 'canonical/to-http', 'security/http-link', 'security/no-hsts'].map(flagged)).toEqual([
    ['/away'],
    ['/named'],
    ['/'],
    ['/'],
  ]);
  expect((await run('max-age=600')).outcome('security/no-hsts')).toEqual({ kind: 'ran', affected: 0 });
});

test('a certificate is due when few days and little of its life remain', async () => {
  const check = catalogue().find(({ id }) => id === 'security/certificate-expiring') as SiteCheck;
  const judge = async (from: string, to: string) =>
    (
      await check.inspect({
        state: { certificateDates: { from, to } },
        startedAt: '2027-03-25',
        siteUrl: 'https://a.test/',
        limits: { minCertificateDays: 14 },
      } as never)
    ).length;
  expect([
    await judge('2027-01-01', '2027-04-01'),
    await judge('2027-03-23', '2027-03-29'),
    await judge('2027-01-01', '2027-06-01'),
  ]).toEqual([1, 0, 0]);
});

test('forms that are sent unencrypted', () => {
  const check = catalogue().find(({ id }) => id === 'security/insecure-form');
  const judge = (url: string, html: string) =>
    check && 'find' in check
      ? check.find({ ...readPage(url, html, {}).facts, url } as never, undefined as never).length
      : -1;
  const password = '<form><input type=password></form>';
  expect([
    judge('https://a.test/', '<form action="http://a.test/">'),
    judge('http://a.test/', password),
    judge('https://a.test/', password),
  ]).toEqual([1, 1, 0]);
});

test('every check is named in some test', () => {
  const files = [
    'checks/core-cases.ts',
    'checks/further-cases.ts',
    'checks/site-checks.test.ts',
    'checks/further-site-checks.test.ts',
    'fetch/messy-servers.test.ts',
    'render/chrome.test.ts',
    'render/page-requests.test.ts',
    'crawl/traps.test.ts',
    'jobs/staging.test.ts',
    'jobs/traffic.test.ts',
  ];
  const source = files.map((file) => readFileSync(`tests/${file}`, 'utf8')).join();
  expect(
    catalogue()
      .map(({ id }) => id)
      .filter((id) => !source.includes(id) && !id.startsWith('accessibility/')),
  ).toEqual([]);
});

// After changing a check, write the page again with `npx vitest run further-site --update`.
test('docs/checks.md is the catalogue', async () => {
  const cell = (words: string) => words.replace(/[|<*]/g, '\\$&');
  const checks = catalogue();
  const sections = [...new Set(checks.map(({ id }) => id.split('/')[0]))].sort().map((category) => {
    const rows = checks
      .filter(({ id }) => id.startsWith(`${category}/`))
      .map(
        ({ id, severity, title, why, fix }) =>
          `| \`${id}\` | ${severity} | ${[title, why, fix].map(cell).join(' | ')} |`,
      );
    return [
      `## ${category}`,
      '',
      '| Check | Severity | Finding | Why it matters | Fix |',
      '| --- | --- | --- | --- | --- |',
      ...rows,
    ].join('\n');
  });
  const thresholds = Object.entries(THRESHOLDS).map(
    ([name, { value, unit, label, check }]) =>
      `| \`${name}\` | ${`${value} ${unit}`.trim()} | ${label} | \`${check}\` |`,
  );
  const page = [
    '# Checks',
    `Generated from the catalogue's ${checks.length} checks. Checks on a page's content judge indexable pages only. A check that lacks its data shows as not run, never as passed. [Tasks and rules](tasks.md) says how to change severities and thresholds.`,
    ...sections,
    ['## Thresholds', '', '| Name | Default | Is | Check |', '| --- | --- | --- | --- |', ...thresholds].join('\n'),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/checks.md');
});
