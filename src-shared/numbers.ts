import { UserError } from './user-error.ts';

export interface NumberRange {
  min?: number;
  max?: number;
  isInteger?: boolean;
}

const GROUPED =
  /^(?<integer>[1-9]\d{0,2}(?<separator>[ ,.'’])\d{3}(?:\k<separator>\d{3})*)(?:(?!\k<separator>)[.,](?<fraction>\d+))?$/;
const UNGROUPED = /^(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?$/i;
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** `1,00` is more likely a mistyped 100 or 1,000 than 1. A script may well print 10 as `10.0`. */
const PADDED_INTEGER = /,|\.00/;
const MAX_LENGTH = 40;

function parseUnsigned(text: string, isInteger: boolean): number {
  if (text.length > MAX_LENGTH) return Number.NaN;
  const { integer, fraction = '0' } = GROUPED.exec(text)?.groups ?? {};
  if (integer) return Number(`${integer.replace(/\D/g, '')}.${fraction}`);
  if (!UNGROUPED.test(text) || (isInteger && PADDED_INTEGER.test(text))) return Number.NaN;
  return Number(text.replace(',', '.'));
}

function describeRange({ min, max, isInteger }: NumberRange): string {
  const noun = isInteger ? 'a whole number' : 'a number';
  if (min === undefined) return noun;
  return max === undefined ? `${noun} of ${min} or more` : `${noun} from ${min} to ${max}`;
}

/**
 * Parses a typed number with either decimal mark and any usual thousands separator. Throws a UserError if `text` is
 * outside `range`, or has two readings, as `1.000` has unless `range.isInteger`.
 */
export function parseTypedNumber(text: string, range: NumberRange = {}): number {
  const { min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER, isInteger = false } = range;
  // NFKC converts full-width digits and no-break spaces.
  const normalized = text.normalize('NFKC').trim();
  const unsigned = normalized.replace(/^[+-]/, '');
  const sign = normalized.startsWith('-') ? -1 : 1;
  const value = sign * parseUnsigned(unsigned, isInteger);
  if (!isInteger && AMBIGUOUS.test(unsigned)) {
    const decimal = String(value / 1000);
    // A fourth decimal place cannot be a thousands group.
    const spelling = /\.\d{3}$/.test(decimal) ? `${decimal}0` : decimal;
    throw new UserError(`“${normalized}” has two readings. Enter ${value} or ${spelling}.`);
  }
  if (value >= min && value <= max && (!isInteger || Number.isInteger(value))) return value;
  throw new UserError(`Enter ${describeRange(range)}.`);
}
