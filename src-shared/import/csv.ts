import { messageOf, UserError } from '../user-error.ts';
import { figure } from '../words.ts';
import { separatorOf } from './separator.ts';
import {
  MAX_COLUMN_COUNT,
  MAX_RECORD_LENGTH,
  normalizeCell,
  type ParseBudget,
  type Row,
  type TableOptions,
} from './table.ts';

/** The synchronous `parse` of csv-parse, which has one build for Node and one for browsers. */
export type CsvParser = (
  text: string,
  options: {
    delimiter: string;
    record_delimiter: string;
    relax_quotes: true;
    relax_column_count: true;
    skip_empty_lines: true;
    max_record_size: number;
    on_record(record: string[], info: { records: number; empty_lines: number }): null;
  },
) => unknown;

const SAMPLE_LINE_COUNT = 5_000;

/** Yields runs of whole lines, with LF line ends, so that no regular expression sees the whole file at once. */
function* splitIntoChunks(text: string, noun: string): Generator<string> {
  for (let start = 0; start < text.length;) {
    let chunk = text.slice(start, start + MAX_RECORD_LENGTH);
    if (start + chunk.length < text.length) {
      const length = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r')) + 1;
      if (length === 0)
        throw new UserError(`${noun} has a line over the limit of ${figure(MAX_RECORD_LENGTH)} characters.`);
      chunk = text.slice(start, start + length + Number(text.startsWith('\r\n', start + length - 1)));
    }
    start += chunk.length;
    yield chunk.replace(/\r\n?/g, '\n');
  }
}

function cleanChunk(chunk: string): string {
  return (
    chunk
      // A comment may hold a lone quotation mark. Its # stays, since it also ends a table.
      .replace(/^# .*/gm, '#')
      // csv-parse skips an empty line without allocating, but builds a record for a line of separators.
      .replace(/^(?:[ \t,;|]|"")+$/gm, '')
      .replace(/([,;\t]) +"/g, '$1"')
  );
}

function sampleLines(chunks: string[]): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const chunk of chunks)
    for (const [line] of chunk.matchAll(/.+/g)) {
      length += line.length;
      if (lines.push(line) === SAMPLE_LINE_COUNT || length > MAX_RECORD_LENGTH) return lines;
    }
  return lines;
}

function countOccurrences(text: string, char: string): number {
  let count = 0;
  for (let index = text.indexOf(char); index >= 0; index = text.indexOf(char, index + 1)) count++;
  return count;
}

/** Parses the text of a file or of a paste: one value a line, or cells with any usual separator. */
export function parseCsv(
  text: string,
  { noun, isAddress }: TableOptions,
  budget: ParseBudget,
  parse: CsvParser,
): Row[] {
  const chunks = Array.from(splitIntoChunks(text, noun), cleanChunk);
  const delimiter = separatorOf(sampleLines(chunks), isAddress);
  // Counted in advance, because max_record_size does not count empty cells.
  for (const chunk of chunks) budget.consume('cells', countOccurrences(chunk, delimiter));
  const rows: Row[] = [];
  try {
    parse(chunks.splice(0).join(''), {
      delimiter,
      record_delimiter: '\n',
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      max_record_size: MAX_RECORD_LENGTH,
      on_record(record, info) {
        const line = info.records + info.empty_lines;
        budget.consume('rows');
        if (record.length > MAX_COLUMN_COUNT)
          throw new UserError(`${noun} is over the limit of ${figure(MAX_COLUMN_COUNT)} columns in row ${line}.`);
        const cells = record.map(normalizeCell);
        if (cells.some(Boolean)) rows.push({ line, cells });
        return null;
      },
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { code } = error as { code?: string };
    const isUnclosedQuote = code === 'CSV_QUOTE_NOT_CLOSED' || code === 'CSV_MAX_RECORD_SIZE';
    const location = rows.length > 0 ? `after row ${rows.at(-1)?.line}` : 'in its first row';
    throw new UserError(
      isUnclosedQuote
        ? `${noun} has a quotation mark ${location} that is not closed.`
        : `${noun} cannot be read: ${messageOf(error)}.`,
    );
  }
  return rows;
}
