import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { siteForTest } from '../support/browser-site.ts';
import { openSession } from './session.ts';

const session = await openSession();
const { user } = session;
const LOG = '[aria-label="Latest URLs"]';

test('a bad address and a bad setting each get a sentence, and start nothing', async () => {
  await session.prepare('not an address');
  await user.press('Start audit');
  await user.see('is not a web address', '[role="alert"]');

  const site = await siteForTest(1);
  await user.fill('Site address', site.url);
  await user.fill('Threads', '0');
  await user.press('Start audit');
  await user.see('Enter a whole number from 1 to 256.');
  expect(site.requests).toEqual([]);
});

test('a crawl streams, pauses, and resumes at a new pace', async () => {
  const site = await siteForTest(200);
  await session.prepare(site.url, '2');
  await user.press('Start audit');
  await user.see('/item/001', LOG);
  await user.see('Bottleneck: the rate limit');
  await user.press('Pause');
  await user.see('No request is being sent');
  expect(Number(await user.stat('Queued'))).toBeGreaterThan(0);

  await user.fill('Rate limit', '');
  await user.press('Resume');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});

test('a crawl says that it waits for Crawl-delay, and one button overrides it', async () => {
  const site = await siteForTest(
    200,
    ({ url }, response) =>
      url === '/robots.txt' && response.end('User-agent: Sitewalk\nCrawl-delay: 1\nDisallow: /private/'),
  );
  await session.prepare(site.url);
  await user.press('Start audit');
  await user.press('Ignore the delay');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});

test('an audit that was killed with its server is found again by the open tab, and resumes by itself', async () => {
  const site = await siteForTest(200);
  await session.prepare(site.url, '4');
  await user.press('Start audit');
  await user.see('/item/003', LOG);
  await session.kill();
  await user.see('Reconnecting');
  await session.restart();
  await user.see('/item/030', LOG);
  await user.fill('Rate limit', '');
  await user.see('Finished', 'header');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});

test('a site behind a password asks for it, and is then audited', async () => {
  const login = `Basic ${btoa('ann:open sesame')}`;
  const site = await siteForTest(
    3,
    ({ headers }, response) =>
      headers.authorization !== login && response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  await session.prepare(site.url);
  await user.press('Start audit');
  await user.press('Enter credentials');
  await user.fill('User name', 'ann');
  await user.fill('Password', 'open sesame');
  await user.press('Continue');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));

  await user.press('New audit');
  await user.see('HTML crawler');
  expect(await user.texts('.chip')).not.toContain('With a password');
});

test('a site that robots.txt closes is audited only when the user says so', async () => {
  const site = await siteForTest(
    3,
    ({ url }, response) => url === '/robots.txt' && response.end('User-agent: *\nDisallow: /'),
  );
  await session.prepare(site.url);
  await user.press('Start audit');
  await user.see('Ignore robots.txt and audit');
  expect(site.requests.filter(({ url }) => url?.startsWith('/item'))).toEqual([]);
  await user.press('Ignore robots.txt and audit');
  await user.see('Ignores robots.txt', '[aria-label="Settings used"]');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount + 1));
});

test('an address that leads to another site is audited there only when the user says so', async () => {
  const other = await siteForTest(2);
  const otherUrl = other.url.replace('127.0.0.1', 'localhost');
  const site = await siteForTest(0, (_request, response) => response.writeHead(301, { location: otherUrl }).end());
  await session.prepare(site.url);
  await user.press('Access');
  await user.fill('Cookies', 'session=for-the-first-site');
  await user.press('Start audit');
  await user.press(`Audit ${new URL(otherUrl).host} instead`);
  expect(await user.stat('Pages crawled')).toBe(String(other.pageCount));
  expect(other.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('the tester does not show an unreadable robots.txt as allowing everything', async () => {
  const site = await siteForTest(0, (_request, response) => response.writeHead(503).end());
  await user.press('robots.txt tester');
  await user.fill('Site to fetch robots.txt from', site.url);
  await user.press('Fetch robots.txt');
  await user.see('treat the whole site as blocked');
  expect(await user.texts('.verdicts li')).toEqual([]);
});

test('a URL list is opened from a file, and only its URLs are audited, as the chosen crawler', async () => {
  const site = await siteForTest(5);
  const file = join(session.folder, 'list.csv');
  await writeFile(file, `Address,Clicks\r\n${site.url}item/002,14\r\n${site.url}item/004,3\r\n`);
  await session.prepare('');
  await user.press('Access');
  await user.select('User agent', 'bingbot');
  await user.press('Source');
  await user.select('Find URLs by', 'list');
  await user.upload('Open a text, CSV or Excel file', file);
  await user.see('2 URLs');
  await user.press('Start audit');
  expect(await user.stat('Pages crawled')).toBe('2');
  const items = site.requests.filter(({ url }) => url?.startsWith('/item'));
  expect(new Set(items.map(({ url }) => url))).toEqual(new Set(['/item/002', '/item/004']));
  expect(items[0]?.headers['user-agent']).toContain('bingbot');
});

test('the sample site is audited with one button', async () => {
  await user.page.goto(`${session.url}#/`);
  await user.page.reload();
  await user.press('Audit the sample site');
  expect(Number(await user.stat('Pages crawled'))).toBeGreaterThan(100);
});

test('a page opened without the key says so, and shows no project', async () => {
  await user.page.goto(new URL('/', session.url).href);
  await user.see('This address has no valid key');
  expect(await user.texts('nav')).toEqual([]);
});
