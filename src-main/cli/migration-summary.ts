import { MIGRATION_VERDICTS, type MigrationRow } from '../../src-shared/jobs.ts';
import { countVerdicts } from '../analysis/migration.ts';
import type { Site } from '../analysis/site.ts';
import { tallyLine } from './messages.ts';

const EXAMPLES = 15;

/** Null unless the audit is a migration test. */
export async function migrationSummary(site: Site, file: string): Promise<{ text: string; isOk: boolean } | null> {
  if (site.settings.expected.length === 0) return null;
  const counts = await countVerdicts(site);
  const worst = await site.db.all<MigrationRow>(`FROM migration WHERE verdict <> 'ok' LIMIT ${EXAMPLES}`);
  const blocks = [
    counts.map(({ verdict, count }) => tallyLine(count, verdict, MIGRATION_VERDICTS[verdict])),
    worst.map(
      ({ verdict, url, path, expected, matches }) =>
        `${verdict.padEnd(14)}  ${url}: ${path}${matches === false ? `; expected ${expected}` : ''}`,
    ),
    [`Saved to ${file}. For every row: sitewalk export ${file} migration --out migration.csv`],
  ];
  return {
    text: blocks
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
    isOk: worst.length === 0,
  };
}
