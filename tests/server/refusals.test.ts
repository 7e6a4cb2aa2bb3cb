import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { AddressGuard } from '../../src-main/fetch/addresses.ts';
import { HttpClient } from '../../src-main/fetch/client.ts';
import { isOutside } from '../../src-main/fetch/confinement.ts';
import { Credentials } from '../../src-main/fetch/credentials.ts';
import { type Input, inputs, type Method } from '../../src-shared/contract.ts';
import { type Caller, METHODS_BY_ROLE } from '../../src-shared/roles.ts';
import { Access } from '../../src-shared/settings.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { siteForTest } from '../support/browser-site.ts';
import { links, redirect, serve } from '../support/site.ts';

const USER: Caller = { name: 'Colleague', role: 'user' };
const OWN_NETWORK = 'on the server’s own network';
const DAILY = { every: 'day', time: '09:00', timeZone: 'UTC' } as const;

async function openForUser(folder?: string) {
  const app = await open(folder);
  return { ...app, asUser: <M extends Method>(method: M, input: Input<M>) => app.call(method, input, USER) };
}

/** Only this name is opened to users, so the same computer under its address stands for the rest of the network. */
const OPENED = { allowedHosts: ['localhost'] };
const opened = (url: string) => url.replace('127.0.0.1', 'localhost');

test('every method has one stated role', () => {
  expect(Object.values(METHODS_BY_ROLE).flat().sort()).toEqual(Object.keys(inputs).sort());
});

test('a user gets none of the admin’s methods, and no key gets the desktop app’s', async () => {
  const { dispatch } = await open();
  const refusal = (who: string) => ({ ok: false, problem: { message: `Only the ${who} may do this.` } });
  expect(METHODS_BY_ROLE.user.filter((method) => /^(keys|alerts|servers)\.|configure|download/.test(method))).toEqual(
    [],
  );
  for (const method of METHODS_BY_ROLE.admin) expect(await dispatch({ method }, USER)).toEqual(refusal('admin'));
  for (const method of METHODS_BY_ROLE.desktop) expect(await dispatch({ method })).toEqual(refusal('desktop app'));
});

test('no request names a path on the server or a program for it to run', async () => {
  const fields = Object.values(inputs).flatMap((schema) => {
    const described = JSON.stringify(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
    return described.match(/"\w*(path|folder|directory|program)"(?=:)/gi) ?? [];
  });
  expect(new Set(fields)).toEqual(new Set(['"chromePath"']));

  const app = await openForUser();
  await app.call('team.configure', { ownNetwork: true });
  const { url } = await siteForTest(0);
  const start = (address: string, access = {}) => app.asUser('audits.start', { settings: { address }, access });
  await expect(start(url, { chromePath: process.execPath })).rejects.toThrow('Only the desktop app');
  await expect(start(`file://${app.dataDir}/workspace.json`)).rejects.toThrow('is not a web address');
  await expect(app.asUser('audits.saveCopy', { id: '../workspace' })).rejects.toThrow('“id” cannot be used');
  await expect(app.asUser('audits.import', { id: '../keys', base64: '', last: true })).rejects.toThrow('“id”');
});

test('a user cannot name the server’s own network in any setting, until the admin opens it', async () => {
  const app = await openForUser();
  const [inner, allowed] = [await siteForTest(1), await siteForTest(1)];
  const { host, port } = new URL(inner.url);
  const start = (settings: object, access = {}) =>
    app.asUser('audits.start', { settings: { address: opened(allowed.url), rate: null, ...settings }, access });
  for (const address of [
    inner.url,
    host,
    opened(inner.url),
    `http://2130706433:${port}`,
    `http://[::ffff:7f00:1]:${port}`,
  ]) {
    await expect(start({ address })).rejects.toThrow(OWN_NETWORK);
    await expect(app.asUser('robots.test', { source: { address }, urls: [], agent: '*' })).rejects.toThrow(OWN_NETWORK);
  }
  await app.call('team.configure', OPENED);
  await expect(start({ source: 'list', list: [opened(allowed.url), host] })).rejects.toThrow(OWN_NETWORK);
  await expect(start({ sitemaps: [`${inner.url}sitemap.xml`] })).rejects.toThrow(OWN_NETWORK);
  await expect(start({ hosts: [host] })).rejects.toThrow(OWN_NETWORK);
  await expect(start({}, { proxy: inner.url })).rejects.toThrow('Only the admin may use a proxy');
  await expect(start({ crawler: 'chrome' }, { chromeEndpoints: [inner.url] })).rejects.toThrow('a remote browser');
  expect([inner.requests, allowed.requests, await app.files()]).toEqual([[], [], []]);

  await app.call('team.configure', { ownNetwork: true });
  expect((await app.ended((await start({ address: inner.url })).id)).state.kind).toBe('finished');
});

test.each(['html', 'chrome'] as const)('a site cannot lead a user’s %s audit there either', async (crawler) => {
  const app = await openForUser();
  await app.call('team.configure', OPENED);
  const inner = await serve(() => 'Inner');
  const site = await serve({
    '/robots.txt': { type: 'text/plain', body: `Sitemap: ${inner.url}sitemap.xml` },
    '/': `${links('/away', inner.url)}<img src="${inner.url}a.png"><script>fetch('${inner.url}data')</script>`,
    '/away': redirect(`${inner.url}target`),
  });
  const settings = { address: opened(site.url), rate: null, crawler };
  const { id } = await app.ended((await app.asUser('audits.start', { settings })).id);
  const { rows } = await app.call('results.rows', {
    id,
    view: { table: 'urls', search: 'target' },
    offset: 0,
    limit: 1,
  });
  expect([rows, inner.hits]).toMatchObject([[{ not_crawled: 'private-address' }], []]);

  await app.ended((await app.call('audits.repeat', { id })).id);
  expect(inner.paths()).toContain('/target');
});

test('a user cannot get there through the admin’s audit, or through a copy of it', async () => {
  const app = await openForUser();
  const inner = await siteForTest(200);
  const { id } = await app.call('audits.start', { settings: { address: inner.url, rate: 10 } });
  await vi.waitUntil(() => inner.requests.some(({ url }) => url === '/item/002'), WAIT_OPTIONS);
  await app.call('audits.pause', { id });
  await app.ended(id);
  const heard = inner.requests.length;
  const base64 = await readFile(join(app.dataDir, 'audits', `${id}.sitewalk`), 'base64');
  const copy = await app.asUser('audits.import', { base64, last: true });
  const project = (await app.projects())[0]?.id ?? '';
  const tasks = await app.asUser('results.rows', {
    id,
    view: { table: 'tasks', search: '/missing' },
    offset: 0,
    limit: 1,
  });
  const task = (tasks.rows as TaskRow[])[0]?.id ?? '';

  for (const audit of [{ id }, copy]) {
    await expect(app.asUser('audits.resume', audit)).rejects.toThrow(OWN_NETWORK);
    await expect(app.asUser('audits.repeat', audit)).rejects.toThrow(OWN_NETWORK);
    await expect(app.asUser('results.verify', { ...audit, task })).rejects.toThrow(OWN_NETWORK);
    await expect(app.asUser('results.screenshot', { ...audit, url: inner.url })).rejects.toThrow(OWN_NETWORK);
    const schedule = { id: project, recurrence: DAILY, model: audit.id };
    await expect(app.asUser('schedules.save', schedule)).rejects.toThrow(OWN_NETWORK);
  }
  expect(inner.requests).toHaveLength(heard);
  expect((await app.ended((await app.asUser('audits.demo', {})).id)).state.kind).toBe('finished');
});

test('what a user has queued or scheduled gets the reach that users have when it starts', async () => {
  const before = await openForUser();
  await before.call('team.configure', { ownNetwork: true });
  const [inner, admins] = [await siteForTest(1), await siteForTest(1)];
  await before.audit(inner.url);
  await before.asUser('schedules.save', { id: (await before.projects())[0]?.id ?? '', recurrence: DAILY });
  const blocker = await before.call('audits.start', { settings: { address: (await siteForTest(200)).url, rate: 1 } });
  await before.asUser('audits.start', { settings: { address: inner.url } });
  const own = await before.call('audits.start', { settings: { address: admins.url, rate: null } });
  await before.call('team.configure', { ownNetwork: false });
  const heard = inner.requests.length;
  await before.close();

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 86_400_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const after = await openForUser(before.dataDir);
  await vi.waitUntil(() => after.call('audits.live', blocker), WAIT_OPTIONS);
  // The admin's audit starts as a consequence of a user's request, and must not take on that user's limits.
  await after.asUser('audits.stop', blocker);
  expect((await after.ended(own.id)).state.kind).toBe('finished');
  await vi.waitUntil(async () => (await after.queue()).audits.length === 0, WAIT_OPTIONS);
  const refused = { problem: { message: expect.stringContaining(OWN_NETWORK) } };
  expect((await after.queue()).failures).toMatchObject([refused, refused]);
  expect(inner.requests).toHaveLength(heard);
});

test('a name that did not lead inside when it was checked is refused when it does so at the connection', async () => {
  const inner = await serve(() => 'Inner');
  const answers = [[], [{ address: '127.0.0.1', family: 4 }]];
  const guard = new AddressGuard(async () => answers.shift() ?? [], { allowedHosts: [] });
  const url = `http://shifting.test:${inner.port}/`;
  const credentials = new Credentials(new URL(url), Access.parse({}));
  const client = new HttpClient({ userAgent: 'test', proxy: '', guard, credentials, trusts: () => false });
  onTestFinished(() => client.close());
  await guard.admit('shifting.test');
  expect(await client.fetch(url, { keep: () => 0, ttfbLimitMs: 5_000 })).toMatchObject({ cause: 'private-address' });
  expect(inner.hits).toEqual([]);
});

test('the server’s own network is every special range, and its own subnets though they are public', () => {
  const inside =
    '0.0.0.0 10.1.2.3 100.64.0.1 169.254.1.1 198.18.0.1 224.0.0.1 :: fd00::1 64:ff9b::a00:1 ::ffff:a00:1 11.0.0.9';
  const outside = (addresses: string) =>
    addresses.split(' ').filter((one) => isOutside(one, ['11.0.0.5/24', '::1/128']));
  expect(outside(inside)).toEqual([]);
  expect(outside('11.0.1.9 64:ff9b::b00:109 2a00::1')).toHaveLength(3);
});
