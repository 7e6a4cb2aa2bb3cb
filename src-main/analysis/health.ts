import { HEALTH_COSTS } from '../../src-shared/audit.ts';
import type { Database } from '../store/database.ts';

const cost = (of: keyof typeof HEALTH_COSTS) =>
  `CASE severity ${Object.entries(HEALTH_COSTS[of])
    .map(([severity, points]) => `WHEN '${severity}' THEN ${points}`)
    .join(' ')} ELSE 0 END`;

/** Checks that put their finding on the home page, though it is about the host. */
export const OF_THE_HOST = `regexp_matches("check", '^(indexability/home|redirects/host|security/(cert|incomplete|no-hsts)|response/(catch-all|crawler-refused)|resources/favicon)')`;

/** The formula is in docs/tasks.md. `condition` keeps it to some URLs. */
export async function healthScore(db: Database, condition = 'true'): Promise<number | null> {
  const row = await db.one<{ health: number | null }>(`
    WITH placed AS (SELECT "check", severity, id, id IS NULL OR ${OF_THE_HOST} AS is_site_wide FROM findings LEFT JOIN urls USING (url) WHERE severity <> 'info'),
    losses AS (SELECT id, sum(${cost('page')}) AS lost FROM placed WHERE NOT is_site_wide GROUP BY id)
    SELECT CASE WHEN count(*) > 0 THEN greatest(0, floor(avg(greatest(0, 100 - coalesce(lost, 0)))
      - (SELECT coalesce(sum(${cost('site')}), 0) FROM (SELECT DISTINCT "check", severity FROM placed WHERE is_site_wide))))::INTEGER END AS health
    FROM report LEFT JOIN losses USING (id) WHERE internal AND is_page AND is_judged AND ${condition}`);
  return row?.health ?? null;
}

/** Uses the stored score where it applies. An audit with no score has none for any `condition` either. */
export async function getHealthScore(
  db: Database,
  storedScore: number | null | undefined,
  condition: string,
): Promise<number | null> {
  if (storedScore === null || (storedScore !== undefined && condition === 'true')) return storedScore;
  return healthScore(db, condition);
}
