import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPairs } from '../../src-main/import/url-pairs.ts';
import { straighten } from '../../src-main/jobs/redirect-chains.ts';
import { writeRules } from '../../src-main/jobs/redirect-rules.ts';
import type { MigrationRow, ProposedRedirect } from '../../src-shared/jobs.ts';
import { audit, cli, scratch } from '../support/audit.ts';
import { startNginx } from '../support/nginx.ts';
import { links, redirect, serve, text, words } from '../support/site.ts';
import { movedSite } from './moved-site.ts';

function fileOf(content: string, extension = 'csv'): string {
  const path = scratch(extension);
  writeFileSync(path, content);
  return path;
}

async function tested(list: string, ...flags: string[]) {
  const [file, table] = [scratch(), scratch('json')];
  const run = await cli('test-migration', list, '--no-limit', '--strict', '--out', file, ...flags);
  expect((await cli('export', file, 'migration', '--out', table)).stderr).toBe('');
  return { ...run, rows: JSON.parse(readFileSync(table, 'utf8')) as MigrationRow[] };
}

async function proposed(older: string, newer: string, ...flags: string[]): Promise<ProposedRedirect[]> {
  const out = scratch('json');
  expect((await cli('map-redirects', older, newer, '--out', out, ...flags)).stderr).toBe('');
  return JSON.parse(readFileSync(out, 'utf8'));
}

test('a migration test gives each old URL its hops, its end and a verdict', async () => {
  const now = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /closed'),
    '/': 'home',
    '/a': 'a',
    '/caf%c3%a9': 'café',
    '/hidden': '<meta name="robots" content="noindex">',
    '/via': redirect('/a'),
  });
  const to = (path: string, status?: number) => redirect(now.origin + path, status);
  const cases = {
    '/ok': [to('/a'), `${now.origin}/a`, 'ok'],
    '/by-path': [to('/caf%c3%a9'), '/café', 'ok'],
    '/unsaid': [to('/a'), '', 'ok'],
    '/wrong': [to('/a'), '/b', 'wrong-target'],
    '/stays': ['still here', '/a', 'not-redirected'],
    '/dead': [to('/nothing'), '/nothing', 'broken'],
    '/forgotten': [undefined, '/a', 'broken'],
    '/round': [redirect('/round'), '', 'loop'],
    '/lazy': [to('/'), '', 'to-home'],
    '/noindex': [to('/hidden'), '', 'non-indexable'],
    '/to-closed': [to('/closed'), '', 'non-indexable'],
    '/for-now': [to('/a', 302), '/a', 'temporary'],
    '/long': [to('/via'), '/a', 'chain'],
    '/secret': [to('/a'), '/a', 'blocked'],
  } as const;
  const entries = Object.entries(cases);
  const old = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /secret'),
    ...Object.fromEntries(entries.map(([path, [answer]]) => [path, answer])),
  });
  const list = fileOf(
    ['Old URL;New URL', ...entries.map(([path, [, target]]) => `${old.origin}${path};${target}`)].join('\r\n'),
  );
  const { code, stdout, rows } = await tested(list);
  expect(Object.fromEntries(rows.map(({ url, verdict }) => [url.replace(old.origin, ''), verdict]))).toEqual(
    Object.fromEntries(entries.map(([path, [, , verdict]]) => [path, verdict])),
  );
  expect(rows.find(({ verdict }) => verdict === 'chain')).toMatchObject({
    hops: 2,
    final_url: `${now.origin}/a`,
    status: 200,
    indexability: 'indexable',
    matches: true,
  });
  expect([code, stdout]).toEqual([4, expect.stringMatching(/3 +ok/)]);

  const alone = await tested(fileOf('/unsaid', 'txt'), '--on', new URL(old.origin).host, '--no-external');
  expect(alone.rows).toMatchObject([{ verdict: 'not-checked', matches: null }]);
  expect((await cli('test-migration', fileOf('/unsaid'))).stderr).toContain('--on');
});

test('2,000 moved pages get their redirects, and real nginx serves them', async () => {
  const { before, after, truth } = movedSite(2_000, 1);
  const [old, now] = [await serve(before), await serve(after)];
  const files = [(await audit(old.url, { threads: 16 })).file, (await audit(now.url, { threads: 16 })).file] as const;
  const rows = (await proposed(...files)).filter(({ from }) => from !== old.url);
  const isRight = ({ from, to }: ProposedRedirect) =>
    (to?.replace(now.origin, '') ?? null) === truth.get(from.replace(old.origin, ''));
  expect(rows).toHaveLength(2_000);
  expect(rows.filter((row) => row.to !== null && (row.confidence !== 'high' || !isRight(row)))).toEqual([]);
  expect(rows.filter(isRight).length).toBeGreaterThanOrEqual(1_960);

  const [map, rules] = [scratch('csv'), scratch('conf')];
  await cli('map-redirects', ...files, '--out', map);
  expect((await cli('map-redirects', ...files, '--out', map)).stderr).toContain('--force');
  expect((await cli('write-redirects', map, '--for', 'nginx', '--out', rules)).stdout).toContain('got no rule');
  const nginx = await startNginx(`include ${rules}; location / { return 404; }`);
  const result = await tested(map, '--on', nginx, '--threads', '16');
  expect(result.rows.filter(({ expected, verdict }) => expected !== null && verdict !== 'ok')).toEqual([]);
  expect(result.rows.filter(({ matches }) => matches)).toHaveLength(rows.filter(({ to }) => to).length + 1);
});

test('a map keeps what stays, carries old redirects and files along, and is unsure of look-alikes', async () => {
  const page = (title: string, seed: string) => `<title>${title}</title>${words(seed)}`;
  const pdf = { type: 'application/pdf', body: '%PDF-1.4 prices' };
  const old = await serve({
    '/': links('/stays', '/moves', '/older', '/moves?print=1', '/prices.pdf', '/red', '/blue'),
    '/stays': page('Stays', 'stays'),
    '/moves': page('Moves', 'moves'),
    '/moves?print=1': `<link rel="canonical" href="/moves">${page('Moves', 'moves')}`,
    '/older': redirect('/moves'),
    '/prices.pdf': pdf,
    '/red': page('Boot in red', 'boot'),
    '/blue': page('Boot in blue', 'boot'),
  });
  const now = await serve({
    '/': links('/stays', '/moved', '/files/prices.pdf', '/p/1', '/p/2'),
    '/stays': page('Stays', 'stays'),
    '/moved': page('Moves', 'moves'),
    '/files/prices.pdf': pdf,
    '/p/1': page('Boot in blue', 'boot'),
    '/p/2': page('Boot in green', 'boot'),
  });
  const rows = await proposed((await audit(old.url)).file, (await audit(now.url)).file, '--live-site', old.origin);
  const path = (url: string | null) => url?.replace(old.origin, '') ?? null;
  const map = Object.fromEntries(rows.map(({ from, to }) => [path(from), path(to)]));
  expect(map).toMatchObject({
    '/moves': '/moved',
    '/older': '/moved',
    '/moves?print=1': '/moved',
    '/prices.pdf': '/files/prices.pdf',
    '/red': null,
  });
  expect(Object.keys(map).sort()).toEqual(['/blue', '/moves', '/moves?print=1', '/older', '/prices.pdf', '/red']);
  expect([null, '/p/1']).toContain(map['/blue']);
});

test('awkward addresses work in real nginx, and none becomes configuration', async () => {
  const pairs = [
    ['/About', '/about'],
    ['/a', '/a/'],
    ['/list', '/list?page=1'],
    ['/index.php?id=1&x=(y)', '/one'],
    ['/café au lait', '/é'],
    ['/caf%E9', '/latin'],
    ['/x";return 200;#', '/$host'],
    ['/p$;{q}', '/end#part'],
    ['/a%2Fb//c', '/slashes'],
    ['/first', '/second'],
    ['/second', '/third'],
  ].map(([from = '', to = '']) => ({ from, to }));
  const rules = fileOf(writeRules(pairs, 'nginx').text, 'conf');
  const origin = await startNginx(`include ${rules}; location / { return 204; }`);
  const answer = async (path: string) => {
    const { status, headers } = await fetch(origin + path, { redirect: 'manual' });
    return headers.get('location')?.replace(origin, '') ?? status;
  };
  expect(await Promise.all(pairs.map(({ from }) => answer(from)))).toEqual([
    '/about',
    '/a/',
    '/list?page=1',
    '/one',
    '/%C3%A9',
    '/latin',
    '/%24host',
    '/end#part',
    '/slashes',
    '/third',
    '/third',
  ]);
  expect(await Promise.all(['/about', '/a/', '/list?page=1', '/index.php', '/index.php?id=12'].map(answer))).toEqual(
    Array(5).fill(204),
  );
  expect(await answer('/p$;{q}?utm_source=x')).toBe('/end#part');
  expect(await answer('/first?utm_source=x')).toBe('/third?utm_source=x');

  expect(writeRules(pairs.slice(3, 5), 'apache').text.split('\n').slice(2, 5)).toEqual([
    String.raw`RewriteCond %{QUERY_STRING} "^id=1&x=\(y\)$"`,
    String.raw`RewriteRule "^/?index\.php$" "/one" [R=301,L,NE,QSD]`,
    String.raw`RewriteRule "^/?caf\xC3\xA9\x20au\x20lait$" "/\%C3\%A9" [R=301,L,NE]`,
  ]);
  const netlify = writeRules(pairs.slice(0, 4), 'netlify');
  expect(netlify.text.split('\n').slice(1, -1)).toEqual(['/index.php id=1 x=(y) /one 301!', '/About /about 301!']);
  expect(netlify.remarks.join()).toContain('2, such as /a.');
});

test('straightened redirects end where the map does, in one step, or the circle is named', async () => {
  const path = fc.integer({ min: 0, max: 12 }).map((at) => `/${at}`);
  await fc.assert(
    fc.property(fc.dictionary(path, path), (map) => {
      const endOf = (from: string, left = 20): string | null =>
        left === 0 ? null : !map[from] || map[from] === from ? from : endOf(map[from], left - 1);
      const run = () => straighten(Object.entries(map).map(([from, to]) => ({ from, to })));
      if (Object.keys(map).some((from) => endOf(from) === null)) expect(run).toThrow(/circle: \/\d+ → /);
      else
        expect(run()).toEqual(
          Object.keys(map).flatMap((from) => (endOf(from) === from ? [] : { from, to: endOf(from) })),
        );
    }),
    { seed: 9 },
  );
});

test.each([
  ['from,to\n/a,/b\n/c,\n'],
  ['/a,/b\n/c\n'],
  ['/a /b\n/c\n'],
  ['\ufeffRedirects for the launch\n\nNew URL;Note;Old URL\n/b;x;/a\n;;/c\n'],
  ['from\tto\tconfidence\tsuggestion\n/a\t/b\thigh\t/b\n/c\t\tlow\t/guess\n'],
])('a list of pairs is read as people save it: %j', async (content) => {
  expect(await readPairs(Buffer.from(content))).toEqual([
    { from: '/a', to: '/b' },
    { from: '/c', to: null },
  ]);
});

test.each([
  ['/a,/b\n/a,/c', 'Rows 1 and 2'],
  ['from,to\n/a,/b\n/c,shoes', 'Row 3 has the target “shoes”'],
  ['/a,/b,/c', 'several columns'],
])('a list that contradicts itself is refused: %j', async (content, cause) => {
  await expect(readPairs(Buffer.from(content))).rejects.toThrow(cause);
});
