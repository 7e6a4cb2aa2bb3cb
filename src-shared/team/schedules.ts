import { z } from 'zod';

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const Recurrence = z.object({
  every: z.enum(['day', 'week', 'month']),
  time: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time such as 02:30'),
  /** Sunday is 0. */
  weekday: z.int().min(0).max(6).default(1),
  /** Only days that every month has. */
  monthDay: z.union([z.int().min(1).max(28), z.literal('last')]).default(1),
  timeZone: z.string().max(100).refine(isTimeZone, 'must be a time zone such as Europe/London'),
});
export type Recurrence = z.infer<typeof Recurrence>;

export interface Schedule {
  /** Its project's. */
  id: string;
  recurrence: Recurrence;
  /** How many of its own audits it keeps; null for all. */
  keep: number | null;
  nextAt: string;
  /** When the audit began whose settings it repeats. */
  modelAt: string;
}

/** Schedules that are expected to keep each other waiting, and when that first happens. */
export interface PileUp {
  ids: string[];
  at: string;
}

export interface Move {
  id: string;
  recurrence: Recurrence;
}

export interface SchedulesView {
  schedules: Schedule[];
  pileUps: PileUp[];
}
