import { describe, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { audit, begin, read } from '../support/audit.ts';
import { type Handler, links, range, redirect, serve, tree, until } from '../support/site.ts';

const pages = tree(400, 20);

/** Healthy for 150 requests, then failing until `recover` is called. */
async function failingSite(failure: Handler) {
  let isOver = false;
  const site = await serve((hit, response) =>
    site.hits.length > 150 && !isOver ? failure(hit, response) : pages(hit),
  );
  return { ...site, recover: () => (isOver = true) };
}

describe.concurrent('the safeguard', () => {
  const outages: [string, Handler][] = [
    ['503', () => ({ status: 503 })],
    ['403', () => ({ status: 403 })],
    ['a bot wall', () => ({ status: 403, headers: { 'cf-mitigated': 'challenge' } })],
    ['cut connections', (_, response) => (response.socket?.destroy() ? 'taken' : undefined)],
    ['silence', () => 'taken'],
  ];
  test.for(outages)('pauses within 100 requests of %s, and leaves no finding', async ([, failure], { expect }) => {
    const site = await failingSite(failure);
    const paused = await audit(site.url, { ttfbLimitSeconds: 2 });
    expect(paused.ending).toMatchObject({ kind: 'safeguard', message: expect.stringContaining('a page that worked') });
    expect(site.hits.length).toBeLessThan(250);
    expect([...paused.flagged('response/'), ...paused.flagged('links/')]).toEqual([]);

    site.recover();
    await (await resumeAudit({ file: paused.file })).done;
    expect((await read(paused.file)).urls.filter(({ status }) => status === 200)).toHaveLength(400);
  });

  test.for([403, 500, 503])('crawls to the end of a healthy site with a big %i section', async (status, { expect }) => {
    const broken = range(150).map((index) => `/broken/${index}`);
    const site = await serve(({ path }) =>
      path === '/' ? links('/a', ...broken, '/z') : path.startsWith('/broken') ? { status } : 'Fine',
    );
    const { file, run } = await begin(site.url);
    expect(await run.done).toEqual({ kind: 'finished' });
    expect((await read(file)).flagged('response/internal')).toEqual(broken.toSorted());
    expect(run.progress().safeguard).toMatchObject({ failurePercent: 0, recent: { [status]: 300 } });
  });

  test('a 429 always counts, though other pages work', async ({ expect }) => {
    const site = await serve((hit) => (hit.path.startsWith('/p/') ? { status: 429 } : pages(hit)));
    const { ending } = await audit(site.url, { governor: false });
    expect(ending).toMatchObject({ kind: 'safeguard', message: expect.stringContaining('set to 50%') });
  });

  test('a short blip is waited out', async ({ expect }) => {
    const site = await failingSite(() => ({ status: 502 }));
    const { file, run } = await begin(site.url, { governor: false });
    await until(() => run.progress().phase === 'second-look');
    site.recover();
    expect(await run.done).toEqual({ kind: 'finished' });
    expect((await read(file)).flagged('response/')).toEqual([]);
  });

  test('switched off, it lets the crawl run through an outage, whose failures are still no findings', async ({
    expect,
  }) => {
    const small = tree(20, 19);
    const site = await serve((hit) => (site.hits.length > 12 ? { status: 500 } : small(hit)));
    const result = await audit(site.url, { safeguardPercent: null });
    expect(result.ending.kind).toBe('finished');
    expect(result.urls.filter(({ error }) => error === 'unconfirmed').length).toBeGreaterThan(5);
    expect(result.flagged('response/')).toEqual([]);
    expect(result.coverage).toContain('the whole site was failing');
  });

  const logouts: [string, Handler][] = [
    ['a redirect', ({ path }) => (path === '/login' ? '<input type="password">' : redirect('/login', 302))],
    ['a form in place of the page', () => '<input type=password>'],
    ['401', () => ({ status: 401 })],
  ];
  test.for(logouts)('a lost login, shown by %s, pauses the crawl', async ([, failure], { expect }) => {
    const site = await failingSite(failure);
    const result = await audit(site.url, {}, { cookies: 'session=1' });
    expect(result.ending).toMatchObject({ kind: 'safeguard', remedy: { kind: 'give-credentials' } });
    expect(result.urls.filter(({ status, title }) => status !== null && !title)).toEqual([]);
    await expect(resumeAudit({ file: result.file })).rejects.toThrow('used credentials');
  });
});
