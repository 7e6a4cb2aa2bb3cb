import { SEVERITIES } from '../../src-shared/checks.ts';
import type { Progress } from '../../src-shared/progress.ts';
import { accessibilityChecks } from '../checks/accessibility.ts';
import { catalogue } from '../checks/catalogue.ts';
import { runChecks } from '../checks/runner.ts';
import type { AuditFile } from '../store/audit-file.ts';
import { type Allowance, isOutOfMemory } from '../store/database.ts';
import { writeNotes } from '../store/notes.ts';
import { findEmptyCrawlProblem, hasReadPage } from './empty-crawl.ts';
import { fileFindings } from './findings.ts';
import { healthScore } from './health.ts';
import { buildMigration } from './migration.ts';
import { buildReport } from './report.ts';
import { loadSite } from './site.ts';
import { buildTasks } from './tasks.ts';
import { countMatches } from './traffic-weights.ts';

export interface AnalysisOptions {
  onStep?(step: Progress['step']): void;
  /** Ids of the only checks to run. */
  only?: string[];
  /** The crawl has not changed since the last analysis. */
  keepsReport?: boolean;
}

async function attempt(
  file: AuditFile,
  { onStep, only, keepsReport }: AnalysisOptions,
  isFrugal: boolean,
): Promise<void> {
  const { db, notes } = file;
  const allow = (allowance: Allowance) => db.allowMemory(isFrugal ? allowance : 'most');
  let label = 'Measuring depths and link scores';
  onStep?.({ label, done: 0 });
  await allow('little');
  const site = await loadSite(file);
  const due = catalogue(await accessibilityChecks(site))
    .filter(({ id }) => only?.includes(id) ?? true)
    .map((check) => ({ ...check, severity: site.rules.severities[check.id] ?? check.severity }))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  let hasPage = false;
  const prepare = async () => {
    if (!keepsReport) {
      await buildReport(file, site.robots, allow);
      if (site.settings.expected.length > 0) await buildMigration(site);
      await countMatches(file);
    }
    hasPage = await hasReadPage(site);
    // A verification fetches only a few URLs, so its ending says nothing about the crawl.
    const problem = !hasPage && !only && site.state.ending.kind === 'finished' && (await findEmptyCrawlProblem(site));
    if (problem) site.state = { ...site.state, ending: { kind: 'blocked', ...problem } };
    await allow('much');
    label = 'Running checks';
  };
  const outcomes = await runChecks(site, due, prepare, (share) => onStep?.({ label, done: share * 0.8 }));
  const starved = [...outcomes.values()].find(
    (outcome) => outcome.kind === 'crashed' && isOutOfMemory(outcome.message),
  );
  if (starved?.kind === 'crashed' && isFrugal) throw new Error(starved.message);
  onStep?.({ label: 'Grouping findings into tasks', done: 0.8 });
  const checks = await fileFindings(site, due, outcomes);
  await buildTasks(site, checks);
  notes.health = hasPage ? await healthScore(db) : null;
  notes.state = site.state;
  await db.transaction(() =>
    writeNotes(db, { checks, state: notes.state, health: notes.health, traffic: notes.traffic }),
  );
  await db.run('CHECKPOINT');
  notes.checks = checks;
}

/** Judges what the crawl has gathered by the file's rules, and leaves the file whole, with no write-ahead log beside it. */
export async function analyse(file: AuditFile, options: AnalysisOptions = {}): Promise<void> {
  await attempt(file, options, true).catch((error: unknown) => {
    // A site with tens of millions of faults may need more, and a result matters more than the memory.
    if (!isOutOfMemory(error)) throw error;
    return attempt(file, options, false);
  });
}
