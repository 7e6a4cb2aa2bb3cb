import { expect, test, vi } from 'vitest';
import { openSession } from '../e2e/session.ts';
import { WAIT_OPTIONS } from '../support/app.ts';
import { userOf } from '../support/browser.ts';
import { siteForTest } from '../support/browser-site.ts';

const session = await openSession();
const admin = session.user;
/** A browser context shares nothing with another, and has a window of its own. */
const colleague = userOf(await (await admin.page.browser().createBrowserContext()).newPage());

const visit = (page: string) => admin.page.goto(`${session.url}#/team/${page}`);

async function start(address: string, rate: string): Promise<void> {
  await session.prepare(address, rate);
  await admin.press('Start audit');
}

test('the admin makes a key, with which a colleague gets in, but not onto the server’s network', async () => {
  await visit('settings/keys');
  await admin.fill('Name of the new key', 'Laptop');
  await admin.press('Make a key');
  await admin.see('Pass this address on to Laptop');
  await colleague.page.goto((await admin.texts('.fresh-key'))[0] ?? '');
  await colleague.fill('Site address', (await siteForTest(0)).url);
  await colleague.press('Start audit');
  await colleague.see('on the server’s own network');
  expect(await colleague.texts('a[href$="team/settings"]')).toEqual([]);
});

test('two browsers watch one audit through a restart in mid-crawl, and the queued one follows it', async () => {
  const [site, next] = [await siteForTest(150), await siteForTest(2)];
  await start(site.url, '3');
  await admin.see('/item/003');
  const { hash } = new URL(admin.page.url());
  await colleague.page.evaluate((to) => location.assign(to), hash);
  await colleague.see('/item/004');
  await start(next.url, '');
  await admin.see('is queued');
  await admin.press('See the queue');
  await admin.see('concurrent audits are switched off', '[aria-label="Waiting"]');
  await admin.page.evaluate((to) => location.assign(to), hash);

  await session.kill();
  await colleague.see('Reconnecting');
  const heard = site.requests.length;
  await session.restart();
  await vi.waitUntil(() => site.requests.length > heard + 3, WAIT_OPTIONS);
  const latest = site.requests.at(-1)?.url ?? '';
  for (const user of [admin, colleague]) await user.see(latest);
  expect(next.requests).toEqual([]);

  await colleague.fill('Rate limit', '');
  for (const user of [admin, colleague]) expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
  await vi.waitUntil(() => next.requests.some(({ url }) => url === '/item/002'), WAIT_OPTIONS);
}, 120_000);

test('two schedules at one time are warned of, and spread', async () => {
  await visit('schedules');
  for (const count of [1, 2]) {
    await admin.press('Add a schedule');
    await admin.press('Save schedule');
    await admin.page.waitForSelector(`[aria-label="Schedules"] > li:nth-child(${count})`);
    await admin.page.waitForSelector('dialog', { hidden: true });
  }
  await admin.press('Spread them out');
  await admin.press('Move them');
  await admin.see('Every Tuesday at 01:00', '[aria-label="Schedules"]');
  expect((await admin.texts('main'))[0]).not.toContain('pile up');
});

test('a changed capacity reaches the colleague’s screen, and a revoked key closes it', async () => {
  await colleague.page.evaluate(() => location.assign('#/team/queue'));
  await visit('settings');
  await admin.see('Suggested for 2 users: 2 to 3');
  await admin.fill('Capacity', '16');
  await admin.fill('Reserved for people', '3');
  await admin.press('Save');
  await colleague.see('of 16: 0 crawling, 3 reserved');

  await admin.press('Keys');
  await admin.press('Revoke');
  await admin.press('Revoke the key');
  await colleague.see('This address has no valid key');
  expect(colleague.faults).toEqual([]);
});
