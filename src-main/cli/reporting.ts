import { MAX_LOGO_BYTES, MAX_NOTES, ReportOptions, SECTION_NAMES, type SectionName } from '../../src-shared/report.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { openComparison } from '../app/compare.ts';
import type { Changes } from '../export/report/facts.ts';
import { logoAddress } from '../export/report/logo.ts';
import { composeReport } from '../export/report/report.ts';
import { saveReport } from '../export/report/save-report.ts';
import { readInput } from '../store/files.ts';
import { runExport } from './export-job.ts';
import { withResults } from './reading.ts';
import { readTextFile } from './text-file.ts';

type Texts =
  | 'compare'
  | 'segment'
  | 'notes'
  | 'encoding'
  | 'paper'
  | 'consultant'
  | 'logo'
  | 'colour'
  | 'client'
  | 'clientLogo'
  | 'clientColour'
  | 'chrome';
type Flags = Partial<Record<Texts, string>> & { out: string; sections?: SectionName[] };

async function readLogo(path: string | undefined): Promise<string | null> {
  if (path === undefined) return null;
  const base64 = (await readInput(path, MAX_LOGO_BYTES)).toString('base64');
  logoAddress(base64, path);
  return base64;
}

async function readNotes(path: string | undefined, encoding: string | undefined): Promise<string> {
  const text = path === undefined ? '' : await readTextFile(path, 1e6, encoding);
  if (text.length > MAX_NOTES)
    throw new UserError(`${path} is over the limit of ${MAX_NOTES.toLocaleString('en')} characters.`);
  return text;
}

async function changesSince(older: string, newer: string, segment?: string): Promise<Changes> {
  const comparison = await openComparison(older, newer);
  return comparison.summary(segment).finally(comparison.close);
}

export async function report(file: string, flags: Flags): Promise<void> {
  const { out, compare, segment, sections = SECTION_NAMES } = flags;
  const options = ReportOptions.parse({
    consultant: { name: flags.consultant, colour: flags.colour, logo: await readLogo(flags.logo) },
    client: { name: flags.client, colour: flags.clientColour, logo: await readLogo(flags.clientLogo) },
    paper: flags.paper,
    omitted: SECTION_NAMES.filter((name) => !sections.includes(name)),
    notes: await readNotes(flags.notes, flags.encoding),
  });
  const changes = compare === undefined ? undefined : await changesSince(compare, file, segment);
  const { document } = await withResults(file, (results) => {
    // What was fixed would read as new, and the other way round.
    if (changes && changes.since > results.site.startedAt)
      throw new UserError(`${compare} is the later audit; give --compare the earlier one.`);
    return composeReport(results, { segment, changes, options });
  });
  await runExport(async ({ signal }) => {
    await saveReport(await document(), out, { signal, chromePath: flags.chrome, audits: [file, compare ?? file] });
    return `Wrote the report to ${out}`;
  });
}
