import type { Recurrence } from '../../src-shared/team/schedules.ts';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const ENDINGS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

export const dayOfMonth = (day: Recurrence['monthDay']): string =>
  day === 'last' ? 'last day' : `${day}${ENDINGS[ORDINALS.select(day)] ?? 'th'}`;

export const zoneName = (timeZone: string): string => timeZone.replaceAll('_', ' ');

export function dayAndTime({ every, time, weekday, monthDay }: Recurrence): string {
  const days = {
    day: 'Every day',
    week: `Every ${WEEKDAYS[weekday]}`,
    month: `Monthly on the ${dayOfMonth(monthDay)}`,
  };
  return `${days[every]} at ${time}`;
}

/** Names the time zone only where it is not the reader's. */
export const describe = (recurrence: Recurrence): string =>
  dayAndTime(recurrence) + (recurrence.timeZone === OWN_ZONE ? '' : ` (${zoneName(recurrence.timeZone)})`);
