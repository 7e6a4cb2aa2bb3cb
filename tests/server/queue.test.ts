import { readFile, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { siteForTest } from '../support/browser-site.ts';
import { serve, tree } from '../support/site.ts';

type App = Awaited<ReturnType<typeof open>>;

/** An audit that lasts until the test ends it. */
async function startSlow(app: App, threads = 5, more: SettingsInput = {}) {
  const site = await siteForTest(200);
  return app.call('audits.start', { settings: { address: site.url, rate: 1, threads, ...more } });
}
const waitingIn = async (app: App) => (await app.queue()).audits.filter(({ wait }) => wait).map(({ id }) => id);
const running = (app: App, id: string) =>
  vi.waitUntil(
    async () =>
      (await app.projects()).some(({ audits }) => audits.some((one) => one.id === id && one.state.kind === 'running')),
    WAIT_OPTIONS,
  );

test('with 16 threads, 3 reserved and two audits of 5, a third of 5 waits and a third of 3 starts with a warning', async () => {
  const app = await open();
  await app.call('team.configure', { capacity: 16, reserved: 3, concurrent: true });
  const [first, second] = [await startSlow(app), await startSlow(app)];
  expect([first, second]).toMatchObject(Array(2).fill({ wait: null, warnings: [] }));

  const unheard = await siteForTest(200);
  const five = await app.call('audits.start', { settings: { address: unheard.url, rate: 1 } });
  expect(five.wait).toEqual({ reason: 'It needs 5 threads, and 3 would fit now.', fitsNow: 3 });
  const three = await startSlow(app, 3);
  expect(three).toMatchObject({ wait: null, warnings: [expect.stringContaining('No headroom is left')] });
  expect([(await app.queue()).free, unheard.requests.length]).toEqual([0, 0]);
  await expect(startSlow(app, 14)).rejects.toThrow('can never fit: this server has 16, of which 3 are reserved');
  await expect(app.call('audits.adjust', { id: three.id, pacing: { threads: 4 } })).rejects.toThrow('at most 3');

  // Pausing frees the threads, and resuming needs them again.
  await app.call('audits.pause', { id: first.id });
  await running(app, five.id);
  await app.call('audits.adjust', { id: second.id, pacing: { threads: 3 } });
  expect((await app.call('audits.resume', { id: first.id })).wait).toMatchObject({ fitsNow: 2 });
  await app.call('queue.setThreads', { id: first.id, threads: 2 });
  await running(app, first.id);
  expect((await app.call('audits.live', { id: first.id }))?.progress.pacing.threads).toBe(2);
});

test('by default audits run one at a time, in an order that can be changed and outlasts a restart', async () => {
  const before = await open();
  const first = await startSlow(before);
  const site = await siteForTest(1, ({ headers }, response) => !headers.authorization && response.writeHead(401).end());
  const withLogin = site.url.replace('//', '//user:hush-hush@');
  const second = await startSlow(before);
  const third = await before.call('audits.start', { settings: { address: withLogin, rate: null } });
  const cancelled = await startSlow(before);
  expect(second.wait?.reason).toContain('concurrent audits are switched off');
  await before.call('queue.move', { id: third.id, to: 0 });
  await before.call('queue.remove', { id: cancelled.id });
  expect((await before.files()).join()).not.toContain(cancelled.id);
  await before.close();
  expect(await readFile(join(before.dataDir, 'queue.json'), 'utf8')).not.toContain('hush-hush');

  const after = await open(before.dataDir);
  await running(after, first.id);
  expect(await waitingIn(after)).toEqual([third.id, second.id]);
  await after.call('audits.pause', { id: first.id });
  expect(await after.ended(third.id)).toMatchObject({
    state: { kind: 'finished' },
    summary: { pages: site.pageCount },
  });
  await running(after, second.id);

  // What somebody paused stays paused, even if the server stops in the same moment.
  await after.call('audits.pause', { id: second.id });
  await after.close();
  expect((await (await open(before.dataDir)).queue()).audits).toEqual([]);
});

test('an audit during which the server keeps going down is not resumed for ever', async () => {
  const before = await open();
  const { id } = await startSlow(before);
  await before.close();
  const file = join(before.dataDir, 'queue.json');
  const stored = JSON.parse(await readFile(file, 'utf8'));
  Object.assign(stored.jobs[0], { running: true, crashes: 2 });
  await writeFile(file, JSON.stringify(stored));
  expect(await (await open(before.dataDir)).queue()).toMatchObject({
    audits: [],
    failures: [{ id, problem: { message: expect.stringContaining('went down 3 times') } }],
  });
});

test('the default settings fit the smallest server, and Chrome is held to the processors', async () => {
  const app = await open();
  await expect(app.call('team.configure', { capacity: 3, reserved: 3 })).rejects.toThrow('none for crawls');
  await app.call('team.configure', { capacity: 3, reserved: 2 });
  const { id, warnings } = await startSlow(app);
  expect(warnings).toEqual([expect.stringContaining('1 thread in place of 5')]);
  expect((await app.call('audits.live', { id }))?.progress.pacing.threads).toBe(1);
  await app.call('team.configure', { capacity: 1_000 });
  await expect(startSlow(app, availableParallelism() + 6, { crawler: 'chrome' })).rejects.toThrow('each processor');
});

test('the desktop app lets a lone audit have its threads, and queues the next', async () => {
  const app = await open(undefined, true);
  await app.call('team.configure', { capacity: 8, concurrent: true });
  const { id } = await startSlow(app, 40);
  expect((await app.call('audits.live', { id }))?.progress.pacing.threads).toBe(40);
  expect((await startSlow(app, 1)).wait).toMatchObject({ fitsNow: 0 });
});

test('an audit that cannot begin on its turn is listed, lets the next one start, and can be tried again', async () => {
  const app = await open();
  const first = await startSlow(app);
  const locked = await siteForTest(1, ({ headers }, response) => !headers.cookie && response.writeHead(401).end());
  const { id } = await app.call('audits.start', { settings: { address: locked.url, rate: null } });
  const last = await app.call('audits.start', { settings: { address: (await siteForTest(1)).url, rate: null } });
  await app.call('audits.stop', { id: first.id });
  await app.ended(last.id);
  expect((await app.queue()).failures).toMatchObject([{ id, problem: { remedy: { kind: 'give-credentials' } } }]);
  const again = await app.call('audits.repeat', { id, credentials: { cookies: 'in=1' } });
  expect((await app.ended(again.id)).state.kind).toBe('finished');
});

test('the caps hold for any one audit, over all its runs, and do not stick to it once lifted', async () => {
  const app = await open();
  const site = await siteForTest(20);
  await app.call('team.configure', { maxPages: 6 });
  const capped = await app.call('audits.start', { settings: { address: site.url, rate: null } });
  expect(capped.warnings).toEqual(['This server ends any one audit at 6 pages.']);
  expect((await app.ended(capped.id)).summary?.pages).toBe(6);
  await app.call('team.configure', {});
  const again = await app.call('audits.repeat', { id: capped.id });
  expect((await app.ended(again.id)).summary?.pages).toBe(site.pageCount);

  await app.call('team.configure', { maxMinutes: 0.01 });
  const { id } = await startSlow(app);
  expect((await app.ended(id)).state.kind).toBe('time-budget');
  await expect(app.call('audits.resume', { id })).rejects.toThrow('that this server allows any one audit');
});

test('an audit from before a cap is stopped at it when it resumes', async () => {
  const app = await open();
  const { id } = await startSlow(app);
  await app.call('audits.pause', { id });
  await app.ended(id);
  await app.call('team.configure', { maxPages: 20 });
  await app.call('audits.resume', { id, pacing: { rate: 20 } });
  const { state, summary } = await app.ended(id);
  expect(state.kind).toBe('stopped');
  expect(summary?.pages).toBeLessThan(60);
});

test('two audits of one host share its rate limit, the stricter of the two, and neither is crowded out', async () => {
  const app = await open();
  await app.call('team.configure', { capacity: 16, concurrent: true });
  const site = await serve(tree(2_000));
  const start = (userAgent: string, rate: number | null) =>
    app.call('audits.start', { settings: { address: site.url, userAgent, rate } });
  const { id } = await start('first', 10);
  await start('second', null);
  const from = site.hits.length;
  await vi.waitUntil(() => site.hits.length > from + 45, WAIT_OPTIONS);
  const pages = site.hits.slice(from).filter(({ path }) => path.startsWith('/p/'));
  const busiest = Math.max(...pages.map(({ at }) => pages.filter((hit) => hit.at >= at && hit.at < at + 1_000).length));
  expect(busiest).toBeLessThanOrEqual(10);
  const share = pages.filter(({ headers }) => headers['user-agent'] === 'first').length / pages.length;
  expect(Math.abs(share - 0.5)).toBeLessThan(0.2);
  expect((await app.call('audits.live', { id }))?.progress.waiting).toContain('share its rate limit of 10');
});
