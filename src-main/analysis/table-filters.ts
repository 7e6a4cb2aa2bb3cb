import { type Filter, OPERATORS, type Operator } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Column } from './table-columns.ts';

const CONDITIONS: Record<Operator, (column: string, value: string) => string> = {
  is: (column, value) => `${column} = ${value}`,
  'is-not': (column, value) => `${column} IS DISTINCT FROM ${value}`,
  contains: (column, value) => `contains(lower(${column}), lower(${value}))`,
  lacks: (column, value) => `contains(lower(${column}), lower(${value})) IS NOT TRUE`,
  'starts-with': (column, value) => `starts_with(lower(${column}), lower(${value}))`,
  'ends-with': (column, value) => `ends_with(lower(${column}), lower(${value}))`,
  matches: (column, value) => `regexp_matches(${column}, ${value})`,
  above: (column, value) => `${column} > ${value}`,
  'at-least': (column, value) => `${column} >= ${value}`,
  below: (column, value) => `${column} < ${value}`,
  'at-most': (column, value) => `${column} <= ${value}`,
  empty: (column) => `coalesce(${column}::VARCHAR, '') = ''`,
  filled: (column) => `${column}::VARCHAR <> ''`,
};

const VALUES = { text: 'string', integer: 'number', real: 'number', boolean: 'boolean' } as const;
const NAMES = { string: 'text', number: 'a number', boolean: 'true or false' };

/** SQL for whether a column passes a test. A looked-up one is tested once for each value, not for each of millions of rows. */
export const passes = ({ sql, lookup }: Column, test: (value: string) => string): string =>
  lookup ? `${lookup.key} IN (SELECT id FROM (${lookup.values}) WHERE ${test('value')})` : test(`(${sql})`);

/** SQL for whether a column meets a filter. `bind` turns a value into a parameter. */
export function conditionFor(
  { column: name, operator, value }: Filter,
  column: Column,
  bind: (value: string | number | boolean) => string,
): string {
  const { type } = column;
  if (!(OPERATORS[type] as readonly Operator[]).includes(operator))
    throw new UserError(`The column ${name} cannot be filtered by “${operator}”; use ${OPERATORS[type].join(', ')}.`);
  if (operator === 'empty' || operator === 'filled') return passes(column, (sql) => CONDITIONS[operator](sql, ''));
  if (value === undefined || typeof value !== VALUES[type])
    throw new UserError(`A filter on ${name} needs ${NAMES[VALUES[type]]} to compare with.`);
  return passes(column, (sql) => CONDITIONS[operator](sql, bind(value)));
}
