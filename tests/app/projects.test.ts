import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { links, serve, tree, until } from '../support/site.ts';

type App = Awaited<ReturnType<typeof open>>;
const DAILY = { every: 'day', time: '02:00', timeZone: 'UTC' } as const;

const startAudit = async (app: App, settings: SettingsInput) => (await app.call('audits.start', { settings })).id;
const runAudit = async (app: App, settings: SettingsInput) =>
  app.ended(await startAudit(app, { rate: null, ...settings }));
const getProjectId = async (app: App) => (await app.projects())[0]?.id ?? '';
const getQueuedIds = async (app: App) => (await app.queue()).audits.map(({ id }) => id);

async function expectEmptyWorkspace(app: App): Promise<void> {
  expect(await app.queue()).toMatchObject({ audits: [], failures: [] });
  expect(await app.projects()).toEqual([]);
  expect(await app.files()).toEqual([]);
}

test('a project with a schedule and running and queued audits stays deleted, also after a restart', async () => {
  const [app, site] = await Promise.all([open(), serve(tree(500))]);
  await runAudit(app, { address: site.url, maxPages: 1 });
  const id = await getProjectId(app);
  await app.call('schedules.save', { id, recurrence: DAILY });
  await startAudit(app, { address: site.url, rate: 1 });
  const cancelledId = await startAudit(app, { address: site.url });
  await startAudit(app, { address: site.url });
  await startAudit(app, { source: 'list', list: [site.url] });
  await app.call('queue.remove', { id: cancelledId });

  await app.call('projects.delete', { id });
  await expectEmptyWorkspace(app);
  await expect(app.call('queue.restore', { id: cancelledId })).rejects.toThrow('no longer');
  await app.close();
  await expectEmptyWorkspace(await open(app.dataDir));
});

test('deleting a project cancels its starting audit, and lets another site’s audit start', async () => {
  let isHanging = false;
  const [app, site, otherSite] = await Promise.all([
    open(),
    serve(() => (isHanging ? 'taken' : 'Home')),
    serve(tree(1)),
  ]);
  await runAudit(app, { address: site.url });
  const hitCount = site.hits.length;
  isHanging = true;
  const starting = startAudit(app, { address: site.url, ttfbLimitSeconds: 60 }).catch((error: Error) => error.message);
  await until(() => site.hits.length > hitCount);
  const otherId = await startAudit(app, { address: otherSite.url, rate: null });

  await app.call('projects.delete', { id: await getProjectId(app) });
  expect((await app.queue()).audits.map(({ site }) => site)).not.toContain(`127.0.0.1:${site.port}`);
  expect(await starting).toContain('cancelled');
  await app.ended(otherId);
  expect(await app.projects()).toMatchObject([{ audits: [{ id: otherId }] }]);
});

test('a cancelled audit is restored to its position in the queue, with its credentials', async () => {
  const [app, slowSite, site] = await Promise.all([open(), serve(tree(500)), serve(tree(1))]);
  const runningId = await startAudit(app, { address: slowSite.url, rate: 1 });
  const { id } = await app.call('audits.start', { settings: { address: site.url }, access: { cookies: 'a=1' } });
  const lastId = await startAudit(app, { address: slowSite.url });
  await app.call('queue.remove', { id });
  await app.call('queue.restore', { id });
  expect(await getQueuedIds(app)).toEqual([runningId, id, lastId]);
  await expect(app.call('queue.restore', { id })).rejects.toThrow('no longer');
  await app.call('audits.stop', { id: runningId });
  await app.ended(id);
  expect(site.hits[0]?.headers.cookie).toBe('a=1');
});

test('pacing that is changed while an audit is paused survives a restart, and applies on resuming', async () => {
  let [app, site] = await Promise.all([open(), serve(tree(500))]);
  const id = await startAudit(app, { address: site.url, rate: 1 });
  await app.call('audits.pause', { id });
  await app.ended(id);
  await app.call('audits.adjust', { id, pacing: { rate: 0.5 } });
  await app.call('audits.adjust', { id, pacing: { threads: 2 } });
  await app.close();
  app = await open(app.dataDir);
  await app.call('audits.resume', { id });
  expect((await app.call('audits.live', { id }))?.progress.pacing).toMatchObject({ rate: 0.5, threads: 2 });
});

test('only comparable audits feed schedules and alerts, and unlabelled records get their kind', async () => {
  let isBroken = false;
  const site = await serve({
    '/': () => links('/blog/', ...(isBroken ? ['/gone'] : [])),
    '/blog/': 'Blog',
  });
  const alerts: { audit: string; message: string }[] = [];
  const webhook = await serve((_, response) => {
    void response.req.toArray().then((chunks) => {
      alerts.push(JSON.parse(chunks.join('')));
      response.end();
    });
    return 'taken';
  });
  let app = await open();
  const wholeSite = await runAudit(app, { address: site.url });
  const { settings } = await app.call('alerts.read', {});
  await app.call('alerts.save', {
    settings: { ...settings, webhook: webhook.url, onNewProblems: true, leastSeverity: 'low' },
  });
  await runAudit(app, { address: site.url, maxPages: 1 });
  isBroken = true;
  await runAudit(app, { address: `${site.url}blog/`, section: '/blog' });
  await runAudit(app, { source: 'list', list: [site.url, `${site.url}gone`] });
  await runAudit(app, { source: 'list', list: [site.url, `${site.url}old`], expected: ['/', '/blog/'] });

  await app.call('schedules.save', { id: await getProjectId(app), recurrence: DAILY });
  expect((await app.call('schedules.list', {})).schedules[0]?.modelAt).toBe(wholeSite.startedAt);
  const latest = await runAudit(app, { address: site.url });
  await vi.waitUntil(() => alerts.some(({ audit }) => audit === latest.id), WAIT_OPTIONS);
  expect(alerts.map(({ audit }) => audit)).toEqual([latest.id]);

  await app.close();
  const path = join(app.dataDir, 'workspace.json');
  const stored = JSON.parse(await readFile(path, 'utf8'), (key, value) => (key === 'scope' ? undefined : value));
  await writeFile(path, JSON.stringify(stored));
  app = await open(app.dataDir);
  const kinds = (await app.projects())[0]?.audits.map(({ scope }) => scope?.kind);
  expect(kinds).toEqual(['site', 'migration', 'list', 'section', 'site', 'site']);
});
