import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { audit, begin, read } from '../support/audit.ts';
import { getGaps, getPeakOpenCount, getPeakRate } from '../support/request-timing.ts';
import { type Hit, links, range, serve, slowly, text, tree, until } from '../support/site.ts';

const isPage = ({ path }: Hit) => !/\.(txt|xml|png|ico)$/.test(path);

describe('as the server sees it', () => {
  test('the rate holds in every second, with no burst after a stall, and resources do not count', async () => {
    const pages = tree(40);
    const site = await serve((hit) => {
      if (hit.path.endsWith('.png')) return { type: 'image/png' };
      const page = pages(hit);
      const images = range(5).map((index) => `<img src="${hit.path}-${index}.png">`);
      return page && { body: page.body + images.join(''), delayMs: hit.path === '/p/1' ? 1_200 : 0 };
    });
    expect((await audit(site.url, { rate: 10, threads: 8 })).fetched).toHaveLength(40);
    expect(getPeakRate(site.hits.filter(isPage))).toBeLessThanOrEqual(10);
    expect(getPeakRate(site.hits)).toBeGreaterThan(10);
  });

  test('resources of the site have a ceiling of 10 times the rate', async () => {
    const site = await serve(({ path }) => {
      if (path.startsWith('/thumb.php')) return { type: 'image/png' };
      return path === '/'
        ? range(150)
            .map((id) => `<img src="/thumb.php?id=${id}">`)
            .join('')
        : undefined;
    });
    await audit(site.url, { rate: 5 });
    const thumbnails = site.hits.filter(({ path }) => path.startsWith('/thumb.php'));
    expect(thumbnails).toHaveLength(150);
    expect(getPeakRate(thumbnails)).toBeLessThanOrEqual(50);
  });

  test('threads are the ceiling on open requests, and an external host gets two', async () => {
    const other = await serve(() => ({ delayMs: 30 }));
    const pages = tree(60, 20);
    const site = await serve((hit) =>
      slowly(pages(hit) && { body: pages(hit)?.body + links(other.url + hit.path) }, 30),
    );
    await audit(site.url, { threads: 7, governor: false });
    expect([getPeakOpenCount(site.hits), getPeakOpenCount(other.hits)]).toEqual([7, 2]);
  });

  test('Crawl-delay spaces requests and is explained, unless it is overridden or meant for another bot', async () => {
    const robots = (agent: string) => ({
      '/robots.txt': text(`User-agent: ${agent}\nCrawl-delay: 0.4`),
      '/': links('/a', '/b'),
    });
    const site = await serve(robots('*'));
    const { run } = await begin(site.url);
    expect(run.progress().waiting).toContain('Crawl-delay');
    await run.done;
    expect(Math.min(...getGaps(site.hits))).toBeGreaterThan(350);

    for (const [agent, obeyCrawlDelay] of [
      ['*', false],
      ['Bingbot', true],
    ] as const) {
      const free = await begin((await serve(robots(agent))).url, { obeyCrawlDelay });
      expect(free.run.progress().waiting).toBeNull();
      await free.run.done;
    }
  });

  test('Retry-After holds the whole site, and a long one pauses', async () => {
    const pages = tree(12, 11);
    const site = await serve((hit) =>
      hit.path === '/p/3' && hit.count === 1 ? { status: 429, headers: { 'retry-after': '2' } } : pages(hit),
    );
    const { file, run } = await begin(site.url, { threads: 1 });
    await until(() => run.progress().waiting?.includes('Retry-After'));
    await run.done;
    expect(getGaps(site.hits)[site.paths().indexOf('/p/3')]).toBeGreaterThan(1_990);
    expect((await read(file)).flagged('response/')).toEqual([]);

    const stern = await serve((hit) =>
      hit.path === '/p/3' ? { status: 429, headers: { 'retry-after': '3600' } } : pages(hit),
    );
    expect((await audit(stern.url, { threads: 1 })).ending).toMatchObject({
      kind: 'safeguard',
      message: expect.stringContaining('60 minutes'),
    });
    expect(stern.paths().at(-1)).toBe('/p/3');
  });

  test('after a pause nothing leaves, and the crawl resumes with new pacing', async () => {
    const pages = tree(80, 10);
    const site = await serve((hit) => slowly(pages(hit), 20));
    const { file, run } = await begin(site.url, { threads: 1 });
    await until(() => site.hits.length >= 15);
    run.pause();
    const sent = site.hits.length + 1;
    expect(await run.done).toEqual({ kind: 'paused' });
    await sleep(300);
    expect(site.hits.length).toBeLessThanOrEqual(sent);
    const paused = await read(file);
    expect(paused.flagged('response/')).toEqual([]);
    expect(paused.flagged('social/og-missing')).toHaveLength(paused.fetched.length);
    expect(getPeakOpenCount(site.hits)).toBe(1);

    const resumed = await resumeAudit({ file, pacing: { threads: 2 } });
    await until(() => getPeakOpenCount(site.hits) === 2);
    resumed.adjust({ threads: 4 });
    await resumed.done;
    expect(getPeakOpenCount(site.hits)).toBe(4);
    expect((await read(file)).fetched).toHaveLength(80);
  });

  test.each([503, 500])('a server of fixed capacity that answers %i ends with no false finding', async (status) => {
    const pages = tree(200, 30);
    let busy = 0;
    let refused = 0;
    const site = await serve((hit) => {
      if (busy >= 3) {
        refused++;
        return { status };
      }
      busy++;
      setTimeout(() => busy--, 10);
      return slowly(pages(hit), 11);
    });
    const result = await audit(site.url, { threads: 16 });
    expect(result.ending.kind).toBe('finished');
    expect(result.urls.filter((row) => row.status === 200)).toHaveLength(200);
    expect([
      ...result.flagged('response/'),
      ...result.flagged('links/broken'),
      ...result.flagged('sitemaps/unreachable'),
    ]).toEqual([]);
    expect(refused).toBeGreaterThan(0);
    expect(refused).toBeLessThan(100);
  });

  test('pages that were slow only because they queued are not called slow', async () => {
    const pages = tree(9, 8);
    let freeAt = 0;
    const site = await serve((hit) => {
      freeAt = Math.max(freeAt, hit.at) + (hit.path.startsWith('/p/') ? 200 : 0);
      return pages(hit) && { ...pages(hit), delayMs: freeAt - hit.at };
    });
    const result = await audit(site.url, { threads: 8 });
    expect(site.paths(/^\/p\//).length).toBeGreaterThan(8);
    expect(result.outcome('performance/slow-response')).toEqual({ kind: 'ran', affected: 0 });
  });
});
