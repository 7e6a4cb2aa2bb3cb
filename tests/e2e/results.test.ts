import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { HOSTILE_TITLE, startSite } from '../support/browser-site.ts';
import { openSession } from './session.ts';

const site = await startSite(300);
const session = await openSession();
const { user } = session;
const DETAILS = '[aria-label="URL details"]';
const ROWS = 'tbody tr[tabindex]';

beforeAll(async () => {
  await session.prepare(site.url.replace('http://', ''));
  await user.press('Start audit');
  await user.see('Coverage');
});

test('a finding lists its URLs with evidence, and a check that did not run is not among the passed', async () => {
  await user.press('Findings');
  await user.page.locator('a[href*="broken-internal"]').click();
  await user.page.waitForSelector('a[href*="broken-internal"][aria-current="true"]');
  await user.see('/missing', ROWS);
  expect(await user.texts(ROWS)).toHaveLength(1);

  const groupOf = (check: string) =>
    user.page.$eval(`a[href*="${check}"]`, (link) => link.closest('details')?.querySelector('summary')?.textContent);
  expect(await groupOf('noindex-added')).toContain('Not run');
  expect(await groupOf('internal-5xx')).toContain('Passed');
  await user.choose('Not run', 'summary');
  await user.page.locator('a[href*="noindex-added"]').click();
  await user.see('this audit says nothing about this fault');
});

test('the URL table draws only what is in view, sorts, and scrolls to its last row', async () => {
  await user.press('URLs');
  await user.press('URL');
  await user.page.waitForSelector('th[aria-sort="ascending"]');
  await user.see('/hostile', ROWS);
  expect((await user.texts(ROWS)).length).toBeLessThan(60);
  await user.page.$eval('.table', (table) => table.scrollTo(0, table.scrollHeight));
  await user.see('/missing', ROWS);
  expect((await user.texts(`${ROWS} td:first-child`)).slice(-2)).toEqual(['/item/300', '/missing']);
});

test('the export holds exactly the rows that a search leaves', async () => {
  await user.press('URLs');
  await user.fill('Search URLs', 'item/01');
  await user.see('10 URLs', 'output');
  await user.pick('Export', 'CSV');
  const rows = parse<Record<string, string>>((await session.download('-urls.csv')).text, { columns: true, bom: true });
  expect(rows.map(({ url }) => url).sort()).toEqual(Array.from({ length: 10 }, (_, n) => `${site.url}item/01${n}`));
});

test('markup in a crawled title is shown as text', async () => {
  await user.press('URLs');
  await user.fill('Search URLs', 'hostile');
  await user.see('1 URL', 'output');
  await user.choose('/hostile', ROWS);
  await user.see(HOSTILE_TITLE, DETAILS);
  expect(await user.page.evaluate(() => 'hacked' in window || document.querySelector('main img'))).toBeNull();
  await user.choose('Inlinks', `${DETAILS} .tabs`);
  await user.see('To /hostile', DETAILS);
});

test('a URL says why it was not crawled', async () => {
  await user.press('Overview');
  await user.fill('URL to look up', '/private/plans');
  await user.press('Find out why');
  await user.see('Why was it not crawled?', DETAILS);
  expect((await user.texts(DETAILS))[0]).toContain('robots.txt');
});

test('the robots.txt tester starts from the audited rules and follows edits', async () => {
  await user.press('robots.txt');
  await user.fill('URLs or paths', '/private/plans\n/item/001');
  await user.see('Blocked', '.verdicts');
  expect(await user.texts('.verdicts .badge')).toEqual(['Blocked', 'Allowed']);
  await user.fill('robots.txt rules', 'User-agent: Googlebot\nDisallow: /item');
  await user.see('Disallow: /item', '.verdicts');
  expect(await user.texts('.verdicts .badge')).toEqual(['Allowed', 'Blocked']);
});

test('the chosen theme outlasts a reload', async () => {
  const background = () => user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await user.press('Light theme');
  const light = await background();
  await user.press('Dark theme');
  await user.page.reload();
  await user.see('Overview');
  expect(await background()).not.toBe(light);
});

test('a saved copy opens again after its audit is deleted', async () => {
  await user.press('Save a copy');
  const copy = await session.download('.sitewalk');
  await user.press('Delete audit');
  await user.press('Delete');
  await user.see('Each site you audit gets a project here');
  await user.upload('Open an audit file', copy.path);
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});
