import { once } from 'node:events';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { REQUEST_CHANNEL } from '../../src-main/desktop/channels.ts';
import { launchBrowser, userOf } from '../support/browser.ts';
import { scratchFolder, siteForTest } from '../support/browser-site.ts';
import { runMainBundle } from './electron-mock.ts';
import { runSmokeScenario } from './smoke-scenario.ts';

const scratch = await scratchFolder();
const browser = await launchBrowser();
const user = userOf(await browser.newPage());
const desktop = await runMainBundle(manifest.main, user.page, scratch.path);

afterAll(async () => {
  await browser.close();
  await scratch.remove();
});

test('the desktop app prints in a hidden window of the mock, and saves through the dialog', async () => {
  await runSmokeScenario(user, scratch.path);
  expect(desktop.seen).toMatchObject({ printed: 2, saveDialogCount: 2 });
});

test('--save-directory saves without the dialog, and replaces no file', async () => {
  const saveDirectory = join(scratch.path, 'saved');
  await mkdir(saveDirectory);
  desktop.switches.set('save-directory', saveDirectory);
  await user.press('Save a copy');
  await user.see('.sitewalk', '.toasts');
  const [name = ''] = await readdir(saveDirectory);
  expect([name.endsWith('.sitewalk'), desktop.seen.saveDialogCount]).toEqual([true, 2]);

  await writeFile(join(saveDirectory, name), 'earlier copy');
  await user.press('Save a copy');
  await user.see('exists already');
  expect(await readFile(join(saveDirectory, name), 'utf8')).toBe('earlier copy');
});

test('a Windows shutdown is delayed until a running audit is paused and saved', async () => {
  const site = await siteForTest(200);
  await desktop.invoke(REQUEST_CHANNEL, {
    method: 'audits.start',
    input: { settings: { address: site.url, rate: 2 } },
  });
  await vi.waitUntil(() => site.requests.length > 3, { timeout: 30_000 });
  const preventDefault = vi.fn();
  const exited = once(desktop.app, 'exited');
  desktop.app.emit('window query-session-end', { preventDefault });
  expect(preventDefault).toHaveBeenCalled();
  expect(await exited).toEqual([0]);
  const { projects } = JSON.parse(
    await readFile(join(scratch.path, 'userData', 'workspace', 'workspace.json'), 'utf8'),
  );
  expect(projects[0].audits[0].state).toEqual({ kind: 'paused' });
});
