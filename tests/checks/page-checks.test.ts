import { beforeAll, expect, test } from 'vitest';
import { type Audit, audit } from '../support/audit.ts';
import { links, type Routes, redirect, script, serve, text } from '../support/site.ts';
import { noindex } from './cases.ts';
import { CORE_CASES } from './core-cases.ts';
import { FURTHER_CASES } from './further-cases.ts';
import { cleanPage, tag } from './pages.ts';

const CASES = { ...CORE_CASES, ...FURTHER_CASES };

const pathsOf = (check: string, side: 'fires' | 'silent') =>
  (CASES[check]?.[side] ?? []).map((_, index) => `/${side}/${check}/${index}`);
let result: Audit;

beforeAll(async () => {
  const png = (bytes: number) => ({ type: 'image/png', body: Buffer.alloc(bytes) });
  const routes: Routes = {
    '/robots.txt': text('User-agent: *\nDisallow: /private/'),
    '/clean': cleanPage('/clean'),
    '/noindex': cleanPage('/noindex', noindex),
    '/wall': { status: 503, body: '<title>Just a moment...</title>' },
    '/moved': redirect('/ok'),
    '/moved-to-gone': redirect('/gone'),
    '/loop-a': redirect('/loop-b'),
    '/loop-b': redirect('/loop-a'),
    '/file.pdf': { type: 'application/pdf' },
    '/a.png': png(10),
    '/w_40,q_70/a.png': png(10),
    '/big.png': png(310_000),
    '/a.js': script('1'),
    '/small.png': { type: 'image/png', body: Buffer.from('89504e470d0a1a0a0000000d494844520000006400000190', 'hex') },
    '/moved.png': redirect('/a.png'),
    '/huge.js': { ...script(';'.repeat(2_050_000)), gzip: true },
    '/a.css': { type: 'text/css' },
    '/copy': cleanPage('/copy', { canonical: tag.canonical('/ok') }),
    '/big.js': script(';'.repeat(100_000)),
    '/fonts.css': { type: 'text/css', body: '@font-face{src:url(gone.woff2)}' },
  };
  const paths = ['/clean'];
  for (const [check, sides] of Object.entries(CASES)) {
    for (const side of ['fires', 'silent'] as const) {
      for (const [index, path] of pathsOf(check, side).entries()) routes[path] = cleanPage(path, sides[side][index]);
      paths.push(...pathsOf(check, side));
    }
  }
  routes['/'] = links(...paths);
  routes['/ok'] = cleanPage('/ok', { extra: `<b id="here"></b><b id="café"></b><a name="old"></a>${links('/clean')}` });
  result = await audit((await serve(routes)).url, { checkExternal: false });
});

test.each(Object.keys(CASES))('%s fires with evidence, and is silent on near misses', (check) => {
  const own = result.findings.filter((row) => row.check === check && row.url.includes(`/${check}/`));
  expect(own.map(({ url }) => url)).toEqual(pathsOf(check, 'fires'));
  for (const { evidence } of own) expect(evidence).toMatch(/\S/);
  expect(pathsOf(check, 'silent').filter((path) => !result.row(path)?.status)).toEqual([]);
});

test('a clean page has no finding, and no check crashes', () => {
  expect(result.findings.filter(({ url }) => url === '/clean')).toEqual([]);
  expect(result.overview.checks.filter(({ outcome }) => outcome.kind === 'crashed')).toEqual([]);
});

test('a bot wall is judged by no other check', () => {
  expect(result.findings.filter(({ url }) => url === '/wall').map(({ check }) => check)).toEqual(['response/bot-wall']);
});

test('checks that lack their data are reported as not run', () => {
  expect(result.outcome('rendering/title-changed')).toEqual({ kind: 'skipped', reason: 'pages were not rendered' });
  expect(result.outcome('links/broken-external')).toEqual({
    kind: 'skipped',
    reason: 'external links were not checked',
  });
  expect(result.outcome('sitemaps/orphan')).toEqual({ kind: 'skipped', reason: 'no sitemap was read' });
});

test('an app shell brings the offer to use Chrome', () => {
  expect(result.overview.advice?.remedy).toEqual({ kind: 'use-chrome' });
});
