import { TABLE_NAMES, type TableView } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { hasTable, type Query, queryFor, type Source } from '../analysis/tables.ts';
import { type NamedContent, save } from './destination.ts';
import { type ExportOptions, exportSheet, watched } from './export-rows.ts';
import { linkBlocks } from './link-blocks.ts';
import { type Column, type Sheet, sheetOfRows } from './sheet.ts';
import { csv } from './text-formats.ts';

/** From here on, spelling every URL of the site once costs less than spelling each link. */
const MANY_LINKS = 100_000;

export interface ViewOptions extends ExportOptions {
  /** Told how many more rows there are to write, before any of them is. */
  onTotal?(more: number): void;
}

const ROWS_A_TURN = 512;

/** A row is several times quicker to take over as one JSON text than cell by cell. */
async function* rowsOf(db: Source['db'], { select, values }: Query, signal?: AbortSignal): AsyncGenerator<object[]> {
  const sql = `SELECT to_json(struct_pack(*COLUMNS(*)))::VARCHAR AS json FROM (${select})`;
  for await (const rows of db.batches<{ json: string }>(sql, values, signal))
    for (let at = 0; at < rows.length; at += ROWS_A_TURN)
      yield rows.slice(at, at + ROWS_A_TURN).map(({ json }) => JSON.parse(json));
}

async function sheetOfView(source: Source, view: TableView, options: ViewOptions): Promise<Sheet> {
  const { db } = source;
  const query = queryFor(source, view);
  const { count, values, names, types } = query;
  const total = (await db.one<{ total: number }>(count, values))?.total ?? 0;
  options.onTotal?.(total);
  const columns = names.map((name, at): Column => {
    const type = types[at];
    return { name, type: type === 'text' || type === 'boolean' ? type : 'number' };
  });
  return {
    name: view.table,
    columns,
    async *blocks(spell, signal) {
      let written = 0;
      const blocks =
        view.table === 'links' && total >= MANY_LINKS
          ? linkBlocks(db, query, spell, { isSorted: view.sort !== undefined, signal })
          : sheetOfRows({ columns, batches: rowsOf(db, query, signal) }).blocks(spell);
      for await (const block of blocks) {
        written += block.rows;
        yield block;
      }
      // A stream that fails midway, as when memory runs out, can look like one that ended.
      if (written !== total)
        throw new UserError(`Only ${written} of the ${total} rows of ${view.table} could be read.`);
    },
  };
}

/** Returns the number of rows. */
export const exportView = async (
  source: Source,
  view: TableView,
  path: string,
  options: ViewOptions = {},
): Promise<number> => exportSheet(await sheetOfView(source, view, options), path, options);

/** What a reader wants first comes first, and the longest table last. */
const LEADING = ['tasks', 'findings', 'accepted', 'urls'] as const;
const EVERY_TABLE = new Set([
  ...LEADING,
  ...TABLE_NAMES.filter((name) => name !== 'links' && name !== 'changes'),
  'links',
] as const);

export async function everyTable(source: Source, segment: string | undefined, options: ViewOptions): Promise<Sheet[]> {
  const sheets: Sheet[] = [];
  for (const table of EVERY_TABLE)
    if (hasTable(source, table)) sheets.push(watched(await sheetOfView(source, { table, segment }, options), options));
  return sheets;
}

export const asCsvFiles = (sheets: Sheet[], { semicolons }: ExportOptions): NamedContent[] =>
  sheets.map((sheet) => ({ name: `${sheet.name}.csv`, content: csv(sheet, semicolons) }));

export async function saveWorkbook(path: string, sheets: Sheet[], options: ExportOptions): Promise<void> {
  const { writeWorkbook } = await import('./xlsx.ts');
  await save([{ path, write: (draft) => writeWorkbook(draft, sheets) }], options);
}
