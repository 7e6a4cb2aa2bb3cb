import { isUrlOrPath, URL_HEADING } from '../../src-shared/import/addresses.ts';
import { countAddresses } from '../../src-shared/import/table.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { readFirstSheet } from './sheets.ts';

/** Each is a URL or a path, as written. */
export interface Pair {
  from: string;
  to: string | null;
}

const FROM = /^(old|from|source|origin|legacy|alt|von|quelle|ancien)/i;
const TO = /^(new|to\b|target|destination|expected|redirects?[ _]to|neu|nach|ziel|nouve)/i;
/** Columns of a proposed map that hold guesses, which count only once they are copied into `to`. */
const GUESSES = /^(suggestion|runner_up)$/i;

/** Old addresses, with their targets where the file has a column of those. */
export async function readPairs(bytes: Uint8Array, { encoding }: { encoding?: string } = {}): Promise<Pair[]> {
  const isPair = (cell: string) => /^\S+\s+\S+$/.test(cell) && cell.split(/\s+/).every(isUrlOrPath);
  const sheet = await readFirstSheet(bytes, { noun: 'The list', isAddress: isUrlOrPath, encoding });
  const rows = sheet.map(({ line, cells }) => ({
    line,
    cells: cells.flatMap((cell) => (isPair(String(cell)) ? String(cell).split(/\s+/) : String(cell))),
  }));
  const counts = countAddresses(rows, isUrlOrPath);
  const maxCount = Math.max(...counts);
  const firstColumn = counts.findIndex((count) => count * 2 > maxCount);
  const first = rows.findIndex(({ cells }) => isUrlOrPath(cells[firstColumn] ?? ''));
  const isHeading = (cell: string) => FROM.test(cell) || TO.test(cell);
  const headings = rows.slice(0, Math.max(first, 0)).findLast(({ cells }) => cells.some(isHeading))?.cells ?? [];
  const filled = counts.flatMap((count, at) => (count > 0 && !GUESSES.test(headings[at] ?? '') ? at : []));
  const headed = (pattern: RegExp) => filled.find((at) => pattern.test(headings[at] ?? ''));
  const headedTo = headed(TO);
  const from = headed(FROM) ?? filled.find((at) => at !== headedTo);
  if (from === undefined) throw new UserError('The list has no column of old URLs or paths.');
  const others = filled.filter((at) => at !== from);
  const to = headedTo ?? (others.length === 1 ? others[0] : undefined);
  if (to === undefined && others.length > 1)
    throw new UserError('The list has several columns of URLs; head two of them “from” and “to”.');

  const pairs = new Map<string, Pair & { line: number }>();
  for (const [index, { line, cells }] of rows.entries()) {
    const [old = '', target = ''] = [cells[from], to === undefined ? '' : cells[to]];
    const isHeader = FROM.test(old) || URL_HEADING.test(old);
    if (!isUrlOrPath(old)) {
      if (index > first && !isHeader && isUrlOrPath(target))
        throw new UserError(`Row ${line} has a target, but “${old.slice(0, 100)}” is no URL or path.`);
      continue;
    }
    if (!isUrlOrPath(target) && !/^([-–—]*|n\/?a|null|none|40[04]|410)$/i.test(target))
      throw new UserError(`Row ${line} has the target “${target.slice(0, 100)}”, which is no URL or path.`);
    const pair = { from: old, to: isUrlOrPath(target) ? target : null, line };
    const known = pairs.get(old);
    if (known?.to && pair.to && known.to !== pair.to)
      throw new UserError(`Rows ${known.line} and ${line} give ${old} different targets.`);
    if (!known?.to) pairs.set(old, pair);
  }
  return [...pairs.values()].map(({ from, to }) => ({ from, to }));
}
