import type { AuditFile } from '../store/audit-file.ts';
import type { Site } from './site.ts';

/** All of a site's traffic weighs this many times as much as all of its pages do by their links. */
const TRAFFIC_TO_LINKS = 4;

/** For each `task` in `grouped`: the weight that its URLs' traffic adds, where the whole site weighs `total`. */
export function trafficWeights({ traffic }: Site, total: string): string {
  if (traffic.length === 0) return '(SELECT NULL::INTEGER AS task, 0 AS traffic_weight)';
  // Each import counts alike, whether it has a week of clicks or a year of views.
  return `(SELECT task, sum(share) * ${TRAFFIC_TO_LINKS / traffic.length} * ${total} AS traffic_weight
    FROM (SELECT DISTINCT task, spot FROM grouped) JOIN spots USING (spot)
    JOIN (SELECT url, visits / sum(visits) OVER (PARTITION BY source) AS share FROM traffic WHERE visits > 0) USING (url) GROUP BY task)`;
}

/** A crawl that goes on may meet URLs that an import could not match. */
export async function countMatches({ db, notes }: AuditFile): Promise<void> {
  for (const imported of notes.traffic ?? []) {
    const found = await db.one<{ matched: number | null }>(
      'SELECT sum(row_count)::INTEGER AS matched FROM traffic JOIN report USING (url) WHERE source = $name AND internal',
      { name: imported.name },
    );
    imported.matched = found?.matched ?? 0;
  }
}
