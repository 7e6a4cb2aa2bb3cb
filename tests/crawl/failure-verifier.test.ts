import { expect, test } from 'vitest';
import { FailureVerifier } from '../../src-main/crawl/failure-verifier.ts';
import { HealthChecker } from '../../src-main/crawl/health-checker.ts';
import type { Attempt } from '../../src-main/crawl/visitor.ts';
import type { Pacing } from '../../src-shared/settings.ts';
import { createResponse, createScheduler } from '../support/scheduler.ts';
import { range } from '../support/site.ts';

const ORIGIN = 'http://site.test';
type GetStatus = (request: { path: string; method: string; timeMs: number }) => number;

/** A verifier and a health checker on a simulated site, of which `/good` has worked. */
function createVerifier(getStatus: GetStatus, { pacing = {} as Partial<Pacing>, hasBaseline = true } = {}) {
  const { clock, scheduler, controller } = createScheduler(pacing);
  const { signal } = controller;
  const fetchPage = async (url: string, { method = 'GET' } = {}) =>
    createResponse({ status: getStatus({ path: url.slice(ORIGIN.length), method, timeMs: clock.getTimeMs() }) });
  const healthChecker = new HealthChecker({
    clock,
    signal,
    fetchPage,
    browser: null,
    ttfbLimitMs: 10_000,
    isAllowed: () => true,
    login: { isUsed: false, formIsUsual: false },
    baselineOrigins: hasBaseline ? [ORIGIN] : [],
  });
  healthChecker.add(`${ORIGIN}/good`, 10);
  const createAttempt = async (url: string) =>
    ({ job: { url }, result: await fetchPage(url), parsed: null, error: null, isInDoubt: false }) as Attempt;
  const stored: string[] = [];
  const verifier = new FailureVerifier({
    clock,
    signal,
    scheduler,
    checkHealth: (symptoms) => healthChecker.check(symptoms),
    isCachedFailure: (url) => healthChecker.prober.isCachedFailure(url),
    followsOutage: false,
    retry: ({ job }) => createAttempt(job.url),
    record: ({ job, result, error }) => stored.push(`${job.url.slice(ORIGIN.length)} ${error ?? result.status}`),
    waitUntilIdle: async () => {},
  });
  return {
    clock,
    scheduler,
    verifier,
    stored,
    crawl: async (path: string) => verifier.submit(await createAttempt(ORIGIN + path)),
    verify: (isLast = false) => clock.runUntil(verifier.verify(isLast)),
  };
}

const isCachedGet = (path: string, method: string) => method === 'GET' && path.split('?')[0] === '/good';
const isMissing = (path: string) => path.startsWith('/sitewalk-probe');

test.each<[string, boolean, GetStatus]>([
  ['no cache', true, () => 503],
  ['a cache', true, ({ path, method }) => (path === '/good' && method === 'GET' ? 200 : 503)],
  ['a cache that ignores the query', true, ({ path, method }) => (isCachedGet(path, method) ? 200 : 500)],
  ['a cache, with 403 from the origin', true, ({ path, method }) => (isCachedGet(path, method) ? 200 : 403)],
  ['a cache, from the start of the crawl', false, ({ path, method }) => (isCachedGet(path, method) ? 200 : 500)],
  [
    'a cache, with a router that still answers 404 and OPTIONS',
    true,
    ({ path }) => (path === '/good' ? 200 : isMissing(path) ? 404 : 500),
  ],
  [
    'a cache that ignores the query, with a router that still answers 404',
    true,
    ({ path, method }) => (isCachedGet(path, method) ? 200 : isMissing(path) ? 404 : 503),
  ],
])('an outage behind %s pauses the crawl and stores nothing', async (_, hasBaseline, getStatus) => {
  const { crawl, verify, stored } = createVerifier(getStatus, { hasBaseline });
  await crawl('/page');
  expect((await verify())?.message).toContain('The site is down');
  expect(stored).toEqual([]);
});

test.each<[string, boolean, number, GetStatus]>([
  ['answers 404 for unknown URLs', true, 503, ({ path }) => (path === '/page' ? 503 : path === '/good' ? 200 : 404)],
  [
    'answers 403 for unknown URLs and methods',
    false,
    403,
    ({ path, method }) => (isCachedGet(path, method) ? 200 : 403),
  ],
  ['answers 500 for unknown URLs and queries', false, 500, ({ path }) => (path === '/good' ? 200 : 500)],
  ['sends unknown URLs to a dead backend', false, 502, ({ path }) => (path.startsWith('/good') ? 200 : 502)],
  [
    'answers 500 for OPTIONS',
    true,
    500,
    ({ path, method }) => (isCachedGet(path, method) ? 200 : isMissing(path) ? 404 : 500),
  ],
])('a broken page is stored on a healthy site that %s', async (_, hasBaseline, status, getStatus) => {
  const { crawl, verify, stored, verifier, clock } = createVerifier(getStatus, { hasBaseline });
  await crawl('/page');
  expect(stored).toEqual([]);
  expect(await verify()).toBeNull();
  expect(stored).toEqual([`/page ${status}`]);
  expect(verifier.safeguard.failurePercent(clock.getTimeMs())).toBe(0);
});

test('a restart of 3 s is waited out, and slows the crawl', async () => {
  const { crawl, verify, stored, scheduler } = createVerifier(({ timeMs }) => (timeMs < 3_000 ? 502 : 200));
  await crawl('/page');
  expect(await verify()).toBeNull();
  expect(stored).toEqual(['/page 200']);
  expect(scheduler.governor.isSlowing).toBe(true);
});

test('an error that a cache keeps from a short outage is retried at the end', async () => {
  const getStatus: GetStatus = ({ path, timeMs }) => (timeMs < (path === '/page' ? 60_000 : 3_000) ? 503 : 200);
  const { crawl, verify, stored, clock } = createVerifier(getStatus);
  await crawl('/page');
  expect([await verify(), stored]).toEqual([null, []]);
  await clock.advance(60_000);
  expect([await verify(true), stored]).toEqual([null, ['/page 200']]);
});

test('an outage that begins during the retries stores nothing', async () => {
  let pageRequestCount = 0;
  const { crawl, verify, stored } = createVerifier(({ path }) => {
    if (path === '/page') pageRequestCount++;
    return path === '/page' || pageRequestCount > 1 ? 503 : 200;
  });
  await crawl('/page');
  expect(await verify()).not.toBeNull();
  expect(stored).toEqual([]);
});

test('after a recovery, the other failures must repeat in three more rounds', async () => {
  const counts = new Map<string, number>();
  const { crawl, verify, stored } = createVerifier(({ path }) => {
    counts.set(path, (counts.get(path) ?? 0) + 1);
    return path === '/broken' || (path === '/flaky' && counts.get(path) === 1) ? 500 : 200;
  });
  for (const path of ['/flaky', '/broken']) await crawl(path);
  await verify();
  expect([stored, counts.get('/broken')]).toEqual([['/flaky 200', '/broken 500'], 5]);
});

test('with the safeguard off, failures in an outage are deferred, then stored as unconfirmed', async () => {
  const { crawl, verify, stored, verifier } = createVerifier(() => 503, { pacing: { safeguardPercent: null } });
  await crawl('/page');
  expect([await verify(), stored, verifier.pendingCount]).toEqual([null, [], 1]);
  expect([await verify(true), stored]).toEqual([null, ['/page unconfirmed']]);
});

test('verification is due after 8 s without a page, or at 25 failures', async () => {
  const getStatus: GetStatus = ({ path }) => (path === '/good' ? 200 : 500);
  const silent = createVerifier(getStatus);
  await silent.crawl('/page');
  await silent.clock.advance(8_000);
  expect(silent.verifier.isDue).toBe(false);
  await silent.clock.advance(1);
  expect(silent.verifier.isDue).toBe(true);

  const failing = createVerifier(getStatus, { pacing: { safeguardPercent: null } });
  for (const index of range(24)) await failing.crawl(`/page/${index}`);
  expect(failing.verifier.isDue).toBe(false);
  await failing.crawl('/page/24');
  expect(failing.verifier.isDue).toBe(true);
});
