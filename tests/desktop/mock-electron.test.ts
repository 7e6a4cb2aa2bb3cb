import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { REQUEST_CHANNEL } from '../../src-main/desktop/channels.ts';
import { cli } from '../support/audit.ts';
import { launchBrowser, userOf } from '../support/browser.ts';
import { scratchFolder, siteForTest } from '../support/browser-site.ts';
import { runMainBundle } from './electron-mock.ts';

const scratch = await scratchFolder();
const workspace = join(scratch.path, 'userData', 'workspace');
const browser = await launchBrowser();
const user = userOf(await browser.newPage());
const desktop = await runMainBundle(manifest.main, user.page, scratch.path);

afterEach(() => expect(user.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await browser.close();
  await scratch.remove();
});

async function start(address: string, rate: string, cookies = ''): Promise<void> {
  await user.press('New audit');
  await user.fill('Site address', address);
  await user.press('Settings');
  await user.press('Speed');
  await user.fill('Rate limit', rate);
  await user.press('Access');
  await user.fill('Cookies', cookies);
  await user.press('Start audit');
}

test('the window is sandboxed and isolated, and runs no script but its own', async () => {
  expect(desktop.seen.windowOptions?.webPreferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });
  await user.page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
  });
  expect(await user.page.evaluate(() => 'ran' in window)).toBe(false);
  await vi.waitUntil(() => user.faults.pop(), { timeout: 30_000 });
});

test('only the app’s own page may make requests', async () => {
  const request = { method: 'app.state' };
  expect(await desktop.invoke(REQUEST_CHANNEL, request)).toMatchObject({ ok: true });
  expect(await desktop.invoke(REQUEST_CHANNEL, request, 'https://site.test/')).toMatchObject({ ok: false });
});

test('the window never leaves the app, gets no camera, and hands only web addresses to the browser', () => {
  expect(desktop.webContents.session.allows(null, 'media')).toBe(false);
  const preventDefault = vi.fn();
  desktop.webContents.emit('will-frame-navigate', { url: 'https://site.test/', preventDefault });
  expect(preventDefault).toHaveBeenCalled();
  for (const url of ['https://site.test/', 'file:///notes.txt']) {
    expect(desktop.webContents.openWindow({ url })).toEqual({ action: 'deny' });
  }
  expect(desktop.seen.opened).toEqual(['https://site.test/']);
});

test('an audit runs over IPC, keeps the computer awake meanwhile, and exports through the save dialog', async () => {
  const site = await siteForTest(100);
  await start(site.url, '2', 'session=top-secret');
  await user.see('/item/001');
  expect(desktop.seen.awake.size).toBe(1);
  await user.fill('Rate limit', '');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
  expect(desktop.seen.awake.size).toBe(0);

  await user.press('URLs');
  await user.pick('Export', 'CSV');
  await user.see('Saved 127.0.0.1-');
  const csv = (await readdir(scratch.path)).find((name) => name.endsWith('.csv')) ?? '';
  expect(await readFile(join(scratch.path, csv), 'utf8')).toContain(`${site.url}item/100`);

  expect(site.requests.some(({ headers }) => headers.cookie?.includes('top-secret'))).toBe(true);
  for (const name of await readdir(join(workspace, 'audits'))) {
    expect((await readFile(join(workspace, 'audits', name))).includes('top-secret'), name).toBe(false);
  }
});

test('when the site goes down, the safeguard pauses, says why and notifies', async () => {
  let answered = 0;
  const site = await siteForTest(400, (_request, response) => ++answered > 30 && response.writeHead(500).end());
  await start(site.url, '');
  await user.see('The safeguard paused this crawl');
  await user.see('500 Server error', '[aria-label="Safeguard"]');
  expect(desktop.seen.notifications).toEqual([
    { title: expect.stringContaining('was paused'), body: expect.any(String) },
  ]);
});

test('the notification survives garbage collection, and a click on it focuses the window', () => {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  const { focusCount, notificationRefs } = desktop.seen;
  notificationRefs[0]?.deref()?.emit('click');
  expect(desktop.seen.focusCount).toBe(focusCount + 1);
});

test('if the system cannot show the notification, the dock icon bounces', () => {
  desktop.seen.notificationRefs[0]?.deref()?.emit('failed', {}, 'The app is not signed');
  expect(desktop.seen.dockBounces).toEqual(['critical']);
});

test('an audit file that the system hands over is opened, and a wrong one is named', async () => {
  const file = join(scratch.path, 'handed.sitewalk');
  await cli('demo', '--out', file);
  desktop.app.emit('second-instance', {}, ['sitewalk', 'handed.sitewalk'], scratch.path);
  await user.see('Health score');
  await writeFile(file, 'notes');
  const refusal = once(desktop.app, 'error');
  desktop.app.emit('open-file', { preventDefault() {} }, file);
  expect(String(await refusal)).toMatch(/handed.sitewalk cannot be opened.*not a Sitewalk audit/);
});

test('after the page has crashed it is loaded again, and the crawl goes on', async () => {
  const site = await siteForTest(60);
  await start(site.url, '2');
  await user.see('/hostile');
  const reloaded = user.page.waitForNavigation();
  desktop.webContents.emit('render-process-gone', {}, { reason: 'crashed' });
  await reloaded;
  await user.fill('Rate limit', '');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});

test('quitting pauses a running audit first', async () => {
  await start((await siteForTest(200)).url, '2');
  await user.see('/hostile');
  expect(await desktop.quit()).toBe(0);
  const { projects } = JSON.parse(await readFile(join(workspace, 'workspace.json'), 'utf8'));
  expect(projects[0].audits[0].state).toEqual({ kind: 'paused' });
});
