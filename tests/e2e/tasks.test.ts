import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startSite } from '../support/browser-site.ts';
import { openSession } from './session.ts';

// One consultant's round, in order: audit, judge, have a fault fixed, and audit again.

const ROWS = 'tbody tr[tabindex]';
const TASKS = `[aria-label="Tasks table"] ${ROWS}`;
const TASK = '[aria-label="Task"]';
const CHANGES = `[aria-label="Changes table"] ${ROWS}`;

/** Pages that the site's developer has put up since it started. */
const published = new Map<string, string>();
let hangs = false;
const site = await startSite(6, ({ url = '' }, response) => {
  if (hangs) return true;
  return published.has(url) && response.writeHead(200, { 'content-type': 'text/html' }).end(published.get(url));
});
afterAll(site.close);
const session = await openSession();
const { user } = session;

const csv = async (ending: string) =>
  parse<Record<string, string>>((await session.download(ending)).text, { columns: true, bom: true });
const openTab = (name: string) => user.choose(name, '[aria-label="Views of this audit"]');

async function health(): Promise<number> {
  await openTab('Overview');
  return Number(
    await user.page
      .locator('[aria-busy="false"] .health-ring text')
      .map((text) => text.textContent)
      .wait(),
  );
}

async function saveRules(): Promise<void> {
  await user.press('Save rules');
  await user.see('Rules saved');
  await user.page.goBack();
}

beforeAll(async () => {
  await session.prepare(site.url);
  await user.press('Extraction');
  await user.press('Add extractor');
  await user.fill('Name of extractor 1', 'First link');
  await user.fill('Expression of extractor 1', 'a:first-of-type@href');
  await user.press('Start audit');
  await user.see('Health score');
});

test('an extractor is a column of the URL table', async () => {
  await openTab('URLs');
  await user.see('/item/006', ROWS);
  const column = (await user.texts('th')).indexOf('First link') + 1;
  expect(await user.texts(`${ROWS} td:nth-child(${column})`)).toContain('/hostile');
});

test('the tasks are exported as they are listed', async () => {
  await openTab('Tasks');
  await user.see('/missing', TASKS);
  await user.pick('Export tasks', 'CSV');
  const titles = await user.texts('.task-name');
  expect((await csv('-tasks.csv')).map(({ title }) => title).slice(0, titles.length)).toEqual(titles);
});

test('an accepted finding needs a reason, raises the score, never reads as passed, and can be taken back', async () => {
  const before = await health();
  await openTab('Findings');
  await user.page.locator('a[href*="descriptions%2Fmissing"]').click();
  await user.page.waitForSelector('a[href*="descriptions%2Fmissing"][aria-current="true"]');
  await user.press('Accept');
  await user.press('Every URL');
  await user.press('Accept for this project');
  await user.see('Give a reason', 'dialog');
  await user.fill('Reason', '<b>Written by the agency</b>');
  await user.press('Accept for this project');
  await user.see('Found, and accepted', '.empty');
  expect(await health()).toBeGreaterThan(before);

  await openTab('Accepted');
  await user.see('<b>Written by the agency</b>', ROWS);
  expect(await user.texts(ROWS)).toHaveLength(site.pageCount - 1);
  await user.press('Take back');
  await user.see('Nothing is accepted');
  expect(await health()).toBe(before);
});

test('a threshold and a severity change the findings with no new crawl', async () => {
  const requests = site.requests.length;
  await user.press('Rules');
  await user.press('Thresholds');
  await user.fill('Longest title', '17');
  await user.press('Severities');
  await user.select('Title is too long', 'critical');
  await saveRules();
  await user.see('critical', '[aria-label="What to fix first"] header');
  await openTab('Findings');
  await user.see('Title is too long', '.check-detail h2');
  expect(await user.texts('.check-detail header .badge')).toEqual(['Critical']);
  expect(site.requests).toHaveLength(requests);
});

test('a segment with a bad pattern is refused; a good one filters each view, and outlasts a reload', async () => {
  await openTab('Overview');
  await user.page.select('[aria-label="Segment"]', ' edit');
  await user.press('Add segment');
  await user.fill('Name of segment 1', 'Items');
  await user.fill('Pattern of segment 1', '^/item/(');
  await user.press('Save rules');
  await user.see('^/item/(', '[role="alert"]');
  await user.fill('Pattern of segment 1', '^/item/');
  await user.press('Save rules');
  await user.page.waitForSelector('::-p-text(Discard changes)', { hidden: true });
  await user.page.goBack();

  await user.select('Segment', 'Items');
  await user.see('Items', '[aria-label="Health score"]');
  await user.page.reload();
  expect(await user.stat('Pages crawled')).toBe('6');
  await openTab('URLs');
  await user.see('6 URLs', 'output');
  await openTab('Tasks');
  await user.see('Verify fix');
  expect((await user.texts(TASKS)).join()).not.toContain('/missing');
  await user.page.select('[aria-label="Segment"]', '');
});

test('a task is verified as still open, then as fixed, and keeps its findings', async () => {
  await openTab('Overview');
  await user.choose('/missing', '.top-tasks');
  await user.see('/missing', `${TASK} h2`);
  hangs = true;
  const asked = site.requests.length;
  await user.press('Verify fix');
  await vi.waitUntil(() => site.requests.length > asked, 30_000);
  await user.press('Cancel');
  await user.see('Verify fix', TASK);
  expect((await user.texts(TASK))[0]).not.toMatch(/as of|Not verified/);
  hangs = false;

  await user.press('Verify fix');
  await user.see('Still open, as of', TASK);
  const findings = await user.texts(`${TASK} ${ROWS}`);

  published.set('/missing', '<title>Back again</title><h1>Back</h1><a href="/">Home</a>');
  await user.press('Verify fix');
  await user.see('Fixed, as of', TASK);
  await user.see('Fixed', TASKS);
  expect(findings).not.toEqual([]);
  expect(await user.texts(`${TASK} ${ROWS}`)).toEqual(findings);
});

test('the next audit keeps the extractor, shows what was fixed, and raises a page that became noindex', async () => {
  await openTab('Changes');
  await user.see('There is no earlier audit');
  published.set('/item/002', '<title>Title of /item/002</title><meta name="robots" content="noindex"><h1>Heading</h1>');
  await user.press('Audit again');
  await user.see('Extracts First link');
  await openTab('Changes');
  await user.see('1 page can no longer be indexed');
  await user.press('See which');
  await user.see('1 change', 'output');
  await user.see('/item/002', CHANGES);

  const fixed = await user.stat('Fixed');
  await user.choose('Fixed', '.stats');
  await user.see('/missing', CHANGES);
  await user.pick('Export', 'CSV');
  const rows = await csv('-changes.csv');
  expect(rows.map(({ change }) => change)).toEqual(Array(Number(fixed)).fill('fixed'));

  await user.select('Segment', 'Items');
  await user.page.waitForSelector(`${CHANGES} ::-p-text(/missing)`, { hidden: true });
  expect(Number(await user.stat('Fixed'))).toBeLessThan(Number(fixed));
  await user.page.select('[aria-label="Segment"]', '');
});

test('what a shorter audit did not reach is not checked, and its point in the trends is hollow', async () => {
  await session.prepare(site.url);
  await user.press('Limits');
  await user.fill('Page limit', '3');
  await user.press('Start audit');
  await user.see('Part of the site');
  await openTab('Changes');
  await user.see('Not checked is not fixed');
  expect([await user.stat('Fixed'), await user.stat('URLs removed')]).toEqual(['0', '0']);

  await user.page.locator('.audit-switcher').click();
  await user.choose('The project and its trends', '[role="menu"]');
  await user.see('A hollow point');
  const points = await user.page.$$eval('[aria-label="Pages crawled"] a', (links) =>
    links.map((link) => [link.textContent?.split(': ')[1], link.querySelector('.partial') !== null]),
  );
  expect(points).toEqual([
    [String(site.pageCount), false],
    [String(site.pageCount), false],
    ['3', true],
  ]);
});
