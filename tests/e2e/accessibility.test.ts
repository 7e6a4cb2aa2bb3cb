import { join } from 'node:path';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { siteForTest } from '../support/browser-site.ts';
import { openSession } from './session.ts';

// With SHOTS naming a folder, each screen is also photographed into it.
const { SHOTS } = process.env;

const session = await openSession();
const { user } = session;
const { page } = user;
await page.setViewport({ width: 1280, height: 720 });

const ROWS = 'tbody tr[tabindex]';
const VIEWS = '[aria-label="Views of this audit"]';

/** In both themes, axe-core must find nothing serious, and nothing may stick out of the smallest window. */
async function inspect(name: string): Promise<void> {
  await page.waitForFunction(() => !document.querySelector('.loading, .skeleton, [aria-busy="true"]'));
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const theme of ['light', 'dark']) {
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: theme }]);
    const faults = await page.evaluate(
      async (rules) => {
        await new Promise(requestAnimationFrame);
        const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
          resultTypes: ['violations'],
          ...rules,
        });
        return violations
          .filter(({ impact }) => impact === 'serious' || impact === 'critical')
          .flatMap(({ id, nodes }) =>
            nodes.slice(0, 3).map(({ html, any }) => `${id}: ${html.slice(0, 120)} ${any[0]?.message ?? ''}`),
          );
      },
      theme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {},
    );
    expect.soft(faults, `${name}, ${theme}`).toEqual([]);
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `${name.replace(/\W+/g, '-')}-${theme}.png`) });
  }
  expect
    .soft(await page.$eval('html', ({ scrollWidth, scrollHeight }) => [scrollWidth, scrollHeight]), name)
    .toEqual([1280, 720]);
}

/** Clicks each of these in turn. */
async function inspectEach(prefix: string, selector: string): Promise<void> {
  await page.waitForSelector(selector);
  for (const [at, name] of (await user.texts(selector)).entries()) {
    await (await page.$$(selector))[at]?.click();
    await page.waitForFunction(
      (all, at) => document.querySelectorAll(all)[at]?.ariaCurrent === 'true',
      {},
      selector,
      at,
    );
    await inspect(`${prefix} ${name}`);
  }
}

async function inspectOpened(name: string, button: string | (() => Promise<void>)): Promise<void> {
  await (typeof button === 'string' ? user.press(button) : button());
  await page.waitForSelector('dialog[open], .overlay');
  await inspect(name);
  await page.keyboard.press('Escape');
  await page.waitForSelector('dialog[open], .overlay', { hidden: true });
}

const TIMEOUT_MS = 300_000;

test('the screens outside an audit', { timeout: TIMEOUT_MS }, async () => {
  await inspectEach('main', '.sidebar a.item');
  await inspectEach('administration', '[aria-label="Groups of settings"] a');
  await user.press('New audit');
  await user.choose('Settings', '.start');
  await inspectEach('settings', '.settings-groups .item');
});

test('a running crawl, its provisional results, and its pause', { timeout: TIMEOUT_MS }, async () => {
  const site = await siteForTest(900);
  await session.prepare(site.url, '2');
  await user.press('Start audit');
  await user.see('/item/003');
  await inspect('running');
  await user.press('URLs');
  await user.see('Provisional');
  await inspect('running URLs');
  await user.press('Pause');
  await user.see('No request is being sent');
  await user.press('Crawl');
  await inspect('paused');
  await user.press('Stop');
  await user.see('Stopped', 'header');
});

test('every view of an audit, with its dialogs and details', { timeout: TIMEOUT_MS }, async () => {
  await user.press('New audit');
  await page.reload();
  await user.press('Audit the sample site');
  await user.see('Coverage');
  const first = page.url();
  await user.press('Audit again');
  await page.waitForFunction((url) => location.href !== url && document.querySelector('.top-tasks'), {}, first);
  await inspectEach('audit', `${VIEWS} a[aria-current]`);

  await inspectEach('jobs', '.job-tabs a');
  await user.press('Tasks');
  await inspectOpened('accepting', 'Accept');
  await inspectOpened('deleting', 'Delete audit');
  await inspectOpened('palette', () => page.click('.palette-button'));
  await user.press('Overview');
  await inspectOpened('health', 'How it is scored');
  await user.press('URLs');
  for (const button of ['Filter', 'Columns', 'Saved views', 'Export']) await inspectOpened(`URLs ${button}`, button);
  await user.fill('Search URLs', 'no such text');
  await user.see('No URL matches');
  await inspect('URLs none');
  await user.fill('Search URLs', 'cairn-backpack');
  await user.choose('/products/cairn-backpack', ROWS);
  await user.see('Facts', '.details');
  await inspectEach('details', '.details .tabs button');

  await user.press('Rules');
  await inspectEach('rules', '.settings-groups .item');
  await user.choose('Sample shop', '.sidebar');
  await inspect('project');
});
