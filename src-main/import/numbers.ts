export type DecimalMark = '.' | ',';

const NUMBER = /^[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?%?$/i;
/** The common spelling, which skips the normalization that dominates the time for a large file. */
const PLAIN_NUMBER = /^\d+(\.\d+)?$/;

/** Without what spreadsheets dress a number in: group spaces, currency signs, and brackets or a last minus for a loss. */
function bare(cell: string): string {
  if (PLAIN_NUMBER.test(cell)) return cell;
  return cell
    .replace(/^="(.*)"$/, '$1')
    .normalize('NFKC')
    .replace(/[\s'’\p{Sc}]/gu, '')
    .replace('−', '-')
    .replace(/^%(.*)/, '$1%')
    .replace(/^\((.*)\)$|^(.*)-$/, '-$1$2');
}

export const isNumber = (cell: string): boolean => NUMBER.test(bare(cell));

/** What one number proves about the decimal mark. `1.234` proves nothing, and neither does `12`. */
export function markShownBy(cell: string): DecimalMark | 'either' | null {
  if (/^\d+$/.test(cell)) return null;
  const text = bare(cell);
  const marks = (text.match(/[.,]/g) ?? []) as DecimalMark[];
  const last = marks.at(-1);
  if (!last) return null;
  if (marks.length > 1) return marks[0] === last ? (last === '.' ? ',' : '.') : last;
  return /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/.test(text) ? 'either' : last;
}

/** NaN if the cell is no number under that mark. A percentage becomes a fraction, as in a workbook. */
export function readNumber(cell: string, mark: DecimalMark): number {
  if (mark === '.' && PLAIN_NUMBER.test(cell)) return Number(cell);
  const text = bare(cell);
  const group = mark === '.' ? ',' : '.';
  const [whole = '', fraction = ''] = text.split(mark);
  const isGroupedWell = !whole.includes(group) || /^[-+]?[1-9]\d{0,2}(\D\d{2,3})*\D\d{3}%?$/.test(whole);
  if (!NUMBER.test(text) || !isGroupedWell || fraction.includes(group)) return Number.NaN;
  return Number(text.replaceAll(group, '').replace(mark, '.').replace('%', 'e-2'));
}
