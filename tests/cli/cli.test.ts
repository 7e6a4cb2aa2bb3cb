import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openAudit } from '../../src-main/store/audit-file.ts';
import { writeNotes } from '../../src-main/store/notes.ts';
import { audit, cli, read, scratch } from '../support/audit.ts';
import { links, serve, text, tree } from '../support/site.ts';

function saved(content: string | Buffer, extension?: string): string {
  const path = scratch(extension);
  writeFileSync(path, content);
  return path;
}

test('the demo finds its planted faults, and --fail-on sees them', async () => {
  const file = scratch();
  const { code, stdout } = await cli('demo', '--out', file, '--fail-on', 'critical');
  expect(code).toBe(4);
  expect(stdout).toMatch(/critical +1 +response\/internal-5xx[\s\S]*Coverage[\s\S]*The site got \d+ requests/);
  const result = await read(file);
  expect(result.fetched.length).toBeGreaterThan(300);
  expect(result.flagged('sitemaps/orphan')).toEqual(['/winter-sale']);
  expect(result.flagged('images/broken')).toHaveLength(10);
});

test('audit names itself to the site, and replaces a file only with --force', async () => {
  const site = await serve({ '/': links('/gone') });
  const file = saved('precious');
  expect(await cli('audit', site.url, '--out', file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });
  expect([readFileSync(file, 'utf8'), site.hits]).toEqual(['precious', []]);
  expect(
    (await cli('audit', site.url, '--out', file, '--force', '--fail-on', 'critical', '--skip', 'titles')).code,
  ).toBe(0);
  expect(site.hits[0]?.headers['user-agent']).toMatch(/Sitewalk\/\d/);
  expect((await read(file)).outcome('titles/missing')?.kind).toBe('skipped');
  expect((await cli('why', file, '/gone')).stdout).toContain('was crawled (404)');
});

test('audit --list reads a file, and the safeguard exits with 3', async () => {
  const pages = tree(60, 59);
  const site = await serve((hit) => (hit.path.startsWith('/p/') ? { status: 429 } : pages(hit)));
  const file = scratch();
  expect((await cli('audit', '--list', saved(`URL;Note\n${site.url};home`, 'csv'), '--out', file)).code).toBe(0);
  expect((await read(file)).fetched).toEqual(['/']);
  expect(await cli('audit', site.url, '--no-limit', '--no-governor')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('sitewalk resume'),
  });
});

describe('a job that cannot be done gets one sentence', () => {
  const failure = async (cause: string, ...args: string[]) => {
    const { code, stdout, stderr } = await cli(...args);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^[^\n]+\.\n$/);
    expect(stderr).toContain(cause);
  };

  test('a bad address, pattern or output', async () => {
    await failure('not a web address', 'audit', 'not a url');
    await failure('not a web address', 'audit', 'ftp://127.0.0.1/');
    await failure('not a valid regular expression', 'audit', '127.0.0.1:1', '--exclude', '(');
    await failure('no such file or folder', 'audit', '127.0.0.1:1', '--out', `${scratch()}/a.sitewalk`);
  });

  test('an unreachable host, which leaves no file and spares an old one', async () => {
    const site = await serve({});
    site.close();
    const [fresh, old] = [scratch(), saved('precious')];
    await failure('the connection was refused', 'audit', site.url, '--out', fresh);
    await failure('the connection was refused', 'audit', site.url, '--out', old, '--force');
    expect([existsSync(fresh), readFileSync(old, 'utf8')]).toEqual([false, 'precious']);
  });

  test('a site that robots.txt closes', async () => {
    await failure('--ignore-robots', 'audit', (await serve({ '/robots.txt': text('User-agent: *\nDisallow: /') })).url);
  });

  test('a file that is no audit, is cut short, or is from a newer version', async () => {
    const { file } = await audit((await serve({ '/': 'Home' })).url);
    const exporting = (path: string) => ['export', path, 'urls', '--out', scratch('csv')];
    await failure('not a Sitewalk audit', ...exporting(saved('a,b\n1,2', 'csv')));
    await failure('not a Sitewalk audit', 'resume', saved(''));
    await failure('no such file', ...exporting(scratch()));
    await failure('damaged', ...exporting(saved(readFileSync(file).subarray(0, 20_000))));
    const { db } = await openAudit(file, 'READ_WRITE');
    await db.transaction(() => writeNotes(db, { format: 999 }));
    db.close();
    await failure('newer Sitewalk', ...exporting(file));
  });
});

test.each([
  [['audit']],
  [['audit', 'x.test', '--threads', '0']],
  [['audit', 'x.test', '--rate', 'fast']],
  [['export', 'a', 'nothing', '--out', 'a.csv']],
  [['frobnicate']],
])('%j is wrong usage', async (args) => {
  expect((await cli(...args)).code).toBe(2);
});

test('robots prints a verdict and its rule, from a file or a site', async () => {
  const rules = 'User-agent: Bot\nDisallow: /a';
  const site = await serve({ '/robots.txt': text(rules) });
  for (const source of [saved(rules, 'txt'), site.url]) {
    const { stdout } = await cli('robots', source, `${site.url}a`, '/b', '--agent', 'bot');
    expect(stdout).toBe(`blocked\t${site.url}a\tDisallow: /a (line 2)\nallowed\t/b\tno rule matches\n`);
  }
});

test('checks --json lists each check once, with all its words', async () => {
  const checks: Record<string, string>[] = JSON.parse((await cli('checks', '--json')).stdout);
  expect(new Set(checks.map(({ id }) => id)).size).toBe(checks.length);
  for (const check of checks)
    expect(Object.keys(check).filter((key) => check[key])).toEqual(['id', 'severity', 'title', 'why', 'fix']);
});
