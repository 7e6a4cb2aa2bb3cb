import { SKIP_REASONS, type SkipReason } from '../../src-shared/audit.ts';
import type { Filter, Operator, TableName } from '../../src-shared/tables.ts';
import type { Where } from '../state/route.ts';
import { words } from '../ui/format.ts';
import { statusName } from '../ui/labels.ts';
import { lookOf } from './columns.tsx';

/** The sets of URLs that the overview counts. Both use these, so that a figure and its table agree. */
export const URL_SETS = {
  pages: { scope: 'internal', kind: 'page', fetched: true },
  resources: { scope: 'internal', kind: 'resource', fetched: true },
  external: { scope: 'external', fetched: true },
  notCrawled: { fetched: false },
} as const satisfies Record<string, Where>;

/** `blocked` is the one indexability that is also known of pages that were not fetched. */
export const withIndexability = (indexability: string): Where =>
  indexability === 'blocked' ? { scope: 'internal', kind: 'page', indexability } : { ...URL_SETS.pages, indexability };

export const depthName = (depth: number | null): string => (depth === null ? 'Not linked' : `Depth ${depth}`);

export function describeCondition(column: string, value: Where[string]): string {
  if (column === 'status' && typeof value === 'number') return statusName(value);
  if (column === 'depth') return depthName(value as number | null);
  if (column === 'not_crawled') return `Because ${SKIP_REASONS[value as SkipReason]}`;
  if (column === 'indexability' || column === 'scope') return words(String(value));
  if (column === 'in_task') return 'Pages of one task';
  if (column === 'fetched' && !value) return 'Not fetched';
  if (value === true) return words(column);
  if (column === 'kind') return `${words(String(value))}s`;
  return `${words(column)}: ${value}`;
}

export const OPERATOR_WORDS: Record<Operator, string> = {
  contains: 'contains',
  lacks: 'does not contain',
  is: 'is',
  'is-not': 'is not',
  'starts-with': 'starts with',
  'ends-with': 'ends with',
  matches: 'matches the pattern',
  above: 'is above',
  'at-least': 'is at least',
  below: 'is below',
  'at-most': 'is at most',
  empty: 'is empty',
  filled: 'is not empty',
};

export const needsValue = (operator: Operator): boolean => operator !== 'empty' && operator !== 'filled';

export function describeFilter(table: TableName, { column, operator, value }: Filter): string {
  const { label, unit = '', choices } = lookOf(table, column);
  const text = choices ? words(String(value)) : `“${value}”`;
  const worded =
    typeof value === 'number' ? `${value} ${unit}` : typeof value === 'boolean' ? (value ? 'yes' : 'no') : text;
  return `${label} ${OPERATOR_WORDS[operator]} ${needsValue(operator) ? worded : ''}`.trim();
}
