import { createHash } from 'node:crypto';
import { type CheckInfo, SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import { originOf } from '../page/references.ts';
import { shapeOf } from '../store/sql.ts';
import { ABOUT_AN_ADDRESS, isOneJob } from './causes.ts';
import { spotRanges } from './parts.ts';
import type { Site } from './site.ts';
import { describeTask, type TaskGroup } from './task-wording.ts';
import { trafficWeights } from './traffic-weights.ts';

/** A target gets a task of its own if this many pages refer to it, or if its check has no more targets than this. */
const FEW = 3;
const MAX_OWN_TASKS = 10;
/** This many faulty targets in one folder, or faulty templates, have a cause in common. */
const MANY = 4;
const MAX_CAUSE_STEPS = 3;
/** What any page counts for, beside its link score: the best-linked page weighs as much as six of the least. */
const PAGE_WEIGHT = 20;

/** Gives each instance its root: itself, or the finding that explains it. */
async function traceCauses({ db }: Site, checks: CheckInfo[]): Promise<void> {
  await db.run(`
    CREATE OR REPLACE TEMP TABLE natures (root INTEGER, is_address BOOLEAN, is_one_job BOOLEAN);
    CREATE OR REPLACE TEMP TABLE traced AS
      SELECT DISTINCT number, spot, subject, region, number AS root, coalesce(subject, spot) AS about, subject IS NOT NULL AS is_target
      FROM standing WHERE number IN (SELECT number FROM names WHERE severity <> 'info');
    DROP TABLE instances`);
  await db.append(
    'natures',
    checks.map(({ id }, number) => [number, ABOUT_AN_ADDRESS.has(id), isOneJob(id)]),
  );
  const step = `
    UPDATE traced SET root = found.next.root, about = found.next.about, is_target = found.next.is_target FROM (
      SELECT symptom, spot, arg_min({root: number, about: coalesce(subject, spot), is_target: subject IS NOT NULL}, (rank, subject)) AS next
      FROM causes JOIN traced ON number = cause WHERE symptom IN (SELECT root FROM traced) GROUP BY symptom, spot
    ) found WHERE traced.root = found.symptom AND traced.about = found.spot`;
  for (let steps = 0; steps < MAX_CAUSE_STEPS && (await db.run(step)) > 0; steps++);
}

/** Each of `targets`, `pools` and `remainders` gives some instances the `key` of their task. */
const GROUPED = `
  CREATE OR REPLACE TEMP TABLE shared AS
    SELECT root, about, count(DISTINCT spot) FILTER (spot <> about) AS reach FROM traced
    SEMI JOIN (FROM traced JOIN natures USING (root) WHERE is_target OR is_address) USING (root, about) GROUP BY root, about;
  CREATE OR REPLACE TEMP TABLE targets AS
    SELECT root, about, root || ' ' || CASE
      WHEN is_one_job THEN 'job'
      WHEN is_url AND regexp_matches(shape, '^/[^*]+/') AND count(*) OVER (PARTITION BY root, is_url, shape) >= ${MANY} THEN 'folder ' || shape
      WHEN count(*) OVER (PARTITION BY root) <= ${FEW}
        OR (reach >= ${FEW} AND row_number() OVER (PARTITION BY root ORDER BY reach DESC, url) <= ${MAX_OWN_TASKS}) THEN 'url ' || url
      ELSE 'rest' END AS key
    FROM (SELECT *, regexp_matches(url, '^(https?:/)?/') AS is_url, ${shapeOf('url')} AS shape
      FROM shared JOIN natures USING (root) JOIN spots ON spot = about);
  CREATE OR REPLACE TEMP TABLE templates AS
    SELECT root, template, hit, hit >= ${FEW} AND hit * 2 >= size AS is_faulty
    FROM (SELECT root, template, count(*) AS hit FROM (SELECT DISTINCT root, about FROM traced ANTI JOIN shared USING (root, about)) JOIN report ON position = about GROUP BY ALL)
    JOIN (SELECT template, count(*) AS size FROM report WHERE is_html GROUP BY template) USING (template);
  CREATE OR REPLACE TEMP TABLE remainders AS
    SELECT root, root || ' ' || CASE WHEN is_one_job THEN 'job' WHEN is_everywhere THEN 'site' WHEN is_widespread THEN 'templates' ELSE 'rest' END AS key
    FROM natures LEFT JOIN (
      SELECT root, sum(hit) > 1 AND sum(hit) >= 0.8 * (SELECT count(*) FROM report WHERE is_indexable) AND count(*) > 1 AS is_everywhere,
        -- Scattered cases beside several templates mean that it comes from the content, not from each template.
        count(*) FILTER (is_faulty) >= CASE WHEN bool_and(is_faulty) THEN ${MANY} ELSE 2 END AS is_widespread FROM templates GROUP BY root
    ) USING (root);
  CREATE OR REPLACE TEMP TABLE pools AS
    SELECT root, template, root || ' template ' || template AS key FROM templates JOIN remainders USING (root) WHERE is_faulty AND key = root || ' rest';
  CREATE OR REPLACE TEMP TABLE keys AS
    SELECT key, root, row_number() OVER ()::INTEGER AS task FROM (SELECT root, key FROM targets UNION SELECT root, key FROM pools UNION FROM remainders);
  CREATE OR REPLACE TEMP TABLE grouped AS
    SELECT coalesce(t.task, p.task, r.task) AS task, number, spot, subject, about, region, is_address
    FROM traced JOIN natures USING (root)
    LEFT JOIN (SELECT root, about, task FROM targets JOIN keys USING (root, key)) t USING (root, about)
    LEFT JOIN (SELECT position AS about, template FROM report WHERE template IN (SELECT template FROM pools)) USING (about)
    LEFT JOIN (SELECT root, template, task FROM pools JOIN keys USING (root, key)) p USING (root, template)
    JOIN (SELECT root, task FROM remainders JOIN keys USING (root, key)) r USING (root);
  DROP TABLE traced`;

// Pages are those that must change or that suffer. A broken address is not one of them, unless nothing refers to it.
const REACHED = `
  CREATE OR REPLACE TEMP TABLE reached AS SELECT DISTINCT task, spot FROM grouped
  WHERE NOT is_address OR spot <> about OR task NOT IN (SELECT DISTINCT task FROM grouped WHERE spot <> about)`;

const SITE_WEIGHT = `(SELECT sum(${PAGE_WEIGHT} + link_score) FROM report)`;

const groupsOf = (site: Site) => `
  SELECT task, key, root, checks, severities, subjects, example.url AS example, region, pages, weight + coalesce(traffic_weight, 0) AS weight, outcome, templates, page.url AS page
  FROM keys JOIN (
    SELECT task, list("check" ORDER BY "check") AS checks, list(DISTINCT severity) AS severities
    FROM (SELECT DISTINCT task, number FROM grouped) JOIN names USING (number) GROUP BY task
  ) USING (task) JOIN (
    SELECT task, count(*) AS subjects, min(about) AS first_about FROM (SELECT DISTINCT task, about FROM grouped) GROUP BY task
  ) USING (task) LEFT JOIN (
    SELECT task, arg_min(region, (-uses, region)) AS region FROM (SELECT task, region, count(*) AS uses FROM grouped WHERE region IS NOT NULL GROUP BY ALL) GROUP BY task
  ) USING (task) JOIN (
    SELECT task, sum(pages)::INTEGER AS pages, min(first_page) AS first_page, list(template ORDER BY template) FILTER (template IS NOT NULL) AS templates,
      -- What is wrong with robots.txt or a sitemap bears on the whole site.
      sum(weight + others * coalesce(${SITE_WEIGHT}, 0))::DOUBLE AS weight
    FROM (
      SELECT task, template, count(*) AS pages, min(spot) AS first_page, count(*) - count(position) AS others,
        count(position) * ${PAGE_WEIGHT} + coalesce(sum(link_score), 0) AS weight
      FROM reached LEFT JOIN report ON position = spot GROUP BY task, template
    ) GROUP BY task
  ) USING (task) LEFT JOIN ${trafficWeights(site, SITE_WEIGHT)} USING (task)
  JOIN spots example ON example.spot = first_about JOIN spots page ON page.spot = first_page LEFT JOIN (SELECT position, outcome FROM report) ON position = first_about`;

/** Groups the standing findings by cause into `tasks`, most urgent first, and `members`, which says what each holds. */
export async function buildTasks(site: Site, checks: CheckInfo[]): Promise<void> {
  const { db, siteUrl } = site;
  await traceCauses(site, checks);
  await db.run(`${GROUPED}; ${REACHED}; CREATE OR REPLACE TABLE task_groups AS ${groupsOf(site)}`);
  const groups = await db.all<TaskGroup & { task: number; root: number; severities: Severity[]; weight: number }>(
    'FROM task_groups',
  );
  const tasks = groups.map((group) => {
    const root = checks[group.root] as CheckInfo;
    const cause = group.key.slice(group.key.indexOf(' ') + 1);
    // Without the origin, a task keeps its id from staging to the live site.
    const id = createHash('sha1')
      .update(`${root.id} ${cause.replace(originOf(siteUrl), '')}`)
      .digest('hex')
      .slice(0, 8);
    const rank = SEVERITIES.findIndex((severity) => group.severities.includes(severity));
    const others = group.checks.filter((check) => check !== root.id);
    return {
      ...group,
      ...describeTask({ ...group, key: cause }, root, checks, siteUrl),
      id,
      rank,
      ids: [root.id, ...others].join(' '),
      kind: cause.split(' ')[0],
    };
  });
  tasks.sort((a, b) => a.rank - b.rank || b.weight - a.weight || a.id.localeCompare(b.id));
  await db.run(`
    DROP TABLE task_groups;
    CREATE OR REPLACE TABLE tasks (id VARCHAR, title VARCHAR, severity VARCHAR, checks VARCHAR, cause VARCHAR, pages INTEGER, example VARCHAR, kind VARCHAR, number INTEGER)`);
  await db.append(
    'tasks',
    tasks.map(({ id, title, rank, ids, cause, pages, example, kind = '', task }) => [
      id,
      title,
      SEVERITIES[rank] as Severity,
      ids,
      cause,
      pages,
      example,
      kind,
      task,
    ]),
  );
  await listMembers(site);
}

async function listMembers({ db }: Site): Promise<void> {
  await db.run(
    'CREATE OR REPLACE TABLE members (task VARCHAR, "check" VARCHAR, url VARCHAR, subject VARCHAR, about VARCHAR, is_counted BOOLEAN)',
  );
  // Readers have connections of their own, and so see no temporary table.
  await db.run(
    'CREATE OR REPLACE TABLE member_totals AS SELECT count(*) AS size, coalesce(max(spot), 0) AS last FROM grouped',
  );
  const { size = 0, last = 0 } = (await db.one<{ size: number; last: number }>('FROM member_totals')) ?? {};
  for (const range of spotRanges(size, last)) {
    const part = `WHERE ${range}`;
    await db.run(`
      INSERT INTO members SELECT id, "check", page.url, target.url, topic.url, reached.spot IS NOT NULL
      FROM (SELECT DISTINCT task, number, spot, subject, about FROM grouped ${part}) g JOIN tasks ON tasks.number = g.task JOIN names ON names.number = g.number
      LEFT JOIN (FROM reached ${part}) reached ON reached.task = g.task AND reached.spot = g.spot JOIN (FROM spots ${part}) page ON page.spot = g.spot
      LEFT JOIN spelt target ON target.spot = g.subject JOIN spots topic ON topic.spot = g.about ORDER BY id, "check", page.url`);
  }
  await db.run('ALTER TABLE tasks DROP number; DROP TABLE member_totals; DROP TABLE grouped; DROP TABLE reached');
}
