import { type Extractor, MAX_EXTRACTORS } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { analyse } from '../analysis/analyse.ts';
import { checkColumnNames } from '../analysis/tables.ts';
import { compileExtractors } from '../page/custom.ts';
import { ParserPool } from '../page/pool.ts';
import { editAudit } from '../store/audit-file.ts';
import { writeNotes } from '../store/notes.ts';
import { latest } from '../store/schema.ts';
import { NO_HTML } from './page-source.ts';

const PAGES_A_JOB = 64;

/** Adds columns from the stored HTML, or replaces those of the same name. Returns on how many pages each found something. */
export const extractAgain = (
  path: string,
  added: Extractor[],
  removed: string[] = [],
): Promise<{ name: string; pages: number }[]> =>
  editAudit(path, async (file) => {
    const { db, notes } = file;
    const { settings } = notes.origin;
    if (!settings.storeHtml) throw new UserError(NO_HTML);
    const unknown = removed.find((name) => !settings.extractors.some((known) => known.name === name));
    if (unknown) throw new UserError(`This audit has no extracted column “${unknown}”.`);
    const gone = [...removed, ...added.map(({ name }) => name)];
    const extractors = [...settings.extractors.filter(({ name }) => !gone.includes(name)), ...added];
    if (extractors.length > MAX_EXTRACTORS)
      throw new UserError(`An audit has at most ${MAX_EXTRACTORS} extracted columns; remove one first.`);
    checkColumnNames([...(notes.traffic ?? []).flatMap(({ columns }) => columns), ...extractors]);
    compileExtractors(added);
    if (!notes.checks) await analyse(file);

    const found = added.map(({ name }) => ({ name, pages: 0 }));
    const pool = new ParserPool({ extractors: added, storeHtml: false });
    const pages = db.batches<{ id: number; html: Uint8Array; extracted: string | null }>(
      `SELECT id, html, extracted FROM ${latest('sources', 'id')} JOIN (SELECT id, extracted FROM pages) USING (id)`,
    );
    await db.run('CREATE OR REPLACE TEMP TABLE values_found (id INTEGER, extracted VARCHAR)');
    try {
      for await (const rows of pages) {
        const jobs = Array.from({ length: Math.ceil(rows.length / PAGES_A_JOB) }, (_, at) =>
          pool.extract(rows.slice(at * PAGES_A_JOB, (at + 1) * PAGES_A_JOB).map(({ html }) => html)),
        );
        const answers = (await Promise.all(jobs)).flat();
        const cells = rows.map(({ id, extracted }, at) => {
          const values = answers[at] ?? [];
          for (const [index, column] of found.entries()) if (values[index]) column.pages++;
          const kept = (JSON.parse(extracted ?? '[]') as unknown[]).filter(
            (_, index) => !gone.includes(settings.extractors[index]?.name ?? ''),
          );
          return [id, JSON.stringify([...kept, ...values])];
        });
        await db.append('values_found', cells);
      }
    } finally {
      await pool.close();
    }
    await db.transaction(async () => {
      for (const table of ['pages', 'report']) {
        // Pages of other sites have no stored HTML, and their old values would now stand under the wrong names.
        await db.run(`UPDATE ${table} SET extracted = NULL WHERE extracted IS NOT NULL AND id NOT IN (SELECT id FROM values_found);
          UPDATE ${table} SET extracted = v.extracted FROM values_found v WHERE v.id = ${table}.id`);
      }
      await writeNotes(db, { origin: { ...notes.origin, settings: { ...settings, extractors } } });
    });
    return found;
  });
