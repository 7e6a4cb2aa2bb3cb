import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { RequestKind, RequestScheduler } from '../../src-main/crawl/request-scheduler.ts';
import type { FetchResult } from '../../src-main/fetch/result.ts';
import { sleep } from '../../src-main/lib/clock.ts';
import { TimerLagMonitor } from '../../src-main/lib/timer-lag.ts';
import { ManualClock } from '../support/manual-clock.ts';
import { getGaps, getPeakOpenCount, getPeakRate } from '../support/request-timing.ts';
import { createResponse, createScheduler } from '../support/scheduler.ts';
import { range } from '../support/site.ts';

/** Sends simulated requests, and logs them as a server would. */
function createServer(clock: ManualClock) {
  const log: { kind: RequestKind; at: number; open: number; openThreadCount: number }[] = [];
  const openKinds: RequestKind[] = [];
  async function send(
    scheduler: RequestScheduler,
    kind: RequestKind,
    { ttfbMs = 10, url = 'http://site/', result = createResponse({ ttfbMs }) as FetchResult } = {},
  ) {
    const slot = await scheduler.acquireSlot(kind);
    slot.markSent();
    const open = openKinds.push(kind);
    const openThreadCount = openKinds.filter((other) => other !== 'subresource').length;
    log.push({ kind, at: clock.getTimeMs(), open, openThreadCount });
    await sleep(clock, ttfbMs, new AbortController().signal);
    openKinds.splice(openKinds.indexOf(kind), 1);
    slot.release({ url, result });
  }
  return { log, send };
}

const requests = fc.array(
  fc.record({ kind: fc.constantFrom<RequestKind>('page', 'resource', 'subresource'), ttfbMs: fc.nat(400) }),
  { minLength: 30, maxLength: 80 },
);

test('any mix of requests keeps to the threads, the rate, and 10 times the rate for the rest', async () => {
  const limits = fc.record({ threads: fc.integer({ min: 1, max: 4 }), rate: fc.integer({ min: 1, max: 3 }) });
  const property = fc.property(limits, requests, async (pacing, mix) => {
    const { clock, scheduler } = createScheduler(pacing);
    const { log, send } = createServer(clock);
    await clock.runUntil(Promise.all(mix.map(({ kind, ttfbMs }) => send(scheduler, kind, { ttfbMs }))));
    expect(log).toHaveLength(mix.length);
    expect(getPeakRate(log.filter(({ kind }) => kind === 'page'))).toBeLessThanOrEqual(pacing.rate);
    expect(getPeakRate(log.filter(({ kind }) => kind !== 'page'))).toBeLessThanOrEqual(10 * pacing.rate);
    expect(Math.max(...log.map(({ openThreadCount }) => openThreadCount))).toBeLessThanOrEqual(pacing.threads);
    expect(getPeakOpenCount(log)).toBeLessThanOrEqual(6 * pacing.threads);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('Crawl-delay is the minimum gap between any two requests, also across two audits of the host', async () => {
  const property = fc.property(requests, async (mix) => {
    const clock = new ManualClock();
    const audits = range(2).map(() => createScheduler({ rate: null }, clock));
    for (const { scheduler } of audits) {
      scheduler.joinHost('shared.test');
      scheduler.crawlDelayMs = 2_000;
    }
    const { log, send } = createServer(clock);
    await clock.runUntil(
      Promise.all(mix.map(({ kind, ttfbMs }, index) => send(audits[index % 2].scheduler, kind, { ttfbMs }))),
    );
    for (const { controller } of audits) controller.abort();
    expect(Math.min(...getGaps(log))).toBeGreaterThanOrEqual(2_000);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('an event-loop stall is not followed by a burst', async () => {
  const { clock, scheduler } = createScheduler();
  const { log, send } = createServer(clock);
  const sent = Promise.all(range(10).map(() => send(scheduler, 'page')));
  await clock.advance(300);
  clock.stall(5_000);
  await clock.runUntil(sent);
  expect(Math.min(...getGaps(log))).toBeGreaterThan(195);
});

test('a Retry-After on a subresource holds every kind of request', async () => {
  const { clock, scheduler } = createScheduler({ governor: false });
  const { log, send } = createServer(clock);
  const result = createResponse({ status: 503, headers: { 'retry-after': ['30'] } });
  await clock.runUntil(send(scheduler, 'subresource', { result }));
  await clock.runUntil(Promise.all([send(scheduler, 'page'), send(scheduler, 'subresource')]));
  expect(log.map(({ at }) => at)).toEqual([0, 30_010, 30_010]);
});

test('a cancelled waiter takes no slot, and an aborted audit rejects the others', async () => {
  const { scheduler, controller } = createScheduler({ threads: 1, rate: null });
  const slot = await scheduler.acquireSlot('page');
  const pageController = new AbortController();
  const cancelled = scheduler.acquireSlot('page', pageController.signal);
  pageController.abort(new Error('page ended'));
  await expect(cancelled).rejects.toThrow('page ended');
  slot.release();
  expect(scheduler.hasCapacity('page')).toBe(true);
  scheduler.takeSlot('page');
  const waiting = scheduler.acquireSlot('page');
  controller.abort(new Error('paused'));
  await expect(waiting).rejects.toThrow('paused');
});

test.each(['resource', 'subresource'] as const)('the governor times a %s against its own class', async (kind) => {
  const { clock, scheduler } = createScheduler();
  const { send } = createServer(clock);
  const sendMany = (count: number, url: string, type: string, ttfbMs: number) =>
    Promise.all(
      range(count).map(() => send(scheduler, kind, { url, ttfbMs, result: createResponse({ type, ttfbMs }) })),
    );
  await clock.runUntil(sendMany(60, 'http://site/css/a.css', 'text/css', 2));
  await clock.runUntil(sendMany(30, 'http://site/thumb.php?id=1', 'image/png', 300));
  expect(scheduler.governor.isSlowing).toBe(false);
  await clock.runUntil(sendMany(20, 'http://site/thumb.php?id=1', 'image/png', 2_000));
  expect(scheduler.governor.isSlowing).toBe(true);
  // Fast files of another class do not end the slowdown; a recovery of the slow class does.
  await clock.runUntil(sendMany(30, 'http://site/css/a.css', 'text/css', 2));
  expect(scheduler.governor.isSlowing).toBe(true);
  await clock.runUntil(sendMany(300, 'http://site/thumb.php?id=1', 'image/png', 300));
  expect(scheduler.governor.isSlowing).toBe(false);
});

test.each([
  ['page', true],
  ['subresource', false],
] as const)('a timeout of a %s slows the crawl: %s', async (kind, isSlowing) => {
  const { clock, scheduler } = createScheduler();
  const result = { kind: 'failed', cause: 'timeout', detail: '' } as const;
  await clock.runUntil(createServer(clock).send(scheduler, kind, { result }));
  expect(scheduler.governor.isSlowing).toBe(isSlowing);
});

test('timer lag shows a saturated event loop, but not a single stall', async () => {
  const clock = new ManualClock();
  using monitor = new TimerLagMonitor(clock);
  const runBusyLoop = async (stallMs: number) => {
    clock.stall(stallMs);
    await clock.advance(0);
  };
  await runBusyLoop(60_000);
  expect(monitor.isSaturated).toBe(false);
  for (const _ of range(20)) await runBusyLoop(90);
  expect(monitor.isSaturated).toBe(true);
  await clock.advance(1_000);
  expect(monitor.isSaturated).toBe(false);
});
