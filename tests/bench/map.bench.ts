import { monitorEventLoopDelay } from 'node:perf_hooks';
import { test } from 'vitest';
import { crawlMap, markPages } from '../../src-main/analysis/crawl-map.ts';
import { openResults } from '../../src-main/app/results.ts';
import { MapView } from '../../src-shared/api/map.ts';
import { openSession } from '../e2e/session.ts';
import { timeClick } from './on-screen.ts';

// AUDIT is a large finished audit. SITE is a large site on loopback, served by another process.
const { AUDIT = '', SITE = '' } = process.env;
const READY = '[data-waiting="false"] [aria-label="Crawl map"][aria-busy="false"]';
const WATCH_MS = 30_000;

const session = await openSession();
const { user } = session;

async function report(jobs: Record<string, () => Promise<unknown>>): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  delays.enable();
  for (const [name, job] of Object.entries(jobs)) {
    const startedAt = performance.now();
    delays.reset();
    await job();
    console.log(
      `${name}: ${Math.round(performance.now() - startedAt)} ms (loop held ${Math.round(delays.max / 1e6)} ms)`,
    );
  }
  delays.disable();
}

test.skipIf(!AUDIT)('the map in the engine', async () => {
  const { site, close } = await openResults(AUDIT);
  const draw = (choices: Partial<MapView>) => () => crawlMap(site, MapView.parse(choices));
  await report({
    'first map': draw({}),
    'colour by worst finding': () => crawlMap(site, MapView.parse({}), 'severity'),
    search: () => markPages(site, MapView.parse({}), 'ab'),
    'radial layout': draw({ layout: 'radial' }),
    unfolded: draw({ detail: 'all' }),
    'unfolded tree': draw({ detail: 'all', layout: 'tree' }),
    directories: draw({ structure: 'directories' }),
  });
  await close();
});

test.skipIf(!AUDIT)('the map on screen, with WebGL in software', async () => {
  const { page } = user;
  page.setDefaultTimeout(600_000);
  const painted = async () => {
    await page.waitForSelector(READY);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  };
  await user.upload('Open an audit file', AUDIT);
  await user.stat('Pages crawled');
  await timeClick(page, 'first picture', '.audit-side a[href$="/map"]', '[data-sketched]');
  await report({ 'then, until it can be moved': painted });
  if (!(await page.$('[aria-label^="Unfold"]'))) return;
  await report({
    'unfolded picture': () => page.click('[aria-label^="Unfold"]').then(() => painted()),
    'search, unfolded': () =>
      user
        .fill('Find pages', 'ab')
        .then(() => user.see('found', 'output'))
        .then(() => painted()),
  });
});

test.skipIf(!SITE)('long tasks while the map grows', async () => {
  await session.prepare(SITE);
  await user.press('Start audit');
  await user.page.waitForSelector('.live-map canvas');
  const lengths = await user.page.evaluate(async (ms) => {
    const seen: number[] = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    await new Promise((done) => setTimeout(done, ms));
    return seen;
  }, WATCH_MS);
  console.log(`tasks over 50 ms: ${lengths.length}; the longest: ${Math.max(0, ...lengths)} ms`);
});
