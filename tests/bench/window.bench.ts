import { expect, test } from 'vitest';
import { openSession } from '../e2e/session.ts';
import { timeClick } from './on-screen.ts';

// AUDIT is a large finished audit. SITE is a large site on loopback, served by another process. Both need `npm run build`.
const { AUDIT = '', SITE = '', SECONDS = '30' } = process.env;

const session = await openSession();
const { user } = session;
const { page } = user;
page.setDefaultTimeout(600_000);

const SETTLED = '.table[aria-busy="false"] tr[tabindex]';

const time = timeClick.bind(null, page);

async function timeTable(table: string, filter: [column: string, value: string]): Promise<void> {
  await time(table, `.audit-side a[href$="/${table}"]`, SETTLED);
  // The time that it takes to read a screenful, in which the links are counted ahead.
  await new Promise((resolve) => setTimeout(resolve, 4_000));
  for (const [at, heading] of (await user.texts('th')).entries()) {
    const th = `th:nth-child(${at + 1})`;
    await time(`${table} by ${heading}`, `${th} button`, `.table[aria-busy="false"] ${th}[aria-sort]`);
  }
  await user.press(table === 'urls' ? 'URLs' : 'Links');
  await user.press('Filter');
  await user.select('Column', filter[0]);
  await user.select('Value', filter[1]);
  await time(`${table}: filter on ${filter[0]}`, '.filter-form [type="submit"]', `.filter-bar + ${SETTLED}`);
  await time('details', SETTLED, '.details .facts');
  await time('their inlinks', '.details .tabs :nth-child(2)', `.details ${SETTLED}`);
}

async function timeOtherScreens(): Promise<void> {
  await page.keyboard.press('Escape');
  const idle = '.audit-body:not(:has(.loading, .skeleton, [aria-busy="true"]))';
  for (const tab of ['tasks', 'findings', 'resources', 'redirects', 'sitemaps', 'jobs', 'report']) {
    const link = `.audit-side a[href$="/${tab}"]`;
    await time(tab, link, `.audit:has(${link}[aria-current="true"]) ${idle}`);
  }
  const startedAt = performance.now();
  await user.press('Save PDF');
  await session.download('.pdf');
  console.log(`${String(Math.round(performance.now() - startedAt)).padStart(6)} ms  the PDF`);
}

test.skipIf(!AUDIT)('how long the window waits on a large audit', async () => {
  await user.upload('Open an audit file', AUDIT);
  await user.stat('Pages crawled');
  await user.press('New audit');
  // A new process has nothing of the audit in memory.
  await session.kill();
  await session.restart();
  await page.reload();
  await time('open', '.start-more a[href*="audit/"]', '.top-tasks a');
  await timeTable('urls', ['title', 'a']);
  await timeTable('links', ['region', 'main']);
  await timeOtherScreens();
  expect(await user.texts('[role="alert"]')).toEqual([]);
});

test.skipIf(!SITE)('the longest task of the window during a crawl at full speed', async () => {
  await session.prepare(SITE);
  await user.press('Own server');
  await user.press('Scope');
  await user.toggle('Check external links');
  await user.press('Start audit');
  await user.see('Latest URLs');
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  for (const view of ['Crawl', 'URLs', 'Links']) {
    await user.press(view);
    for (let step = 0; step < 5; step++) {
      await new Promise((resolve) => setTimeout(resolve, (Number(SECONDS) * 1_000) / 15));
      if (view !== 'Crawl') await user.press('Refresh');
    }
    const durations = await tasks.evaluate((all) => all.splice(0));
    console.log(
      `${view}: ${durations.length} tasks over 50 ms, the longest ${Math.max(0, ...durations)} ms`,
      await user.texts('output'),
    );
  }
  expect(await user.texts('header .badge')).toContain('Running');
});
