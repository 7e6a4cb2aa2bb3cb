import type { CheckOutcome, CheckResult } from '../../src-shared/checks.ts';
import type { Acceptance } from '../../src-shared/rules.ts';
import { infoOf } from '../checks/catalogue.ts';
import type { Check } from '../checks/check.ts';
import { pathAndQuerySql } from '../store/sql.ts';
import { CAUSES } from './causes.ts';
import { PART_ROWS, spotRanges } from './parts.ts';
import type { Site } from './site.ts';

/** A LIKE pattern for an acceptance's URL, spelt as the crawl spells URLs. */
function likePattern({ url }: Acceptance): string {
  const parsed = url.startsWith('/') ? URL.parse(`http://site${url}`) : URL.parse(url);
  const spelt = !parsed ? url : url.startsWith('/') ? parsed.pathname + parsed.search : parsed.href;
  return spelt.replace(/[%_\\]/g, '\\$&').replaceAll('*', '%');
}

// From here on a URL is its position in `report`, since millions of numbers fit in memory and as many URLs do not.
// What is not there, such as robots.txt or a quoted text, is numbered after those.
const PLACED = `
  CREATE OR REPLACE TEMP TABLE spelt AS
    SELECT url, position IS NULL AS is_other, coalesce(position, (SELECT count(*) FROM report) + row_number() OVER (PARTITION BY is_other ORDER BY url))::INTEGER AS spot
    FROM (SELECT url FROM instances WHERE url IS NOT NULL UNION SELECT subject FROM instances WHERE subject IS NOT NULL)
    LEFT JOIN (SELECT url, position FROM report) USING (url);
  CREATE OR REPLACE TEMP VIEW spots AS SELECT position AS spot, url FROM report UNION ALL SELECT spot, url FROM spelt WHERE is_other;
  CREATE OR REPLACE TEMP VIEW placed AS
    SELECT i.rowid AS place, number, coalesce(i.spot, page.spot) AS spot, about.spot AS subject, line, region
    FROM instances i SEMI JOIN names USING (number) LEFT JOIN spelt page ON page.url = i.url LEFT JOIN spelt about ON about.url = i.subject`;

/** Conditions that divide the instances: several small checks together, and a large one by its URLs. */
async function partsOf({ db }: Site): Promise<string[]> {
  const sizes = await db.all<{ number: number; size: number; spots: number }>(
    'SELECT number, count(*) AS size, (SELECT count(*) FROM report) AS spots FROM instances GROUP BY number ORDER BY number',
  );
  const parts: string[] = [];
  let together = { first: 0, size: Infinity };
  for (const { number, size, spots } of sizes) {
    if (together.size + size <= PART_ROWS) {
      together.size += size;
      parts[parts.length - 1] = `number BETWEEN ${together.first} AND ${number}`;
      continue;
    }
    together = { first: number, size };
    parts.push(...spotRanges(size, spots).map((range) => `number = ${number} AND ${range}`));
  }
  return parts;
}

const gathered = (rows: string, part: string, hasReason = false) => `
  SELECT "check", severity, url, CASE WHEN len(lines) = 1 THEN lines[1] ELSE array_to_string(list_sort(list_distinct(lines)), chr(10)) END ${hasReason ? ', reason' : ''}
  FROM (SELECT number, spot, list(line) AS lines ${hasReason ? ', min(reason) AS reason' : ''} FROM ${rows} WHERE ${part} GROUP BY number, spot)
  JOIN names USING (number) JOIN spots USING (spot) ORDER BY number, url`;

/**
 * Turns `instances` into `findings`, one for each check and URL, and sets aside what the user has accepted. An
 * acceptance may name the page, or the target that the finding is about, and covers that finding's symptoms.
 * Leaves the rest in `standing`, and the relation between symptoms and their causes in `causes`.
 */
export async function fileFindings(
  site: Site,
  checks: Check[],
  outcomes: Map<Check, CheckOutcome>,
): Promise<CheckResult[]> {
  const { db, rules } = site;
  const ran = [...checks.entries()].filter(([, check]) => !outcomes.has(check));
  await db.run(`
    CREATE OR REPLACE TEMP TABLE names (number INTEGER, "check" VARCHAR, severity VARCHAR);
    CREATE OR REPLACE TEMP TABLE causes (symptom INTEGER, cause INTEGER, rank INTEGER);
    CREATE OR REPLACE TEMP TABLE waivers (number INTEGER, pattern VARCHAR, reason VARCHAR)`);
  await db.append(
    'names',
    ran.map(([number, { id, severity }]) => [number, id, severity]),
  );
  const numberOf = (id: string) => checks.findIndex((check) => check.id === id);
  await db.append(
    'causes',
    Object.entries(CAUSES).flatMap(([symptom, causes]) =>
      causes.map((cause, rank) => [numberOf(symptom), numberOf(cause), rank]),
    ),
  );
  const covers = ({ check }: Acceptance, id: string) =>
    check.endsWith('*') ? id.startsWith(check.slice(0, -1)) : id === check;
  await db.append(
    'waivers',
    rules.accepted.flatMap((waiver) =>
      ran.filter(([, { id }]) => covers(waiver, id)).map(([number]) => [number, likePattern(waiver), waiver.reason]),
    ),
  );
  await db.run(PLACED);
  const isNamed = ['page.url', 'about.url']
    .flatMap((column) => [column, pathAndQuerySql(column)])
    .map((text) => `${text} LIKE pattern ESCAPE '\\'`);
  await db.run('CREATE OR REPLACE TEMP TABLE waived (place BIGINT, reason VARCHAR)');
  if (rules.accepted.length > 0) {
    await db.run(`
      INSERT INTO waived SELECT place, min(reason) FROM placed JOIN waivers USING (number) JOIN spots page USING (spot)
        LEFT JOIN spots about ON about.spot = subject WHERE ${isNamed.join(' OR ')} GROUP BY place;
      INSERT INTO waived SELECT i.place, min(reason) FROM waived JOIN placed root USING (place) JOIN causes ON cause = root.number
        JOIN placed i ON i.number = symptom AND coalesce(i.subject, i.spot) = root.spot WHERE i.place NOT IN (SELECT place FROM waived) GROUP BY ALL`);
  }
  await db.run(`
    CREATE OR REPLACE TEMP VIEW standing AS FROM placed ANTI JOIN waived USING (place);
    CREATE OR REPLACE TABLE findings ("check" VARCHAR, severity VARCHAR, url VARCHAR, evidence VARCHAR);
    CREATE OR REPLACE TABLE accepted ("check" VARCHAR, severity VARCHAR, url VARCHAR, evidence VARCHAR, reason VARCHAR)`);
  for (const part of await partsOf(site)) {
    await db.run(`INSERT INTO findings ${gathered('standing', part)}`);
    if (rules.accepted.length > 0)
      await db.run(`INSERT INTO accepted ${gathered('placed JOIN waived USING (place)', part, true)}`);
  }
  return countFindings(
    site,
    checks.map((check) => ({ ...infoOf(check), outcome: outcomes.get(check) ?? { kind: 'ran', affected: 0 } })),
  );
}

/** Fills in the counts of the checks that ran, over the URLs that meet a condition. */
export async function countFindings({ db }: Site, checks: CheckResult[], condition = 'true'): Promise<CheckResult[]> {
  const tally = async (table: string) => {
    const rows = await db.all<{ check: string; count: number }>(
      `SELECT "check", count(*) AS count FROM ${table} WHERE ${condition} GROUP BY ALL`,
    );
    return new Map(rows.map(({ check, count }) => [check, count]));
  };
  const [affected, accepted] = await Promise.all([tally('findings'), tally('accepted')]);
  return checks.map((check) =>
    check.outcome.kind === 'ran'
      ? { ...check, outcome: { kind: 'ran', affected: affected.get(check.id) ?? 0, accepted: accepted.get(check.id) } }
      : check,
  );
}
