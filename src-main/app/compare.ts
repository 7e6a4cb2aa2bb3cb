import { CHANGE_KINDS, type ChangeKind, type ComparisonSummary } from '../../src-shared/changes.ts';
import type { TableView } from '../../src-shared/tables.ts';
import { findChanges } from '../analysis/compare.ts';
import { getHealthScore } from '../analysis/health.ts';
import { inSegment } from '../analysis/segments.ts';
import { gapIn, loadSite } from '../analysis/site.ts';
import { NEWLY_EXCLUDED, readRows } from '../analysis/tables.ts';
import { Database } from '../store/database.ts';
import { openAnalysed } from './results.ts';

async function sideOf(path: string) {
  const file = await openAnalysed(path);
  try {
    const site = await loadSite(file);
    const checks = file.notes.checks ?? [];
    const failing = await file.db.one(
      'SELECT 1 FROM report WHERE internal AND is_page AND (status = 0 OR status >= 500) LIMIT 1',
    );
    const ran = checks.filter(({ outcome }) => outcome.kind === 'ran').map(({ id }) => id);
    return {
      site,
      siteUrl: site.siteUrl,
      checks,
      ran,
      isComplete: !failing && (await gapIn(site)) === null,
    };
  } finally {
    file.db.close();
  }
}

async function healthOf(path: string, within: string): Promise<number | null> {
  const { db, notes } = await openAnalysed(path);
  try {
    return await getHealthScore(db, notes.health, within);
  } finally {
    db.close();
  }
}

/** What differs between two audits. Neither file is changed. */
export async function openComparison(olderPath: string, newerPath: string) {
  const [old, now] = [await sideOf(olderPath), await sideOf(newerPath)];
  const db = await Database.over({ old: olderPath, new: newerPath });
  await findChanges(db, old, now).catch((error: unknown) => {
    db.close();
    throw error;
  });
  const source = { ...now.site, db };
  return {
    source,
    paths: [olderPath, newerPath],
    async summary(segment?: string): Promise<ComparisonSummary & { since: string }> {
      const within = inSegment(source, segment);
      const tallies = await db.all<{ change: ChangeKind; check: string | null; count: number; excluded: number }>(`
        SELECT change, "check", count(*) AS count,
          count(*) FILTER (${NEWLY_EXCLUDED}) AS excluded
        FROM changes WHERE ${within} GROUP BY ALL`);
      const count = (change: ChangeKind, check?: string) =>
        tallies
          .filter((row) => row.change === change && (!check || row.check === check))
          .reduce((sum, row) => sum + row.count, 0);
      const known = new Map([...now.checks, ...old.checks].map(({ id, title }) => [id, title]));
      return {
        counts: Object.fromEntries(CHANGE_KINDS.map((kind) => [kind, count(kind)])) as ComparisonSummary['counts'],
        since: old.site.startedAt,
        newlyExcluded: tallies.reduce((sum, row) => sum + row.excluded, 0),
        health: { before: await healthOf(olderPath, within), after: await healthOf(newerPath, within) },
        checks: [...known]
          .filter(([check]) => tallies.some((row) => row.check === check))
          .map(([check, title]) => ({
            check,
            title,
            new: count('new', check),
            fixed: count('fixed', check),
            notChecked: count('not-checked', check),
          })),
      };
    },
    rows: (view: TableView, offset: number, limit: number) =>
      readRows(source, { ...view, table: 'changes' }, offset, limit),
    close: async () => db.close(),
  };
}
export type Comparison = Awaited<ReturnType<typeof openComparison>>;
