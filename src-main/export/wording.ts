import type { TaskRow } from '../../src-shared/tables.ts';
import { figure } from '../../src-shared/words.ts';

const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'long' });

export const day = (iso: string): string => DAY.format(new Date(iso));

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** The first few, and a line that counts the rest. */
export const firstLines = (lines: string[], most: number): string[] =>
  lines.length > most + 1 ? [...lines.slice(0, most), `and ${figure(lines.length - most)} more`] : lines;

const STATES = { open: 'Still open', 'partly-fixed': 'Partly fixed', fixed: 'Fixed' };

export const verdictOf = ({ state, verified_at }: TaskRow): string | null =>
  verified_at && `${STATES[state]}, as checked on ${day(verified_at)}`;
