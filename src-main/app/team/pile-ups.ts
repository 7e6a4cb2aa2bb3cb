import type { Move, PileUp, Recurrence } from '../../../src-shared/team/schedules.ts';
import { type Budget, type Demand, roomBeside, waitOf } from './budget.ts';
import { DAY_MS, forecaster, MINUTE_MS } from './calendar.ts';

export interface Load extends Demand {
  id: string;
  recurrence: Recurrence;
  /** How long its last audit crawled. */
  durationMs: number;
}

/** Long enough to hold every monthly run, and a whole number of weeks. */
const FORECAST_DAYS = 35;
const SLOT_MS = 30 * MINUTE_MS;
const LEAST_DURATION_MS = 5 * MINUTE_MS;
/** Outside working hours, the quietest first. */
const NIGHT_HOURS = [1, 2, 3, 0, 23, 22, 4, 21, 20, 5];
const NIGHT_TIMES = ['00', '30'].flatMap((minute) =>
  NIGHT_HOURS.map((hour) => `${String(hour).padStart(2, '0')}:${minute}`),
);
const WORK_BEGINS_HOUR = 8;

const lasting = ({ durationMs }: Load) => Math.min(Math.max(durationMs, LEAST_DURATION_MS), 7 * DAY_MS);

/** Groups of schedules of which one would have to wait for the others, soonest first. */
export function findPileUps(loads: Load[], budget: Budget, now: number): PileUp[] {
  const runsOf = forecaster(now, FORECAST_DAYS);
  const runs = loads
    .map((load) => ({ ...load, threads: Math.min(load.threads, roomBeside(budget, [], load.chrome)) }))
    .flatMap((load) => runsOf(load.recurrence).map((at) => ({ ...load, at })))
    .sort((a, b) => a.at - b.at);
  const groups = new Map<string, { ids: string[]; at: number }>();
  let active: typeof runs = [];
  for (const run of runs) {
    active = active.filter((other) => other.id !== run.id && other.at + lasting(other) > run.at);
    const own = groups.get(run.id);
    if (waitOf(budget, active, run) && (!own || active.some(({ id }) => groups.get(id) !== own))) {
      const joined = [...new Set([...active, run].map(({ id }) => groups.get(id) ?? { ids: [id], at: run.at }))];
      const group = {
        ids: [...new Set(joined.flatMap(({ ids }) => ids))],
        at: Math.min(...joined.map(({ at }) => at)),
      };
      for (const id of group.ids) groups.set(id, group);
    }
    active.push(run);
  }
  return [...new Set(groups.values())]
    .sort((a, b) => a.at - b.at)
    .map(({ ids, at }) => ({ ids, at: new Date(at).toISOString() }));
}

/** Its own day first, so that a schedule moves no further than it must. */
function daysFor(recurrence: Recurrence): Recurrence[] {
  const { every, weekday, monthDay } = recurrence;
  if (every === 'day') return [recurrence];
  if (every === 'week') return Array.from({ length: 7 }, (_, on) => ({ ...recurrence, weekday: (weekday + on) % 7 }));
  const first = monthDay === 'last' ? 0 : monthDay;
  return [recurrence, ...Array.from({ length: 28 }, (_, on) => ({ ...recurrence, monthDay: ((first + on) % 28) + 1 }))];
}

/** New days and night-time hours for the schedules that pile up. How often each runs stays as it is. */
export function* spread(loads: Load[], budget: Budget, now: number): Generator<Move> {
  const runsOf = forecaster(now, FORECAST_DAYS);
  const crowded = new Set(findPileUps(loads, budget, now).flatMap(({ ids }) => ids));
  const [bySlot, byDay] = [new Map<number, number>(), new Map<number, number>()];
  const countIn = (tally: Map<number, number>, keys: number[]) =>
    keys.reduce((sum, key) => sum + (tally.get(key) ?? 0), 0);
  const mark = (tally: Map<number, number>, keys: number[]) => {
    for (const key of keys) tally.set(key, (tally.get(key) ?? 0) + 1);
  };
  const daysOf = (recurrence: Recurrence) =>
    runsOf({ ...recurrence, time: '12:00' }).map((at) => Math.floor(at / DAY_MS));
  const slotsOf = (load: Load, recurrence: Recurrence) =>
    runsOf(recurrence).flatMap((at) => {
      const first = Math.floor(at / SLOT_MS);
      return Array.from({ length: Math.ceil((at + lasting(load)) / SLOT_MS) - first }, (_, step) => first + step);
    });
  const book = (load: Load, recurrence: Recurrence) => {
    mark(bySlot, slotsOf(load, recurrence));
    mark(byDay, daysOf(recurrence));
  };
  for (const load of loads) if (!crowded.has(load.id)) book(load, load.recurrence);

  function bestFor(load: Load): Recurrence {
    const days = daysFor(load.recurrence)
      .map((day) => ({ day, busy: countIn(byDay, daysOf(day)) / daysOf(day).length }))
      .sort((a, b) => a.busy - b.busy);
    const hoursIntoWork = (time: string) =>
      Math.max(0, lasting(load) / (60 * MINUTE_MS) - ((WORK_BEGINS_HOUR + 24 - Number.parseInt(time, 10)) % 24));
    const times = NIGHT_TIMES.toSorted((a, b) => hoursIntoWork(a) - hoursIntoWork(b));
    let best = { recurrence: load.recurrence, clashes: Number.POSITIVE_INFINITY };
    // A week of the quietest days is choice enough.
    for (const { day } of days.slice(0, 7)) {
      for (const time of times) {
        const recurrence = { ...day, time };
        const clashes = countIn(bySlot, slotsOf(load, recurrence));
        if (clashes === 0) return recurrence;
        if (clashes < best.clashes) best = { recurrence, clashes };
      }
    }
    return best.recurrence;
  }

  // Those with the least choice go first.
  const choice = ({ recurrence }: Load) => daysFor(recurrence).length;
  const moving = loads.filter(({ id }) => crowded.has(id));
  for (const load of moving.sort((a, b) => choice(a) - choice(b) || b.durationMs - a.durationMs)) {
    const recurrence = bestFor(load);
    book(load, recurrence);
    if (JSON.stringify(recurrence) !== JSON.stringify(load.recurrence)) yield { id: load.id, recurrence };
  }
}
