import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Budget } from '../../src-main/app/team/budget.ts';
import { dueRun, forecaster, nextRun } from '../../src-main/app/team/calendar.ts';
import { findPileUps, type Load, spread } from '../../src-main/app/team/pile-ups.ts';
import { surplus } from '../../src-main/app/team/retention.ts';
import type { AuditRecord } from '../../src-shared/projects.ts';
import { Recurrence } from '../../src-shared/team/schedules.ts';

const HOUR_MS = 3_600_000;
const NOW = Date.parse('2027-01-04T15:00Z');
const ONE_AT_A_TIME: Budget = { capacity: 16, reserved: 3, processors: 8, concurrent: false, sparesLoneAudit: false };

const at = (time: string, rest = {}) => Recurrence.parse({ every: 'day', time, timeZone: 'America/New_York', ...rest });
const load = (id: string, recurrence: Recurrence, hours = 1): Load => {
  return { id, recurrence, durationMs: hours * HOUR_MS, threads: 5, chrome: false };
};

/** Lets a clock run in steps of ten minutes, as the scheduler sees it. */
function runsBetween(recurrence: Recurrence, from: string, to: string): string[] {
  const runs: string[] = [];
  let next = nextRun(recurrence, Date.parse(from));
  for (let now = Date.parse(from); now < Date.parse(to); now += HOUR_MS / 6) {
    const { isDue, nextAt } = dueRun(recurrence, next, now);
    if (isDue) runs.push(new Date(now).toISOString().slice(5, 16));
    next = nextAt;
  }
  return runs;
}

test.each([
  ['keeps its local hour in spring', '09:00', '03-13', '03-16', ['03-13T14:00', '03-14T13:00', '03-15T13:00']],
  ['runs once though its time is skipped', '02:30', '03-13', '03-16', ['03-13T07:30', '03-14T07:00', '03-15T06:30']],
  ['runs once though its time comes twice', '01:30', '11-06', '11-09', ['11-06T05:30', '11-07T05:30', '11-08T06:30']],
])('across a daylight-saving change, a daily audit %s', (_, time, from, to, runs) => {
  expect(runsBetween(at(time), `2027-${from}T00:00Z`, `2027-${to}T00:00Z`)).toEqual(runs);
});

test('weekdays and the last of the month are those of the schedule’s own zone', () => {
  const sydney = { timeZone: 'Australia/Sydney' };
  expect(nextRun(at('06:00', { ...sydney, every: 'week', weekday: 1 }), NOW)).toBe(Date.parse('2027-01-10T19:00Z'));
  const monthly = at('06:00', { ...sydney, every: 'month', monthDay: 'last' });
  expect(runsBetween(monthly, '2027-02-01', '2027-05-01')).toEqual(['02-27T19:00', '03-30T19:00', '04-29T20:00']);
});

test('the forecast agrees with the real runs while the clocks do not change', async () => {
  const recurrences = fc.record({
    every: fc.constantFrom('day', 'week', 'month'),
    time: fc.constantFrom('00:00', '02:30', '15:00', '23:59'),
    weekday: fc.nat(6),
    monthDay: fc.oneof(fc.integer({ min: 1, max: 28 }), fc.constant('last')),
    timeZone: fc.constantFrom('UTC', 'Asia/Kathmandu', 'Pacific/Kiritimati', 'America/St_Johns', 'Pacific/Honolulu'),
  });
  const agrees = fc.property(recurrences, (given) => {
    const recurrence = Recurrence.parse(given);
    expect(forecaster(NOW, 35)(recurrence)[0]).toBe(nextRun(recurrence, NOW));
  });
  await fc.assert(agrees, { seed: 8, numRuns: 100 });
});

test('schedules pile up only where one would have to wait', () => {
  const loads = [
    load('a', at('09:00'), 2),
    load('b', at('10:00', { every: 'week', weekday: 3 })),
    load('c', at('11:00')),
  ];
  expect(findPileUps(loads, ONE_AT_A_TIME, NOW)).toEqual([{ ids: ['a', 'b'], at: '2027-01-06T15:00:00.000Z' }]);
  expect(findPileUps(loads, { ...ONE_AT_A_TIME, concurrent: true }, NOW)).toEqual([]);
});

test('spreading clears a pile-up, over the days and outside working hours, and moves nothing else', () => {
  const monday = at('09:00', { every: 'week' });
  const loads = [
    ...[...'abcdefg'].map((id) => load(id, monday, 3)),
    load('daily', at('09:00')),
    load('monthly', at('09:00', { every: 'month' }), 2),
    load('calm', at('14:00')),
  ];
  const moves = [...spread(loads, ONE_AT_A_TIME, NOW)];
  const moved = loads.map((one) => ({ ...one, ...moves.find(({ id }) => id === one.id) }));
  expect(findPileUps(moved, ONE_AT_A_TIME, NOW)).toEqual([]);
  expect(moves).toHaveLength(loads.length - 1);
  expect(moved.map(({ recurrence }) => recurrence.every)).toEqual(loads.map(({ recurrence }) => recurrence.every));
  expect(new Set(moved.slice(0, 7).map(({ recurrence }) => recurrence.weekday)).size).toBe(7);
  for (const { recurrence } of moves) expect(recurrence.time).toMatch(/^(2\d|0[0-5]):/);
});

test.each([
  ['the older ones go', 2, ['finished 90', 'finished 90', 'stopped 5', 'finished 90'], [2, 3]],
  ['a failed or blocked audit takes no place', 1, ['failed 0', 'blocked 0', 'safeguard 9', 'finished 90'], []],
  [
    'a maintenance page does not replace the site',
    1,
    ['finished 1', 'finished 1', 'finished 90', 'finished 90'],
    [1, 3],
  ],
  ['nothing goes before there are enough', 3, ['finished 90', 'failed 0', 'finished 90', 'failed 0'], []],
])('keeping the last audits: %s', (_, keep, newestFirst, deleted) => {
  const audits = newestFirst.map((text, age) => {
    const [kind, pages] = text.split(' ');
    const startedAt = new Date(NOW - age * HOUR_MS).toISOString();
    return {
      id: randomUUID(),
      startedAt,
      state: { kind },
      summary: { pages: Number(pages) },
    } as unknown as AuditRecord;
  });
  expect(surplus(audits, keep).map((audit) => audits.indexOf(audit))).toEqual(deleted);
});
