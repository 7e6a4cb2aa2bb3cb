import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Budget, type Demand, decide, MAX_OVERTAKEN, refusalOf, waitOf } from '../../src-main/app/team/budget.ts';
import { limitInstances, takeInstance } from '../../src-main/render/instances.ts';
import { capacityOf, ServerSettings, suggestedReserve } from '../../src-shared/team/queue.ts';

const SIXTEEN: Budget = { capacity: 16, reserved: 3, processors: 4, concurrent: true, sparesLoneAudit: false };
const html = (threads: number, overtaken = 0) => ({ threads, chrome: false, overtaken });
const chrome = (threads: number) => ({ ...html(threads), chrome: true });
const sum = (demands: Demand[]) => demands.reduce((total, { threads }) => total + threads, 0);

test('the capacity follows the processors, and the suggested reserve the people', () => {
  const settings = ServerSettings.parse({});
  expect([2, 8, 32].map((processors) => capacityOf(settings, processors))).toEqual([8, 8, 32]);
  expect([1, 2, 4, 5, 8].map((people) => suggestedReserve(people).join('-'))).toEqual([
    '1-1',
    '2-3',
    '2-3',
    '3-4',
    '3-4',
  ]);
});

test('Chrome instances are held to the processors, though threads are free', () => {
  expect(waitOf(SIXTEEN, [chrome(3)], chrome(2))).toEqual({
    reason: 'It needs 2 Chrome instances, and 1 would fit now.',
    fitsNow: 1,
  });
  expect(waitOf(SIXTEEN, [chrome(3)], html(10))).toBeNull();
  expect(refusalOf(SIXTEEN, chrome(5))).toContain('at most 4 Chrome instances');
});

test('an instance beyond the limit waits for one to finish', async () => {
  limitInstances(2);
  const [release] = await Promise.all([takeInstance(), takeInstance()]);
  const [third, fourth] = [takeInstance(), takeInstance()];
  const state = (taking: Promise<unknown>) => Promise.race([taking.then(() => 'works'), setImmediate('waits')]);
  expect(await state(third)).toBe('waits');
  release();
  expect([await state(third), await state(fourth)]).toEqual(['works', 'waits']);
});

test('on the desktop a lone audit gets what it asks for, and the next one waits', () => {
  const desktop = { ...SIXTEEN, sparesLoneAudit: true };
  expect(refusalOf(desktop, chrome(100))).toBeNull();
  expect(decide(desktop, [], [html(100), html(1)])).toMatchObject([null, { fitsNow: 0 }]);
});

test('small audits pass a large one only so often', () => {
  const verdicts = decide(SIXTEEN, [html(5)], [html(13, MAX_OVERTAKEN - 1), html(1), html(1)]);
  expect(verdicts).toMatchObject([
    { fitsNow: 8 },
    null,
    { reason: expect.stringContaining('kept for an audit ahead') },
  ]);
});

test('whatever arrives and ends, the budget holds, every offer is true, and every audit gets its turn', async () => {
  const budgets = fc.record({
    forCrawls: fc.integer({ min: 1, max: 20 }),
    reserved: fc.nat(4),
    processors: fc.integer({ min: 1, max: 12 }),
    concurrent: fc.boolean(),
  });
  const steps = fc.array(
    fc.oneof(fc.nat(), fc.record({ threads: fc.integer({ min: 1, max: 14 }), chrome: fc.boolean() })),
    {
      maxLength: 60,
      size: 'max',
    },
  );
  const holds = fc.property(budgets, steps, ({ forCrawls, ...rest }, events) => {
    const budget = { ...rest, capacity: forCrawls + rest.reserved, sparesLoneAudit: false };
    const running: Demand[] = [];
    let waiting: ReturnType<typeof html>[] = [];
    for (const event of [...events, ...events.map(() => 0)]) {
      if (typeof event === 'number') running.splice(event % (running.length || 1), 1);
      else if (!refusalOf(budget, event)) waiting.push({ ...event, overtaken: 0 });
      const verdicts = decide(budget, running, waiting);
      for (const [place, waiter] of waiting.entries()) {
        if (verdicts[place]) waiter.overtaken += verdicts.slice(place).filter((wait) => !wait).length;
        else running.push(waiter);
      }
      waiting = waiting.filter((_, place) => verdicts[place]);

      expect(sum(running)).toBeLessThanOrEqual(forCrawls);
      expect(sum(running.filter((demand) => demand.chrome))).toBeLessThanOrEqual(budget.processors);
      expect(budget.concurrent || running.length <= 1).toBe(true);
      expect(waiting.every(({ overtaken }) => overtaken <= MAX_OVERTAKEN)).toBe(true);
      for (const [place, wait] of decide(budget, running, waiting).entries()) {
        if (!wait?.fitsNow) continue;
        const lowered = waiting.map((waiter, at) => (at === place ? { ...waiter, threads: wait.fitsNow } : waiter));
        expect(decide(budget, running, lowered)[place]).toBeNull();
      }
    }
    expect(waiting).toEqual([]);
  });
  await fc.assert(holds, { seed: 8, numRuns: 100 });
});
