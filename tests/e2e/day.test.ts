import type { ServerResponse } from 'node:http';
import { parse } from 'csv-parse/sync';
import type { MenuItemConstructorOptions } from 'electron';
import { beforeAll, expect, test, vi } from 'vitest';
import { menuTemplate } from '../../src-main/desktop/menu.ts';
import { COMMANDS } from '../../src-shared/commands.ts';
import { siteForTest } from '../support/browser-site.ts';
import { openSession } from './session.ts';

// One consultant's day with the sample shop, and with a crawl that is still running.

const session = await openSession();
const { user } = session;
const { page } = user;
const DETAILS = '[aria-label="URL details"]';
const ROWS = 'tbody tr[tabindex]';

const shows = (selector: string, texts: unknown) =>
  vi.waitFor(async () => expect(await user.texts(selector)).toEqual(texts), 30_000);
const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

async function withKey(modifier: 'Control', key: 'k' | 'c'): Promise<void> {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

async function filter(column: string, condition: string, value?: string): Promise<void> {
  await user.press('Filter');
  await user.select('Column', column);
  await user.select('Condition', condition);
  if (value !== undefined) await user.select('Value', value);
  await user.press('Apply');
}

async function openUrl(path: string): Promise<void> {
  await user.press('Overview');
  await user.fill('URL to look up', path);
  await user.press('Find out why');
  await user.see('Facts', DETAILS);
}

beforeAll(async () => {
  await page.setViewport({ width: 1280, height: 720 });
  await page
    .browserContext()
    .overridePermissions(new URL(session.url).origin, ['clipboard-read', 'clipboard-sanitized-write']);
  await user.press('Audit the sample site');
  await user.see('Coverage');
});

test('every number and bar of the overview opens exactly that many rows', { timeout: 300_000 }, async () => {
  await page.waitForSelector('.top-tasks a');
  const figures = await page.$$eval('.overview a:is(.stat, .bar, .column, .chip, .tally)', (links) =>
    links.map((link) => ({
      href: link.getAttribute('href') as string,
      figure: (link.querySelector('strong, .number') ?? link).textContent.match(/[\d,]+/)?.[0],
    })),
  );
  expect(figures.length).toBeGreaterThan(25);
  for (const { href, figure } of figures) {
    await page.locator(`.overview a[href="${href}"]`).click();
    if (href.includes('/tasks'))
      await page.waitForSelector(`[aria-label="Tasks table"] [aria-rowcount="${Number(figure) + 1}"]`);
    else await shows('output', [expect.stringMatching(`^${figure} URLs?$`)]);
    await user.press('Back');
  }
  await user.see('Coverage');
  for (const chart of ['status', 'depth', 'response time']) {
    const counts = await user.texts(`[aria-label="Pages by ${chart}"] .number`);
    expect(String(counts.reduce((sum, text) => sum + Number(text), 0))).toBe(await user.stat('Pages crawled'));
  }
  await user.choose('Broken link to /size-guide', '.top-tasks');
  await user.press('Explore 10 pages');
  await shows('output', ['10 URLs']);
});

test('a view is filtered, given columns, sorted and saved, and its export is what it shows', async () => {
  await user.press('URLs');
  await filter('url', 'starts-with', 'http');
  await filter('depth', 'is', '1');
  await filter('indexability', 'is-not', 'indexable');
  await shows(`${ROWS} td:first-child`, ['/offers', '/sale']);
  await user.press('Columns');
  for (const column of ['Title', 'Words', 'Response', 'Inlinks', 'Redirects to']) await user.toggle(column);
  await user.press('Move Depth earlier');
  await page.keyboard.press('Escape');
  await user.press('URL');
  await user.press('URL');
  await shows('th', ['URL', 'Status', 'Depth', 'Indexability', 'Redirects to']);
  await shows(`${ROWS} td:first-child`, ['/sale', '/offers']);

  await user.press('Saved views');
  await user.press('Save this view');
  await user.fill('Name', 'Near the top');
  await user.press('Save');
  await user.see('View saved');
  await user.press('Clear');
  await user.press('Columns');
  await user.press('Reset');
  await page.reload();
  await user.see('Title', 'th');
  await user.press('Saved views');
  await user.press('Near the top');
  await shows('output', ['2 URLs']);

  await user.pick('Export', 'CSV');
  const [names, ...rows] = parse((await session.download('-urls.csv')).text, { bom: true });
  expect(names).toEqual(['url', 'status', 'depth', 'indexability', 'redirect_to']);
  expect(rows.map(([url = '', status]) => [new URL(url).pathname, status])).toEqual([
    ['/sale', '301'],
    ['/offers', '301'],
  ]);

  await user.press('Saved views');
  await user.press('Delete the view Near the top');
  await user.press('Delete');
  await page.waitForSelector('dialog', { hidden: true });
  await user.press('Saved views');
  await user.see('A view keeps');
  await page.keyboard.press('Escape');
});

test('a pattern that cannot be used says so, and Back takes it away', async () => {
  await user.press('Links');
  await filter('anchor', 'matches', '(');
  await user.see('regular expression cannot be used', '[role="alert"]');
  await user.press('Back');
  await filter('status', 'is', '500');
  await shows(`${ROWS} td:nth-child(2)`, ['/track-order']);
});

test('resources, redirects and sitemaps have tables, and a cell’s menu filters and copies', async () => {
  await user.press('Resources');
  await filter('status', 'at-least', '400');
  await user.choose('/images/compass.svg', ROWS);
  await user.press('References');
  await shows(`${DETAILS} .references .muted`, Array(10).fill('Image'));

  await user.press('Redirects');
  await user.see('Loop', ROWS);
  await page.locator(`${ROWS} ::-p-text(Temporary)`).click({ button: 'right' });
  await user.choose('Only rows like this', '[role="menu"]');
  await shows(`${ROWS} td:first-child`, ['/shops', '/stockists']);
  await page.locator(`${ROWS} td`).click({ button: 'right' });
  await user.choose('Copy URL', '[role="menu"]');
  await user.see('URL copied');
  expect(await clipboard()).toMatch(/^http:.*\/shops$/);

  await user.press('Sitemaps');
  await user.see('/sitemap.xml', '.sitemap-files');
  const [listed = ''] = await user.texts('.sitemap-files span:last-child');
  await user.choose('/sitemap.xml', '.sitemap-files');
  await shows('output', [listed.replace('URLs', 'listed URLs')]);
});

test('the details of a URL hold its chain, preview, headers and structured data', async () => {
  await openUrl('/stockists');
  await shows('.chain .link', ['/stockists', '/shops', '/stockists']);
  await user.see('a loop', DETAILS);
  await user.choose('/shops', '.chain');
  await shows(`${DETAILS} h2`, [expect.stringMatching(/\/shops$/)]);
  await user.press('Back');
  await shows(`${DETAILS} h2`, [expect.stringMatching(/\/stockists$/)]);

  await openUrl('/products/cairn-backpack');
  await user.see('Cairn', '.search-preview .title');
  await user.press('Headers');
  await user.see('text/html', '.headers');
  await user.press('Markup');
  await user.see('"@type": "Product"', DETAILS);
});

test('the keyboard alone finds a view, walks a table, and opens, copies and closes a URL', async () => {
  await withKey('Control', 'k');
  await page.waitForSelector('dialog input:focus');
  await page.keyboard.type('urls');
  await page.keyboard.press('Enter');
  await user.see('/about', ROWS);
  await page.keyboard.press('/');
  await page.waitForSelector('[aria-label="Search URLs"]:focus');
  for (let stops = 0; stops < 60 && !(await page.$('tr:focus')); stops++) await page.keyboard.press('Tab');
  expect(await user.texts('tr:focus')).toHaveLength(1);
  await page.keyboard.press('End');
  const last = await page.$eval('table', (table) => table.ariaRowCount);
  await page.waitForSelector(`tr[aria-rowindex="${last}"]:focus`);
  await page.keyboard.press('Home');
  await page.waitForSelector('tr[aria-rowindex="2"]:focus');
  await page.keyboard.press('Enter');
  await page.waitForSelector('tr[aria-current="true"]');
  await page.keyboard.press('ArrowDown');
  await shows(`${DETAILS} h2`, [expect.stringMatching(/\/about$/)]);
  await withKey('Control', 'c');
  expect(await clipboard()).toMatch(/\/about$/);
  await page.keyboard.press('Escape');
  await shows(DETAILS, []);

  await withKey('Control', 'k');
  await page.waitForSelector('dialog input:focus');
  await page.keyboard.type('track-order');
  await user.see('/track-order', '[cmdk-item][data-selected="true"]');
  await shows('[cmdk-group-heading]', ['URLs', 'Tasks']);
  await page.keyboard.press('Enter');
  await user.see('Server error', DETAILS);
});

test('the native menus hold every command, and run them in the page', async () => {
  const items = menuTemplate({ executeJavaScript: (script) => page.evaluate(script) }).flatMap(
    ({ submenu = [] }) => submenu as MenuItemConstructorOptions[],
  );
  expect(items.flatMap(({ id }) => id ?? []).sort()).toEqual(Object.keys(COMMANDS).sort());
  const click = (label: string) => (items.find((item) => item.label === label) as { click(): void }).click();
  click('Findings');
  await shows('h1', ['Findings']);
  click('Back');
  await shows('h1', ['URLs']);
});

test('a running crawl can be browsed, as provisional, and then turns into its results', async () => {
  let held: ServerResponse | undefined;
  const site = await siteForTest(30, ({ url }, response) => {
    if (url !== '/item/030' || held) return false;
    held = response;
    return true;
  });
  await session.prepare(site.url);
  await user.fill('Response timeout', '300');
  await user.press('Start audit');
  await user.see('/item/029');
  await user.press('URLs');
  await user.see('Provisional');
  await vi.waitFor(async () => {
    await user.press('Refresh');
    expect(await user.texts('output')).toEqual([`${site.pageCount - 1} URLs`]);
  }, 30_000);
  expect(await user.texts('th')).not.toContain('Indexability');
  await user.choose('/item/001', ROWS);
  await user.see('Title of /item/001', DETAILS);
  expect((await user.texts(DETAILS))[0]).not.toMatch(/Findings|Depth|Indexab/);
  await user.press('Inlinks');
  await user.see('To /item/001', DETAILS);
  await user.press('Links');
  await shows('output', ['63 links']);

  held?.writeHead(404).end();
  await user.see('Finished', 'header');
  await user.see('Export', '.toolbar');
  expect((await user.texts('main'))[0]).not.toContain('Provisional');
});

test('a preset sets a pace that the server accepts', async () => {
  await user.press('New audit');
  await user.press('Gentle');
  await user.see('Up to 1 page a second');
  await user.press('Standard');
  await shows('.chip.changed', []);
  await user.press('Own server');
  await user.see('No rate limit');
  const site = await siteForTest(3);
  await user.fill('Site address', site.url);
  await user.press('Start audit');
  expect(await user.stat('Pages crawled')).toBe(String(site.pageCount));
});
