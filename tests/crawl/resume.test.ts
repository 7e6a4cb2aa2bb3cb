import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type Audit, audit, cli, read, scratch, spawnCli } from '../support/audit.ts';
import { links, range, redirect, serve, slowly, text, tree, until, urlset, words, xml } from '../support/site.ts';

const PAGES = 700;
const pages = tree(PAGES, 4);

const serveMixed = () =>
  serve((hit) => {
    const { path } = hit;
    const id = Number(/\d+/.exec(path)?.[0] ?? 0);
    if (path === '/robots.txt') return text('User-agent: *\nDisallow: /private');
    if (path === '/sitemap.xml') return xml(urlset('/orphan', ...range(50, 600).map((number) => `/p/${number}`)));
    if (path === '/orphan') return 'Alone';
    if (path.startsWith('/old/')) return redirect(`/p/${(id * 13) % PAGES || 1}`);
    if (path.startsWith('/img/')) return { type: 'image/png' };
    if (path === '/error') return { status: 500 };
    const extras = `${links(`/old/${id % 40}`, `/gone/${id % 5}`, `/private/${id % 3}`, '/error')}<img src="/img/${id % 30}">${words(path, 60)}`;
    return slowly(pages(hit) && { body: pages(hit)?.body + extras }, 15);
  });

const essence = ({ urls, links, findings }: Audit) => ({
  urls: urls.map((row) => ({ ...row, ttfb_ms: 0 })),
  links,
  findings,
});

test('three kills in one crawl lose at most 2 s each, and it ends as an undisturbed one does', async () => {
  const site = await serveMixed();
  const undisturbed = await audit(site.url, { threads: 16 });
  site.hits.length = 0;

  const file = scratch();
  for (const round of range(3)) {
    const { child, done } = spawnCli(
      round === 0 ? ['audit', site.url, '--out', file, '--rate', '60'] : ['resume', file],
    );
    await until(() => site.hits.length >= 250 * (round + 1));
    child.kill('SIGKILL');
    const killedAt = performance.now();
    await done;
    if (round === 1) continue;
    const killed = await read(file);
    expect(killed.ending.kind).toBe('interrupted');
    const due = site.hits
      .filter(({ at, path }) => at < killedAt - 2_000 && path.startsWith('/p/'))
      .map(({ path }) => path);
    expect(killed.fetched).toEqual(expect.arrayContaining(due));
  }
  expect((await cli('resume', file, '--no-limit')).code).toBe(0);
  expect(essence(await read(file))).toEqual(essence(undisturbed));
  expect(existsSync(`${file}.wal`)).toBe(false);
});

test('a full disk ends the run with one sentence, and the audit resumes once there is room', async () => {
  const site = await serveMixed();
  const file = scratch();
  const full = await spawnCli(['audit', site.url, '--out', file, '--no-limit'], {
    shell: 'trap "" XFSZ; ulimit -f 1000',
  }).done;
  expect(full).toMatchObject({ code: 1, stderr: expect.stringMatching(/Cannot write .*: the disk is full\.\n$/) });
  expect((await cli('resume', file)).code).toBe(0);
  expect(essence(await read(file))).toEqual(essence(await audit(site.url, { threads: 16 })));
});

test('a computer that sleeps in mid-request has no timeouts to report, and Ctrl+C leaves a resumable audit', async () => {
  const site = await serveMixed();
  const file = scratch();
  const { child, done } = spawnCli(['audit', site.url, '--out', file, '--rate', '50', '--ttfb-limit', '1']);
  await until(() => site.hits.length > 60);
  child.kill('SIGSTOP');
  await new Promise((resolve) => setTimeout(resolve, 1_500));
  child.kill('SIGCONT');
  await until(() => site.hits.length > 200);
  expect((await cli('export', file, 'urls', '--out', scratch('csv'))).stderr).toContain(
    'another Sitewalk process has it open',
  );
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  expect((await cli('resume', file, '--threads', '16', '--no-limit')).code).toBe(0);
  const result = await read(file);
  expect(result.flagged('response/timeout')).toEqual([]);
  expect(result.fetched.filter((url) => url.startsWith('/p/'))).toHaveLength(PAGES - 1);
});
