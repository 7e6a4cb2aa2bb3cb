import { breathe } from '../store/turns.ts';

export type Value = string | number | boolean | null;

export interface Column {
  name: string;
  type: 'text' | 'number' | 'boolean';
}

/** How a format writes one cell, with the punctuation around it. A row is its cells, one after another. */
export type Spelling = (value: Value, column: number) => string;

/** Whole rows, spelt. */
export interface Block {
  bytes: Buffer;
  rows: number;
}

/** A table on its way into a file of any format. */
export interface Sheet {
  name: string;
  columns: Column[];
  blocks(spell: Spelling, signal?: AbortSignal): AsyncIterable<Block>;
}

export interface RowSource {
  /** Of the sheet, in a workbook. */
  name?: string;
  columns: Column[];
  batches: AsyncIterable<object[]> | Iterable<object[]>;
}

/** Bounds both the memory that a block takes and the time for which it holds the event loop. */
export const BLOCK_SIZE = 1 << 19;

export function sheetOfRows({ name = 'data', columns, batches }: RowSource): Sheet {
  return {
    name,
    columns,
    async *blocks(spell) {
      let text = '';
      let rows = 0;
      for await (const batch of batches) {
        // Reading a batch has held the event loop for long enough.
        await breathe();
        for (const row of batch as Record<string, Value | undefined>[]) {
          for (const [index, column] of columns.entries()) text += spell(row[column.name] ?? null, index);
          rows++;
          if (text.length < BLOCK_SIZE) continue;
          yield { bytes: Buffer.from(text), rows };
          [text, rows] = ['', 0];
        }
      }
      if (rows > 0) yield { bytes: Buffer.from(text), rows };
    },
  };
}

/** A cell past 32,767 characters spills into the next rows in Excel, or makes it refuse the workbook. */
const MAX_CELL = 32_000;

export const fitCell = (text: string): string =>
  text.length > MAX_CELL
    ? `${text.slice(0, MAX_CELL).replace(/[\ud800-\udbff]$/, '')}… (the JSON export has it all)`
    : text;

/** Spreadsheets skip leading blanks, and East Asian ones take the full-width signs too. */
export const startsLikeFormula = (text: string): boolean => /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/.test(text);
