import { Cron } from 'croner';
import type { Recurrence } from '../../../src-shared/team/schedules.ts';

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

/** The first run after that moment. A time that the clocks skip runs as they jump, and one that they repeat runs once. */
export function nextRun({ every, time, weekday, monthDay, timeZone }: Recurrence, after: number): number {
  const [hour, minute] = time.split(':').map(Number);
  const date = every !== 'month' ? '*' : monthDay === 'last' ? 'L' : monthDay;
  const pattern = `${minute} ${hour} ${date} * ${every === 'week' ? weekday : '*'}`;
  return Number(new Cron(pattern, { timezone: timeZone }).nextRun(new Date(after)));
}

/** However many runs were missed, one is due, and the next is counted from now. */
export function dueRun(recurrence: Recurrence, nextAt: number, now: number): { isDue: boolean; nextAt: number } {
  return nextAt <= now ? { isDue: true, nextAt: nextRun(recurrence, now) } : { isDue: false, nextAt };
}

function offsetMs(timeZone: string, at: number): number {
  const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(at);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
}

/**
 * Returns a function that lists a recurrence's runs in the coming days. It keeps to each zone's present offset, which
 * is near enough for a forecast, and quick enough to try thousands of times.
 */
export function forecaster(now: number, days: number): (recurrence: Recurrence) => number[] {
  const offsets = new Map<string, number>();
  return ({ every, time, weekday, monthDay, timeZone }) => {
    const offset = offsets.get(timeZone) ?? offsetMs(timeZone, now);
    offsets.set(timeZone, offset);
    const [hour = 0, minute = 0] = time.split(':').map(Number);
    const today = Math.floor((now + offset) / DAY_MS) * DAY_MS;
    const runs: number[] = [];
    for (let day = today; day <= today + days * DAY_MS; day += DAY_MS) {
      if (every === 'week' && new Date(day).getUTCDay() !== weekday) continue;
      const date = new Date(monthDay === 'last' ? day + DAY_MS : day).getUTCDate();
      if (every === 'month' && date !== (monthDay === 'last' ? 1 : monthDay)) continue;
      const at = day + (hour * 60 + minute) * MINUTE_MS - offset;
      if (at > now && at <= now + days * DAY_MS) runs.push(at);
    }
    return runs;
  };
}
