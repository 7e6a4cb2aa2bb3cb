import { type Overview, RESPONSE_BANDS } from '../../src-shared/audit.ts';
import { type CheckResult, SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import { adviceFor } from './advice.ts';
import { countFetched, countSkipped, describeCoverage } from './coverage.ts';
import { countFindings } from './findings.ts';
import { getHealthScore } from './health.ts';
import { inSegment } from './segments.ts';
import type { Site } from './site.ts';

const BAND = `CASE ${RESPONSE_BANDS.map((from, band) => `WHEN ttfb_ms >= ${from} THEN ${band}`)
  .reverse()
  .join(' ')} END`;

export async function overviewOf(site: Site, stored: CheckResult[], segment?: string): Promise<Overview> {
  const within = inSegment(site, segment);
  const checks = segment === undefined ? stored : await countFindings(site, stored, within);
  const { db, siteUrl, startedAt, usedCredentials, state } = site;
  const tally = <Key>(column: string, condition: string) =>
    db.all<{ key: Key; count: number }>(
      `SELECT ${column} AS key, count(*) AS count FROM report WHERE internal AND is_page AND ${within} AND ${condition} IS NOT NULL GROUP BY key ORDER BY key`,
    );
  const [totals, skipped] = await Promise.all([countFetched(site, within), countSkipped(site, within)]);
  const [health, tasks, coverage, byStatus, byIndexability, byDepth, byBand, advice] = await Promise.all([
    getHealthScore(db, site.health, within),
    db.all<{ severity: Severity }>(
      `SELECT severity FROM tasks ${segment === undefined ? '' : `WHERE id IN (SELECT task FROM members WHERE is_counted AND ${within})`}`,
    ),
    // The statement is always about the whole site.
    describeCoverage(site, segment === undefined ? [totals, skipped] : undefined),
    tally<number>('status', 'status'),
    tally<string>('indexability', 'indexability'),
    tally<number | null>('depth', 'status'),
    tally<number>(BAND, 'ttfb_ms'),
    adviceFor(site, stored),
  ]);
  const { list: _, expected: __, ...settings } = site.settings;
  return {
    siteUrl,
    settings: { ...settings, ...state.pacing },
    startedAt,
    elapsedMs: state.tallies.elapsedMs,
    ending: state.ending,
    usedCredentials,
    totals,
    byStatus: Object.fromEntries(byStatus.map(({ key, count }) => [key, count])),
    byIndexability: Object.fromEntries(byIndexability.map(({ key, count }) => [key, count])),
    byDepth: byDepth.map(({ key, count }) => ({ depth: key, count })),
    byResponseTime: RESPONSE_BANDS.map((_, band) => byBand.find(({ key }) => key === band)?.count ?? 0),
    checks,
    health,
    tasks: Object.fromEntries(
      SEVERITIES.map((level) => [level, tasks.filter(({ severity }) => severity === level).length]),
    ) as Overview['tasks'],
    rules: site.rules,
    coverage: { ...coverage, skipped },
    advice,
  };
}
