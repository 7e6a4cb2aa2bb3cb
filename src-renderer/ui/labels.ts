import type { Category } from '../../src-shared/checks.ts';
import { categoryName } from '../../src-shared/outcomes.ts';

export type Tone = 'good' | 'note' | 'warn' | 'bad' | 'plain';

export function statusTone(status: number): Tone {
  if (status === 0 || status >= 500) return 'bad';
  if (status >= 400) return 'warn';
  return status >= 300 ? 'note' : 'good';
}

const STATUS_NAMES: Record<number, string> = {
  200: 'OK',
  301: 'Moved',
  302: 'Found',
  303: 'See other',
  307: 'Temporary',
  308: 'Permanent',
  400: 'Bad request',
  401: 'Unauthorised',
  403: 'Forbidden',
  404: 'Not found',
  410: 'Gone',
  429: 'Too many',
  500: 'Server error',
  502: 'Bad gateway',
  503: 'Unavailable',
  504: 'Timed out',
};

export const statusName = (status: number): string =>
  status === 0 ? 'No response' : `${status} ${STATUS_NAMES[status] ?? ''}`.trim();

export const categoryOf = (check: string): string => categoryName(check.split('/')[0] as Category);
