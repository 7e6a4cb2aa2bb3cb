import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Input } from '../../src-shared/contract.ts';
import { applyFix, isJudged } from '../../src-shared/projects.ts';
import { Access, Settings } from '../../src-shared/settings.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { siteForTest } from '../support/browser-site.ts';

test('bad requests are answered with their cause', async () => {
  const { call, dispatch } = await open();
  const start = (input: Input<'audits.start'>) => call('audits.start', input);
  expect(await dispatch({ method: 'constructor' })).toEqual({
    ok: false,
    problem: { message: 'Sitewalk does not know this request.' },
  });
  await expect(start({ settings: { threads: 0 } })).rejects.toThrow('“threads” cannot be used');
  await expect(start({ settings: {}, access: { chromePath: 'chrome' } })).rejects.toThrow('Only the desktop app');
  await expect(call('results.overview', { id: randomUUID() })).rejects.toThrow('This audit no longer exists.');
});

test('a start that is cancelled leaves neither a project nor a file', async () => {
  const app = await open();
  const silent = await siteForTest(0, () => true);
  const settings = { address: silent.url, ttfbLimitSeconds: 600 };
  const starting = app.call('audits.start', { settings, access: { cookies: 'a=b' }, ticket: 'mine' });
  await vi.waitUntil(() => silent.requests.length > 0, WAIT_OPTIONS);
  await app.call('audits.cancelStart', { ticket: 'mine' });
  await expect(starting).rejects.toThrow('cancelled');
  expect([await app.projects(), await app.files()]).toEqual([[], []]);
});

test('a repeat keeps settings and credentials and joins the project, whose deletion removes every file', async () => {
  const app = await open();
  const site = await siteForTest(
    5,
    ({ headers }, response) => headers.cookie !== 'in=1' && response.writeHead(401).end(),
  );
  const settings = { address: site.url, rate: null, exclude: ['item/005'] };
  const first = await app.ended((await app.call('audits.start', { settings, access: { cookies: 'in=1' } })).id);
  const second = await app.ended((await app.call('audits.repeat', { id: first.id })).id);
  expect(second).toMatchObject({ state: { kind: 'finished' }, summary: { pages: site.pageCount - 1 } });

  const [project, ...others] = await app.projects();
  expect([project?.audits, others]).toEqual([[second, first], []]);
  await app.call('projects.delete', { id: project?.id ?? '' });
  expect([await app.projects(), await app.files()]).toEqual([[], []]);
});

test('credentials do not follow an audit to another address', () => {
  const plan = { settings: Settings.parse({}), access: Access.parse({ cookies: 'in=1', proxy: 'http://proxy.test' }) };
  expect(applyFix(plan, { address: 'https://other.test/' }).access).toMatchObject({
    cookies: '',
    proxy: 'http://proxy.test',
  });
  expect(applyFix(plan, { remedies: ['use-chrome'] })).toMatchObject({
    settings: { crawler: 'chrome' },
    access: plan.access,
  });
});

test('a running audit cannot be read or copied; closing the desktop app pauses it until it is resumed', async () => {
  const before = await open(undefined, true);
  const site = await siteForTest(200);
  const { id } = await before.call('audits.start', { settings: { address: site.url, rate: 1 } });
  await expect(before.call('results.overview', { id })).rejects.toThrow('still running');
  await expect(before.call('audits.saveCopy', { id })).rejects.toThrow('still running');
  await before.close();

  const after = await open(before.dataDir, true);
  expect((await after.ended(id)).state.kind).toBe('paused');
  await after.call('audits.resume', { id, pacing: { rate: null } });
  expect(await after.ended(id)).toMatchObject({ state: { kind: 'finished' }, summary: { pages: site.pageCount } });
  await expect(after.call('audits.resume', { id })).rejects.toThrow('nothing to resume');
});

test('stopping keeps and audits what was crawled', async () => {
  const app = await open();
  const site = await siteForTest(200);
  const { id } = await app.call('audits.start', { settings: { address: site.url, rate: 4 } });
  await vi.waitUntil(() => site.requests.some(({ url }) => url === '/item/002'), WAIT_OPTIONS);
  await app.call('audits.stop', { id });
  expect((await app.ended(id)).state.kind).toBe('stopped');
  const { coverage, checks } = await app.call('results.overview', { id });
  expect(coverage.complete).toBe(false);
  expect(checks.find((check) => check.id === 'response/internal-4xx')?.outcome).toMatchObject({
    kind: 'ran',
    affected: 1,
  });
});

test('changed rules reach old audits with no request, outlast a restart, and reach a typed address', async () => {
  const before = await open();
  const site = await siteForTest(3);
  const old = await before.audit(site.url);
  const requests = site.requests.length;
  await before.setRules({
    skipCategories: ['titles'],
    accepted: [{ check: 'response/internal-4xx', url: '/miss*', reason: 'Retired' }],
  });
  const [project] = await before.projects();
  expect(project?.audits.map((audit) => isJudged(audit, project))).toEqual([false]);
  // Readers that arrive together must wait for one judging, not fail on it.
  const outcomes = await Promise.all([
    before.outcome(old, 'titles/too-short'),
    before.outcome(old, 'response/internal-4xx'),
  ]);
  expect(outcomes).toMatchObject([{ kind: 'skipped' }, { kind: 'ran', affected: 0, accepted: 1 }]);
  expect(site.requests).toHaveLength(requests);
  await before.close();

  const after = await open(before.dataDir);
  const fresh = await after.audit(site.url.replace('http://', ''));
  expect(await after.outcome(fresh, 'response/internal-4xx')).toMatchObject({ affected: 0, accepted: 1 });

  await expect(after.setRules({ segments: [{ name: 'Broken', pattern: '(' }] })).rejects.toThrow('(');
  await expect(after.setRules({ severities: { 'titles/invented': 'low' } })).rejects.toThrow('titles/invented');
  expect((await after.projects())[0]?.rules).toEqual(project?.rules);
});

test('a copy brings its rules to a workspace that does not know the site', async () => {
  const [mine, theirs] = [await open(), await open()];
  const id = await mine.audit((await siteForTest(1)).url);
  await mine.setRules({ thresholds: { maxTitleLength: 40 } });
  const copy = await mine.call('audits.saveCopy', { id });
  const base64 = await readFile(join(mine.dataDir, copy.kind === 'saved' ? copy.name : ''), 'base64');
  await theirs.call('audits.import', { base64, last: true });
  expect(await theirs.projects()).toMatchObject([
    { rules: { thresholds: { maxTitleLength: 40 } }, audits: [{ summary: { pages: 4 } }] },
  ]);
});

test('an open comparison gives way to verifying, judging and deleting, and may reach into another project', async () => {
  const app = await open();
  const site = await siteForTest(2);
  const [base, id] = [await app.audit(site.url), await app.audit(site.url)];
  const compare = () => app.call('results.compare', { id, base });
  expect((await compare()).counts).toMatchObject({ new: 0, fixed: 0 });

  const tasks = { id, view: { table: 'tasks', search: '/missing' }, offset: 0, limit: 1 } as const;
  const [task] = (await app.call('results.rows', tasks)).rows as TaskRow[];
  await Promise.all([app.call('results.verify', { id, task: task?.id ?? '' }), compare()]);
  expect((await app.call('results.rows', tasks)).rows).toMatchObject([
    { state: 'open', verified_at: expect.any(String) },
  ]);

  await app.setRules({ thresholds: { maxTitleLength: 16 } });
  expect((await compare()).counts).toMatchObject({ new: 0, fixed: 0 });

  const stranger = await app.audit((await siteForTest(0)).url);
  expect((await app.call('results.compare', { id, base: stranger })).counts['url-added']).toBe(2);
  await app.call('audits.delete', { id: base });
  await expect(compare()).rejects.toThrow('no longer exists');
});

test('verifying asks for credentials that were not kept, and then remembers them', async () => {
  const app = await open();
  const site = await siteForTest(
    1,
    ({ headers }, response) => headers.cookie !== 'in=1' && response.writeHead(401).end(),
  );
  const credentials = { cookies: 'in=1' };
  const { id } = await app.call('audits.start', { settings: { address: site.url, rate: null }, access: credentials });
  await app.ended(id);
  await rm(join(app.dataDir, 'audits', `${id}.secret`));
  const tasks = { id, view: { table: 'tasks', search: '/missing' }, offset: 0, limit: 1 } as const;
  const task = ((await app.call('results.rows', tasks)).rows as TaskRow[])[0]?.id ?? '';

  await expect(app.call('results.verify', { id, task })).rejects.toMatchObject({
    remedy: { kind: 'give-credentials' },
  });
  await app.call('results.verify', { id, task, credentials });
  await app.call('results.verify', { id, task });
  expect((await app.call('results.rows', tasks)).rows).toMatchObject([
    { verification: expect.stringContaining('404') },
  ]);
});

test('a file that is no audit is refused, and not kept', async () => {
  const app = await open();
  const importing = app.call('audits.import', { base64: btoa('url,status\n'), last: true });
  await expect(importing).rejects.toThrow(/^This file is not a Sitewalk audit/);
  expect([await app.projects(), await app.files()]).toEqual([[], []]);
});
