import type { Overview } from '../../src-shared/audit.ts';
import {
  type CheckInfo,
  type CheckResult,
  isAtLeast,
  LAUNCH_REMINDER,
  type Severity,
} from '../../src-shared/checks.ts';
import { affectedBy } from '../../src-shared/outcomes.ts';
import type { RowPage, TaskRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import type { Flags } from './flags.ts';
import { printable, withRemedy } from './messages.ts';
import { migrationSummary } from './migration-summary.ts';
import { withResults } from './reading.ts';

const TOP_TASKS = 10;

/** Whether a check's findings count for `--fail-on`. */
export const isFailing = ({ id, severity }: CheckInfo, least: Severity): boolean =>
  id !== LAUNCH_REMINDER && isAtLeast(severity, least);

function summaryOf(
  { siteUrl, totals, checks, coverage, advice, health }: Overview,
  tasks: RowPage<TaskRow>,
  file: string,
): string {
  const failing = checks.filter(affectedBy);
  const idWidth = Math.max(0, ...failing.map(({ id }) => id.length));
  const count = (kind: CheckResult['outcome']['kind']) => checks.filter(({ outcome }) => outcome.kind === kind).length;
  const blocks = [
    [
      `${siteUrl}: ${counted(totals.pages, 'page')}, ${totals.indexable.toLocaleString('en')} indexable, ${health === null ? 'no health score' : `health ${health}`}`,
    ],
    tasks.total === 0
      ? []
      : [
          `What to fix first (${tasks.rows.length} of ${counted(tasks.total, 'task')})`,
          ...tasks.rows.map(
            ({ id, severity, pages, title }) =>
              `${severity.padEnd(8)} ${pages.toLocaleString('en').padStart(7)}  ${id}  ${title}`,
          ),
        ],
    failing.length === 0
      ? []
      : [
          'Findings',
          ...failing.map(
            (check) =>
              `${check.severity.padEnd(8)} ${affectedBy(check).toLocaleString('en').padStart(7)}  ${check.id.padEnd(idWidth)}  ${check.title}`,
          ),
        ],
    [
      `${counted(failing.length, 'check')} found something, ${count('ran') - failing.length} passed, ${count('skipped')} did not run.`,
      ...checks.flatMap(({ id, outcome }) =>
        outcome.kind === 'crashed' ? `${id} failed to run: ${outcome.message}` : [],
      ),
    ],
    ['Coverage', ...coverage.sentences.map((sentence) => `  ${sentence}`)],
    advice ? [withRemedy(advice)] : [],
    [`Saved to ${file}`],
  ];
  return printable(
    blocks
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
  );
}

/** Returns whether the audit fails: a finding is as severe as `failOn`, or a `strict` migration test found a fault. */
export const printSummary = (file: string, { failOn, strict }: Pick<Flags, 'failOn' | 'strict'>): Promise<boolean> =>
  withResults(file, async (results) => {
    const migration = await migrationSummary(results.site, file);
    if (migration) {
      console.log(printable(migration.text));
      return strict === true && !migration.isOk;
    }
    const [overview, tasks] = await Promise.all([results.overview(), results.rows({ table: 'tasks' }, 0, TOP_TASKS)]);
    console.log(summaryOf(overview, tasks, file));
    return overview.checks.some((check) => failOn && isFailing(check, failOn) && affectedBy(check) > 0);
  });
