import { extname } from 'node:path';
import { UserError } from '../../src-shared/user-error.ts';
import { breathe } from '../store/turns.ts';
import { type SaveOptions, save, writeContent } from './destination.ts';
import { type RowSource, type Sheet, sheetOfRows } from './sheet.ts';
import { csv, json } from './text-formats.ts';

export interface ExportOptions extends SaveOptions {
  /** For CSV, where Excel expects them. Numbers then have a decimal comma. */
  semicolons?: boolean;
  /** Told of every few thousand rows: how many more were written. */
  onRows?(more: number): void;
}

/** The same sheet, which now reports its rows, leaves the event loop free and can be cancelled. */
export function watched(sheet: Sheet, { signal, onRows }: ExportOptions): Sheet {
  return {
    ...sheet,
    async *blocks(spell) {
      for await (const block of sheet.blocks(spell, signal)) {
        signal?.throwIfAborted();
        yield block;
        onRows?.(block.rows);
        await breathe();
      }
    },
  };
}

const FORMATS = new Map<string, (path: string, sheet: Sheet, options: ExportOptions) => Promise<void>>([
  ['.csv', (path, sheet, { semicolons }) => writeContent(path, csv(sheet, semicolons))],
  ['.xlsx', async (path, sheet) => (await import('./xlsx.ts')).writeWorkbook(path, [sheet])],
  ['.json', (path, sheet) => writeContent(path, json(sheet))],
]);

/** Returns the number of rows. The ending of `path` names the format; a file there is replaced only by a whole one. */
export async function exportSheet(sheet: Sheet, path: string, options: ExportOptions = {}): Promise<number> {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (!format) throw new UserError('The name of an export must end in .csv, .xlsx or .json.');
  let count = 0;
  const onRows = (more: number) => {
    count += more;
    options.onRows?.(more);
  };
  await save([{ path, write: (draft) => format(draft, watched(sheet, { ...options, onRows }), options) }], options);
  return count;
}

/** For a table that is no view of an audit. */
export const exportRows = (rows: RowSource, path: string, options?: ExportOptions): Promise<number> =>
  exportSheet(sheetOfRows(rows), path, options);
