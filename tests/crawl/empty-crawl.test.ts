import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { open } from '../support/app.ts';
import { audit, cli, read, scratch } from '../support/audit.ts';
import { links, type Routes, redirect, serve, urlset, xml } from '../support/site.ts';

const BLOG: Routes = { '/': links('/blog/a', '/about'), '/blog/a': 'A post', '/about': 'About' };
const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

describe.concurrent('an audit that reads no page has no score and names the cause', () => {
  test.for<[string, Routes, SettingsInput, RegExp, string?]>([
    ['404', {}, {}, /answered 404\. Check the address/],
    ['410', { '/': { status: 410 } }, {}, /answered 410/],
    ['403', { '/': { status: 403 } }, {}, /answered 403.*user agent/, 'give-credentials'],
    ['500', { '/': { status: 500 } }, {}, /answered 500.*again/],
    ['503', { '/': { status: 503 } }, {}, /answered 503.*again/],
    ['a redirect to a 404', { '/': redirect('/home') }, {}, /\/home answered 404/],
    ['a bot wall', { '/': CHALLENGE }, {}, /firewall.*allow/],
    ['a redirect loop', { '/': redirect('/a'), '/a': redirect('/') }, {}, /redirect loop/],
    ['a timeout', { '/': () => 'taken' }, { ttfbLimitSeconds: 0.3 }, /did not answer in time.*limit/],
    ['a PDF', { '/': { type: 'application/pdf', body: '%PDF-1.4' } }, {}, /not an HTML page \(application\/pdf\)/],
    ['an image', { '/': { type: 'image/png', body: 'PNG' } }, {}, /not an HTML page \(image\/png\)/],
    ['a mistyped section', BLOG, { section: '/blgo' }, /section \/blgo.*spelling/],
    [
      'a mistyped section beside a nofollow link',
      { '/': '<a href="/login" rel="nofollow">Log in</a>' },
      { section: '/blgo' },
      /section \/blgo.*spelling/,
    ],
    [
      'a section behind a nofollow link',
      { '/': '<a href="/blog/a" rel="nofollow">Blog</a>' },
      { section: '/blog' },
      /nofollow/,
    ],
    ['an include pattern with no match', BLOG, { include: ['/shop/'] }, /include pattern \/shop\//],
    ['an exclude pattern that matches all', BLOG, { exclude: ['/'] }, /exclude pattern \//],
    ['a section whose pages all fail', { ...BLOG, '/blog/a': undefined }, { section: '/blog' }, /answered 404/],
    ['sitemaps only, with none', BLOG, { source: 'sitemaps' }, /sitemap\.xml.*404/],
    ['sitemaps only, with no entry', { ...BLOG, '/sitemap.xml': xml(urlset()) }, { source: 'sitemaps' }, /no entries/],
    ['sitemaps only, all dead', { ...BLOG, '/sitemap.xml': xml(urlset('/x', '/y')) }, { source: 'sitemaps' }, /404/],
  ])('%s', async ([, routes, settings, message, remedy]) => {
    const { ending, overview } = await audit((await serve(routes)).url, settings);
    expect(ending).toMatchObject({ kind: 'blocked', message: expect.stringMatching(message) });
    expect('remedy' in ending ? ending.remedy?.kind : undefined).toBe(remedy);
    expect(overview.health).toBeNull();
    expect(overview.coverage.complete).toBe(false);
  });
});

test('a dead start URL below the home page offers the home page', async () => {
  const site = await serve(BLOG);
  const { ending } = await audit(`${site.origin}/blgo`);
  expect(ending).toMatchObject({ kind: 'blocked', remedy: { kind: 'audit-instead', url: site.url } });
});

test('a dead start URL beside a working sitemap gives a partial audit with a notice', async () => {
  const site = await serve({ '/a': 'A page', '/sitemap.xml': xml(urlset('/a')) });
  const { ending, overview, flagged } = await audit(site.url);
  expect(ending.kind).toBe('finished');
  expect(overview.coverage.complete).toBe(false);
  expect(overview.advice?.message).toMatch(/answered 404/);
  expect(flagged('sitemaps/orphan')).toEqual([]);
});

test('a section with no page of its own is scored once a page in it is read', async () => {
  const { ending, overview } = await audit((await serve(BLOG)).url, { section: '/blog' });
  expect(ending.kind).toBe('finished');
  expect(overview.health).toBeGreaterThan(0);
});

describe('lists', () => {
  test.for([
    [401, 'give-credentials'],
    [404, undefined],
  ] as const)('a list whose every URL answers %i has no score, and keeps its rows', async ([status, remedy]) => {
    const site = await serve(({ path }) => (path === '/robots.txt' ? undefined : { status }));
    const list = [`${site.origin}/a`, `${site.origin}/b`];
    const { ending, overview, row } = await audit('', { source: 'list', list });
    expect(ending).toMatchObject({ kind: 'blocked', message: expect.stringContaining(`answered ${status}`) });
    expect('remedy' in ending ? ending.remedy?.kind : undefined).toBe(remedy);
    expect(overview.health).toBeNull();
    expect(row('/b')?.status).toBe(status);
  });

  test('a list of working files and redirects to another site finishes, with a notice for a score', async () => {
    const other = await serve({ '/': 'Moved here' });
    const site = await serve({ '/a.pdf': { type: 'application/pdf', body: '%PDF' }, '/old': redirect(other.url) });
    const { ending, overview } = await audit('', { source: 'list', list: [`${site.url}a.pdf`, `${site.url}old`] });
    expect(ending.kind).toBe('finished');
    expect(overview.health).toBeNull();
    expect(overview.advice?.message).toMatch(/no health score/);
  });

  test.for([
    [404, 'finished'],
    [401, 'blocked'],
  ] as const)('a migration test whose URLs all answer %i ends as %s', async ([status, kind]) => {
    const site = await serve(({ path }) => (path === '/robots.txt' ? undefined : { status }));
    const { ending, overview } = await audit('', { source: 'list', list: [`${site.url}a`], expected: ['/b'] });
    expect([ending.kind, overview.health]).toEqual([kind, null]);
  });
});

test('the command exits with 1 and keeps the file, and neither the report nor a comparison shows a score', async () => {
  const [file, report] = [scratch(), scratch('html')];
  const { code, stdout, stderr } = await cli('audit', (await serve(BLOG)).url, '--section', '/blgo', '--out', file);
  expect([code, existsSync(file)]).toEqual([1, true]);
  expect(stderr).toMatch(/section \/blgo/);
  expect(stdout).not.toMatch(/health \d/);
  await cli('report', file, '--out', report);
  const html = await readFile(report, 'utf8');
  expect(html).toMatch(/there is no score.*section \/blgo/s);
  const { file: whole } = await audit((await read(file)).overview.siteUrl);
  expect((await cli('compare', whole, file)).stdout).toMatch(/Health \d+ → unknown/);
});

test('the command prints the findings of a list whose URLs all fail, and exits with 1', async () => {
  const [site, list] = [await serve({}), scratch('txt')];
  await writeFile(list, `${site.url}a\n${site.url}b\n`);
  const { code, stdout, stderr } = await cli('audit', '--list', list, '--out', scratch());
  expect(code).toBe(1);
  expect(stdout).toContain('Findings');
  expect(stderr).toContain('answered 404');
});

test('the project records the cause and no score', async () => {
  const app = await open();
  const { state, summary } = await app.ended(await app.audit((await serve({})).url));
  expect(state).toMatchObject({ kind: 'blocked', message: expect.stringContaining('404') });
  expect(summary).toMatchObject({ health: null, complete: false });
});
