import { fitCell, type Sheet, type Spelling, startsLikeFormula, type Value } from './sheet.ts';

function csvCell(value: Value, semicolons: boolean): string {
  // Where Excel expects semicolons it expects a decimal comma, and takes 12.5 for the twelfth of May.
  if (typeof value === 'number' && semicolons) return String(value).replace('.', ',');
  if (typeof value !== 'string') return String(value ?? '');
  const text = fitCell(startsLikeFormula(value) ? `'${value}` : value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180. */
export async function* csv({ columns, blocks }: Sheet, semicolons = false) {
  const separator = semicolons ? ';' : ',';
  const spell: Spelling = (value, column) => {
    const cell = csvCell(value, semicolons);
    if (column < columns.length - 1) return cell + separator;
    // Readers skip a line that is empty.
    return `${columns.length === 1 && cell === '' ? '""' : cell}\r\n`;
  };
  // Without the byte order mark, Excel reads UTF-8 as its local code page.
  yield `\ufeff${columns.map(({ name }, column) => spell(name, column)).join('')}`;
  for await (const { bytes } of blocks(spell)) yield bytes;
}

/** An array of objects, one to a line. */
export async function* json({ columns, blocks }: Sheet) {
  const keys = columns.map(({ name }, column) => `${column === 0 ? ',\n{' : ','}${JSON.stringify(name)}:`);
  const spell: Spelling = (value, column) =>
    keys[column] + JSON.stringify(value) + (column < keys.length - 1 ? '' : '}');
  let isFirst = true;
  yield '[';
  for await (const { bytes } of blocks(spell)) {
    yield isFirst ? bytes.subarray(','.length) : bytes;
    isFirst = false;
  }
  yield '\n]\n';
}
