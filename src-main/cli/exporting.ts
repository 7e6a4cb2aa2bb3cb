import { basename, dirname } from 'node:path';
import type { ColumnInfo, Filter, TableName, TableView } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { columnsOf, type Source } from '../analysis/tables.ts';
import { draftsIn, save, saveFolder } from '../export/destination.ts';
import { asCsvFiles, everyTable, exportView, saveWorkbook, type ViewOptions } from '../export/export-table.ts';
import { planSitemap } from '../export/sitemap.ts';
import { ticketFor } from '../export/ticket.ts';
import { runExport } from './export-job.ts';
import { printable } from './messages.ts';
import { withResults } from './reading.ts';

interface Flags {
  out: string;
  segment?: string;
  semicolons?: boolean;
}

interface ViewFlags extends Flags, Pick<TableView, 'search' | 'columns'> {
  check?: string;
  task?: string;
  filter?: Filter[];
  sort?: string;
  descending?: boolean;
}

/** Reads the value, typed as text, as its column's type. What does not fit is left for the query to refuse. */
function typed(filter: Filter, columns: ColumnInfo[]): Filter {
  const type = columns.find(({ name }) => name === filter.column)?.type;
  const text = String(filter.value ?? '').trim();
  if (type === 'boolean' && /^(true|false)$/.test(text)) return { ...filter, value: text === 'true' };
  const isNumber = (type === 'integer' || type === 'real') && text !== '' && Number.isFinite(Number(text));
  return isNumber ? { ...filter, value: Number(text) } : filter;
}

export const writeView = (source: Source, view: TableView, out: string, options: ViewOptions): Promise<void> =>
  runExport(
    async (job) => `Wrote ${counted(await exportView(source, view, out, { ...options, ...job }), 'row')} to ${out}`,
  );

export const exportOne = (file: string, table: TableName, flags: ViewFlags): Promise<void> =>
  withResults(file, async ({ site, notes, rows }) => {
    const { out, segment, semicolons, check, task, filter = [], search, sort, descending = false, columns } = flags;
    // An empty file would read as "nothing was found".
    if (check !== undefined && !notes.checks?.some(({ id }) => id === check))
      throw new UserError(`There is no check ${check}; “sitewalk checks” lists them.`);
    if (task !== undefined && (await rows({ table: 'tasks', where: { id: task } }, 0, 1)).total === 0)
      throw new UserError(`This audit has no task ${task}.`);
    const view = {
      table,
      segment,
      search,
      columns,
      where: { ...(check && { check }), ...(task && { task }) },
      filters: filter.map((one) => typed(one, columnsOf(site, table))),
      sort: sort === undefined ? undefined : { column: sort, descending },
    };
    await writeView(site, view, out, { audits: [file], semicolons });
  });

export const exportAll = (file: string, { out, segment, semicolons }: Flags): Promise<void> =>
  withResults(file, ({ site }) =>
    runExport(async (job) => {
      const options = { ...job, semicolons, audits: [file] };
      const sheets = await everyTable(site, segment, options);
      if (/\.xlsx$/i.test(out)) await saveWorkbook(out, sheets, options);
      else await saveFolder(out, asCsvFiles(sheets, options), options);
      return `Wrote ${counted(sheets.length, 'table')} to ${out}`;
    }),
  );

export const writeSitemap = (file: string, { out, segment }: Flags): Promise<void> =>
  withResults(file, ({ site }) =>
    runExport(async ({ signal }) => {
      const { urls, files, isSplit, caveats } = await planSitemap(site, segment);
      const drafts = draftsIn(dirname(out), files(basename(out)));
      await save(drafts, { signal, audits: [file] });
      const where = isSplit
        ? `${drafts.length - 1} sitemaps, and their index to ${out}. Put them all at the site’s root`
        : out;
      return [`Wrote ${counted(urls, 'URL')} to ${where}`, ...caveats].join('\n');
    }),
  );

export async function printTicket(file: string, { task, segment }: { task: string; segment?: string }): Promise<void> {
  const ticket = await withResults(file, ({ site, notes }) => ticketFor(site, notes.checks ?? [], task, segment));
  process.stdout.write(printable(ticket));
}
