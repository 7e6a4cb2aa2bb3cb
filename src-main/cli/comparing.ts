import { CHANGE_KINDS } from '../../src-shared/changes.ts';
import { SEVERITIES } from '../../src-shared/checks.ts';
import { counted } from '../../src-shared/words.ts';
import { openComparison } from '../app/compare.ts';
import { writeView } from './exporting.ts';
import type { Flags } from './flags.ts';
import { EXIT } from './messages.ts';
import { withResults } from './reading.ts';
import { isFailing } from './summary.ts';

export async function compare(
  older: string,
  newer: string,
  { out, failOn, segment, semicolons }: Pick<Flags, 'out' | 'failOn'> & { segment?: string; semicolons?: boolean },
): Promise<void> {
  const comparison = await openComparison(older, newer);
  try {
    const { counts, health, newlyExcluded, checks } = await comparison.summary(segment);
    console.log(`Health ${health.before ?? 'unknown'} → ${health.after ?? 'unknown'}\n`);
    for (const kind of CHANGE_KINDS) console.log(`${counts[kind].toLocaleString('en').padStart(8)}  ${kind}`);
    if (newlyExcluded > 0) console.log(`\nNo longer indexable: ${counted(newlyExcluded, 'page')}.`);
    if (out) {
      console.log('');
      await writeView(comparison.source, { table: 'changes', segment }, out, { audits: comparison.paths, semicolons });
    }
    if (!failOn) return;
    const current = (await withResults(newer, (results) => results.overview())).checks;
    const isNew = (id: string) => checks.some((row) => row.check === id && row.new > 0);
    if (current.some((check) => isNew(check.id) && isFailing(check, failOn))) process.exitCode = EXIT.failOn;
  } finally {
    await comparison.close();
  }
}

/** A line for each audit, oldest first. */
export async function trend(files: string[]): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const file of files) {
    const { startedAt, health, totals, tasks } = await withResults(file, (results) => results.overview());
    rows.push([
      startedAt,
      health ?? '',
      totals.pages,
      totals.indexable,
      ...SEVERITIES.slice(0, -1).map((level) => tasks[level]),
      file,
    ]);
  }
  console.log(
    [['started', 'health', 'pages', 'indexable', ...SEVERITIES.slice(0, -1), 'file'], ...rows.sort()]
      .map((row) => row.join('\t'))
      .join('\n'),
  );
}
