import type { CheckInfo } from '../../src-shared/checks.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import { linesAbout } from '../analysis/evidence-lines.ts';
import { OF_THE_HOST } from '../analysis/health.ts';
import { inSegment } from '../analysis/segments.ts';
import type { Site } from '../analysis/site.ts';
import { queryFor } from '../analysis/tables.ts';

export interface Example {
  url: string;
  title: string | null;
  /** One instance a line. */
  evidence: string[];
}

/** A task with all that its reader needs, and a few of its URLs however many it has. */
export interface TaskBrief extends TaskRow {
  why: string;
  fix: string;
  /** What `pages` counts. */
  unit: 'page' | 'URL';
  /** Such as "12 pages". */
  reach: string;
  examples: Example[];
}

interface Wanted {
  segment?: string;
  /** Without it, every task. */
  id?: string;
  examples: number;
}

export async function briefTasks(
  site: Site,
  checks: CheckInfo[],
  { segment, id, examples }: Wanted,
): Promise<TaskBrief[]> {
  const { db } = site;
  const { select, values } = queryFor(site, { table: 'tasks', segment, where: id === undefined ? {} : { id } });
  const members = `(SELECT * FROM members WHERE is_counted AND ${inSegment(site, segment)} AND task = coalesce($id::VARCHAR, task))`;
  const [tasks, kinds, shown] = await Promise.all([
    db.all<TaskRow>(select, values),
    db.all<{ task: string; arePages: boolean; isSiteWide: boolean }>(
      `SELECT task, bool_and((internal AND is_page) IS TRUE) AS arePages, bool_and(id IS NULL OR ${OF_THE_HOST}) AS isSiteWide
       FROM ${members} LEFT JOIN report USING (url) GROUP BY task`,
      { id: id ?? null },
    ),
    // The shallowest URLs, each with the evidence of the task's root check if it has any.
    db.all<{ task: string; url: string; title: string | null; evidence: string; subjects: string[] | null }>(
      `WITH chosen AS (
         SELECT task, unnest(min_by(url, coalesce(position, 0), ${examples})) AS url
         FROM (SELECT DISTINCT task, url FROM ${members}) LEFT JOIN report USING (url) GROUP BY task
       ), told AS (
         SELECT task, url, "check", list(subject) FILTER (subject IS NOT NULL) AS subjects
         FROM chosen JOIN members USING (task, url) JOIN tasks ON tasks.id = task GROUP BY task, url, "check", checks
         QUALIFY row_number() OVER (PARTITION BY task, url ORDER BY "check" <> split_part(checks, ' ', 1), NOT starts_with("check", 'links/'), "check") = 1
       )
       SELECT task, url, title, evidence, subjects FROM told JOIN findings USING ("check", url) LEFT JOIN report USING (url) ORDER BY position, url`,
      { id: id ?? null },
    ),
  ]);
  return tasks.map((task) => {
    const root = checks.find((check) => check.id === task.checks.split(' ')[0]);
    const kind = kinds.find((row) => row.task === task.id);
    const unit = kind?.arePages ? 'page' : 'URL';
    return {
      ...task,
      why: root?.why ?? '',
      fix: root?.fix ?? '',
      unit,
      reach: kind?.isSiteWide ? 'Site-wide' : counted(task.pages, unit),
      examples: shown
        .filter((row) => row.task === task.id)
        .map(({ url, title, evidence, subjects }) => ({ url, title, evidence: linesAbout(subjects ?? [], evidence) })),
    };
  });
}
