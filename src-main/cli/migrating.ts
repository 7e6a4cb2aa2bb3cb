import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import type { Confidence, RuleFormat } from '../../src-shared/jobs.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { save, writeContent } from '../export/destination.ts';
import { exportRows } from '../export/export-rows.ts';
import { parseFile } from '../import/parse-file.ts';
import { saveLiveOrigin } from '../jobs/live-site.ts';
import { planMigration } from '../jobs/migration-plan.ts';
import { PROPOSAL_COLUMNS, proposeRedirects } from '../jobs/redirect-map.ts';
import { writeRules } from '../jobs/redirect-rules.ts';
import { checkWritable, readInput } from '../store/files.ts';
import { auditWith } from './crawling.ts';
import type { Flags } from './flags.ts';
import { printable, tallyLine } from './messages.ts';
import { withResults } from './reading.ts';

const readPairsFile = async (path: string, encoding: string | undefined) =>
  parseFile('urlPairs', await readInput(path, MAX_LIST_BYTES), { encoding });

export async function testMigration(list: string, flags: Flags & { on?: string }): Promise<void> {
  await auditWith(await planMigration(await readPairsFile(list, flags.encoding), flags.on), flags);
}

const ADVICE: Record<Confidence, string> = {
  high: 'filled in',
  medium: 'suggested only: check each, and copy it into “to”',
  low: 'suggested only, and doubtful',
  none: 'no page is like them',
};

export async function mapRedirects(
  older: string,
  newer: string,
  { out, liveSite, force }: { out: string; liveSite?: string; force?: boolean },
): Promise<void> {
  if ((await checkWritable(out)) && !force) throw new UserError(`${out} exists already.`, { kind: 'overwrite' });
  const { rows, unchanged, targetOrigin, warnings } = await withResults(older, (old) =>
    withResults(newer, (now) => proposeRedirects(old.site, now.site, liveSite)),
  );
  await exportRows({ name: 'redirects', columns: PROPOSAL_COLUMNS, batches: [rows] }, out, { audits: [older, newer] });
  // The map is complete, so an audit that cannot be written costs only the next run's default.
  if (liveSite)
    await saveLiveOrigin(newer, targetOrigin).catch((error: unknown) =>
      warnings.push(`--live-site was not stored, so give it again next time. ${messageOf(error)}`),
    );
  const counts = Object.entries(ADVICE).map(([level, advice]) =>
    tallyLine(rows.filter(({ confidence }) => confidence === level).length, level, advice),
  );
  const kept = tallyLine(unchanged, 'unchanged', 'the new site answers there, so they need no redirect');
  console.log(
    printable(
      [
        ...counts,
        kept,
        '',
        ...warnings,
        `Wrote ${counted(rows.length, 'row')} to ${out}, with targets on ${targetOrigin}`,
      ].join('\n'),
    ),
  );
}

export async function writeRedirects(
  map: string,
  { for: format, out, encoding }: { for: RuleFormat; out: string; encoding?: string },
): Promise<void> {
  const { text, count, remarks } = writeRules(await readPairsFile(map, encoding), format);
  await save([{ path: out, write: (draft) => writeContent(draft, [text]) }], { audits: [map] });
  console.log(printable([...remarks, `Wrote ${counted(count, 'rule')} to ${out}`].join('\n')));
}
