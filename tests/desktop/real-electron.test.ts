import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { QUIET_CHROME_FLAGS } from '../../src-main/render/find-chrome.ts';
import { userOf } from '../support/browser.ts';
import { scratchFolder } from '../support/browser-site.ts';
import { runSmokeScenario } from './smoke-scenario.ts';

const ARCH_SUFFIX = process.arch === 'x64' ? '' : `-${process.arch}`;
/** Where electron-builder leaves the app that it puts into the installers. */
const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: `mac${ARCH_SUFFIX}/Sitewalk.app/Contents/MacOS/Sitewalk`,
  win32: `win${ARCH_SUFFIX}-unpacked/Sitewalk.exe`,
  linux: `linux${ARCH_SUFFIX}-unpacked/sitewalk`,
};

test('the packaged app audits the sample site, prints the report and exports the tables', async ({ skip }) => {
  const executablePath = resolve('release', EXECUTABLES[process.platform] ?? 'unsupported');
  const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  const preconditions = { isPackaged: existsSync(executablePath), hasDisplay };
  // Where this is set, a skipped test must not count as a passed one.
  if (process.env.NEEDS_ELECTRON) expect(preconditions).toEqual({ isPackaged: true, hasDisplay: true });
  skip(!preconditions.isPackaged, 'there is no packaged app: run "npm run package"');
  skip(!hasDisplay, 'there is no display');

  const scratch = await scratchFolder();
  const electron = await puppeteer.launch({
    executablePath,
    ignoreDefaultArgs: true,
    args: [
      `--user-data-dir=${join(scratch.path, 'userData')}`,
      `--save-directory=${scratch.path}`,
      '--remote-debugging-port=0',
      ...QUIET_CHROME_FLAGS,
    ],
    defaultViewport: null,
  });
  onTestFinished(() => electron.close().then(scratch.remove));

  const window = await electron.waitForTarget((target) => target.url().startsWith('app://'));
  const user = userOf(await window.asPage());
  await runSmokeScenario(user, scratch.path);
  expect(await user.page.evaluate(() => 'require' in globalThis || 'process' in globalThis)).toBe(false);
});
