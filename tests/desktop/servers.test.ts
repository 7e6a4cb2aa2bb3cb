import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { connectTo, parseServerAddress } from '../../src-main/app/team/remote.ts';
import { REQUEST_CHANNEL } from '../../src-main/desktop/channels.ts';
import { launchBrowser, userOf } from '../support/browser.ts';
import { startServe } from '../support/browser-server.ts';
import { scratchFolder, startSite } from '../support/browser-site.ts';
import { runMainBundle } from './electron-mock.ts';

const scratch = await scratchFolder();
const serverData = join(scratch.path, 'server');
const workspace = join(scratch.path, 'userData', 'workspace');
let [server, browser, site] = await Promise.all([startServe(serverData), launchBrowser(), startSite(100)]);
const user = userOf(await browser.newPage());
const desktop = await runMainBundle(manifest.main, user.page, scratch.path);

const address = parseServerAddress(server.url);
const admin = await connectTo(address);
await admin.call('team.configure', { capacity: 16, reserved: 3, allowedHosts: ['127.0.0.1'] });
const { id: keyId, key } = await admin.call('keys.create', { name: 'Laptop' });

const go = (hash: string) => user.page.evaluate((to) => location.assign(to), hash);
const reloading = (button: string) => Promise.all([user.page.waitForNavigation(), user.press(button)]);

afterEach(() => expect(user.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await desktop.quit();
  await Promise.all([browser.close(), server.stop()]);
  await scratch.remove();
});

test('a server is registered only with a key that works, which the window never gets back', async () => {
  await user.press('Servers');
  await user.press('Register a server');
  await user.fill('Address with key', `${address.origin}/?key=wrong`);
  await user.fill('Name', 'Office');
  await user.press('Connect');
  await user.see('does not accept this key');
  await user.fill('Address with key', `${address.origin}/?key=${key}`);
  await user.press('Connect');
  expect(await user.stat('Free threads')).toBe('13');
  expect(await user.stat('Free disk')).toMatch(/^[\d.,]+ GB$/);

  expect(JSON.stringify(await desktop.invoke(REQUEST_CHANNEL, { method: 'servers.list' }))).not.toContain(key);
  expect((await readFile(join(workspace, 'servers.secret'))).includes(key)).toBe(false);
});

test('its audit shows at a glance, is watched through a drop, exported and downloaded', async () => {
  const { id } = await admin.call('audits.start', { settings: { address: site.url, rate: 3 } });
  await user.see('5 threads', '[aria-label="Office"]');
  await reloading('Open its projects');
  await user.see('Recent audits');
  await go(`#/audit/${id}`);
  await user.see('/item/00');
  await server.stop();
  await user.see('Reconnecting');
  server = await startServe(serverData, server.port);
  await user.page.waitForSelector('.offline', { hidden: true });
  await user.see('Running', 'header');
  await user.fill('Rate limit', '');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));

  await user.press('Save a copy');
  await user.see('Saved 127.0.0.1-');
  expect((await readdir(scratch.path)).filter((name) => name.endsWith('.sitewalk'))).toHaveLength(1);
  expect(await readdir(join(workspace, 'audits'))).toEqual([]);
  await reloading('Download');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
  expect(await readdir(join(workspace, 'audits'))).toEqual([expect.stringMatching(/\.sitewalk$/)]);
}, 120_000);

test('when its key is revoked, the window returns to this computer and says so', async () => {
  await go('#/team/servers');
  await reloading('Open its projects');
  await user.see('Office', '[aria-label="Workspace"]');
  const revoking = (await connectTo(address)).call('keys.revoke', { id: keyId });
  await Promise.all([user.page.waitForNavigation(), revoking]);
  await user.see('Key refused', '[aria-label="Office"]');
});
