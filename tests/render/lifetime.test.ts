import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import puppeteer from 'puppeteer-core';
import { expect, test } from 'vitest';
import { chromeCandidates, findChrome, QUIET_CHROME_FLAGS } from '../../src-main/render/find-chrome.ts';
import { audit, cli, read, scratch, spawnCli } from '../support/audit.ts';
import { serve, tree, until } from '../support/site.ts';

/** Runs a Chrome audit with a temporary folder of its own, which is in the command line of each of its Chrome processes. */
async function chromeAudit(pages: number) {
  const site = await serve(tree(pages));
  const [file, folder] = [scratch(), scratch('tmp')];
  mkdirSync(folder);
  const processes = (kind = /./) =>
    execFileSync('ps', ['-eww', '-o', 'pid,args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(folder) && kind.test(line))
      .map((line) => Number.parseInt(line, 10));
  const args = ['audit', site.url, '--out', file, '--crawler', 'chrome', '--threads', '2', '--no-limit'];
  return { site, file, folder, processes, ...spawnCli(args, { env: { TMPDIR: folder } }) };
}

test('after kill -9 no Chrome and no profile is left, and the audit resumes in Chrome', async () => {
  const { site, file, folder, processes, child, done } = await chromeAudit(40);
  await until(() => site.hits.length > 20);
  expect(processes().length).toBeGreaterThan(0);
  child.kill('SIGKILL');
  await done;
  await expect.poll(() => [...processes(), ...readdirSync(folder)], { timeout: 20_000 }).toEqual([]);
  expect((await cli('resume', file)).code).toBe(0);
  expect((await read(file)).urls.filter(({ rendered }) => rendered)).toHaveLength(40);
});

test('crashed tabs and a crashed browser cost no page', async () => {
  const { site, file, folder, processes, done } = await chromeAudit(60);
  await until(() => site.hits.length > 15);
  // Not process.kill, which throws for one that has just ended by itself.
  spawnSync('sh', ['-c', `kill -9 ${processes(/--type=renderer/).join(' ')}`]);
  await until(() => site.hits.length > 35);
  for (const pid of processes(/--remote-debugging-pipe(?!.*--type=)/).slice(0, 1)) process.kill(pid, 'SIGKILL');
  expect((await done).code).toBe(0);
  expect((await read(file)).urls.filter(({ rendered }) => rendered)).toHaveLength(60);
  expect([...processes(), ...readdirSync(folder)]).toEqual([]);
});

test('rendering is spread over browsers that already run, which are left as they were', async () => {
  const executablePath = (await findChrome()) as string;
  const browsers = await Promise.all([1, 2].map(() => puppeteer.launch({ executablePath, args: QUIET_CHROME_FLAGS })));
  try {
    const used = new Set<unknown>();
    for (const browser of browsers)
      browser.on('targetchanged', (target) => target.url().includes('/p/') && used.add(browser));
    const site = await serve(tree(20));
    const result = await audit(
      site.url,
      { crawler: 'chrome', threads: 2 },
      { chromeEndpoints: browsers.map((browser) => browser.wsEndpoint()) },
    );
    expect([result.urls.filter(({ rendered }) => rendered).length, used.size]).toEqual([20, 2]);
    for (const browser of browsers) await expect.poll(async () => (await browser.pages()).length).toBe(1);
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
});

test('a browser that is not there gets one sentence, before the site is asked for anything', async () => {
  const site = await serve({});
  const failure = async (...flags: string[]) => (await cli('audit', site.url, '--crawler', 'chrome', ...flags)).stderr;
  expect(await failure('--chrome', scratch('exe'))).toMatch(/^There is no program at .*\.\n$/);
  expect(await failure('--chrome', process.execPath)).toMatch(/^.* did not start as a Chrome.*\.\n$/);
  expect(await failure('--chrome-endpoint', `ws://127.0.0.1:${site.port}/?token=secret`)).toMatch(
    /^Cannot connect to the browser at [\d.:]+: (?!.*secret).*\.\n$/,
  );
  expect(site.paths(/robots/)).toEqual([]);
});

test.each([
  ['darwin', '/Users/a/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge'],
  ['win32', 'C:\\Local\\Google\\Chrome\\Application\\chrome.exe'],
  ['linux', '/snap/bin/chromium'],
] as const)('on %s, Chrome is sought at %s', (platform, path) => {
  expect(chromeCandidates(platform, { LOCALAPPDATA: 'C:\\Local', PATH: '/bin:/snap/bin' }, '/Users/a')).toContain(path);
});
