import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { ReportOptions } from '../../src-shared/report.ts';
import { openJsonFile, removeJsonFile } from '../store/json-file.ts';
import type { Projects } from './projects.ts';

const version = z.literal(1);
const Usual = ReportOptions.pick({ consultant: true, paper: true }).extend({ version });
const OfProject = ReportOptions.pick({ client: true, omitted: true }).extend({
  version,
  /** By audit, so that last month's remarks are never sent with this month's report. */
  notes: z.record(z.string(), z.string()).default({}),
});

/** Remembers the consultant for every report, and the client for each project. A file each, since logos are large. */
export async function openReportOptions(dataDir: string, projects: Projects) {
  const folder = join(dataDir, 'reports');
  await mkdir(folder, { recursive: true });
  const wanted = ['consultant', ...projects.all().map(({ id }) => id)].map((name) => `${name}.json`);
  for (const name of await readdir(folder))
    if (/^[\da-f-]{36}\.json$/.test(name) && !wanted.includes(name)) await removeJsonFile(join(folder, name));

  const open = <Data extends { version: number }>(name: string, schema: z.ZodType<Data>) =>
    openJsonFile(join(folder, `${name}.json`), schema, schema.parse({ version: 1 }));
  const filesOf = (audit: string) =>
    Promise.all([open('consultant', Usual), open(projects.ownerOf(audit).id, OfProject)]);

  let saving: Promise<unknown> = Promise.resolve();
  return {
    async read(audit: string): Promise<ReportOptions> {
      await saving;
      const [usual, own] = await filesOf(audit);
      return ReportOptions.parse({ ...usual.data, ...own.data, notes: own.data.notes[audit] });
    },

    save(audit: string, { consultant, paper, client, omitted, notes }: ReportOptions): Promise<void> {
      const saved = saving.then(async () => {
        const [usual, own] = await filesOf(audit);
        await usual.update((data) => Object.assign(data, { consultant, paper }));
        await own.update((data) => Object.assign(data, { client, omitted, notes: { ...data.notes, [audit]: notes } }));
      });
      saving = saved.catch(() => undefined);
      return saved;
    },
  };
}
