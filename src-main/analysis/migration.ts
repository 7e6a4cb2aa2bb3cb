import { isPath } from '../../src-shared/import/addresses.ts';
import { MIGRATION_VERDICTS, type MigrationRow, type MigrationVerdict } from '../../src-shared/jobs.ts';
import { Scope } from '../crawl/scope.ts';
import { unescaped } from '../jobs/spelling.ts';
import { pathAndQueryOf } from '../page/references.ts';
import type { Site } from './site.ts';

interface Journey extends Omit<MigrationRow, 'verdict' | 'matches'> {
  isKnown: boolean;
  isBroken: boolean;
  isBlocked: boolean;
  isTemporary: boolean;
}

const JOURNEYS = `
  WITH RECURSIVE steps(start, id, remaining) AS (
    SELECT id, id, hops FROM expectations JOIN report USING (url)
    UNION SELECT start, redirect_to, remaining - 1 FROM steps JOIN report USING (id) WHERE remaining > 0
  ), ways AS (
    SELECT start AS id, bool_or(blocked AND (redirect_to IS NOT NULL OR id = start AND status IS NULL)) AS isBlocked,
      bool_or(status IN (302, 303, 307)) AS isTemporary
    FROM steps JOIN report USING (id) GROUP BY start
  )
  SELECT e.url, nullif(e.expected, '') AS expected, coalesce(r.hops, 0) AS hops, last.url AS final_url, last.status, last.indexability,
    coalesce(r.outcome, 'not fetched: ' || r.not_crawled) AS path, r.ends_broken IS TRUE AS isBroken, isBlocked, isTemporary,
    (r.final IS NULL AND r.id IS NOT NULL OR last.indexability IS NOT NULL) AS isKnown
  FROM expectations e LEFT JOIN report r USING (url) LEFT JOIN ways ON ways.id = r.id LEFT JOIN report last ON last.id = r.final ORDER BY e.rowid`;

function isSameAddress(expected: string, url: string): boolean {
  return unescaped(isPath(expected) ? pathAndQueryOf(url) : url) === unescaped(expected);
}

function verdictOf(journey: Journey, matches: boolean | null): MigrationVerdict {
  const { url, hops, final_url: end, indexability } = journey;
  if (journey.isBlocked) return 'blocked';
  if (!journey.isKnown) return matches === false ? 'wrong-target' : 'not-checked';
  if (end === null) return 'loop';
  if (journey.isBroken) return 'broken';
  if (matches === false) return hops === 0 ? 'not-redirected' : 'wrong-target';
  const wasHome = /^\/((index|default|home)(\.\w+)?)?$/.test(pathAndQueryOf(url));
  if (matches === null && pathAndQueryOf(end) === '/' && !wasHome) return 'to-home';
  if (indexability !== 'indexable') return 'non-indexable';
  if (journey.isTemporary) return 'temporary';
  return hops > 1 ? 'chain' : 'ok';
}

/** Builds `migration`: for each old URL of a migration test, where it ends and whether that is right. */
export async function buildMigration(site: Site): Promise<void> {
  const { db, settings } = site;
  const scope = Scope.of(site);
  const normalise = (url: string) => scope.normalise(url);
  const { list, expected } = settings;
  await db.run(`
    CREATE OR REPLACE TABLE expectations (url VARCHAR, expected VARCHAR);
    CREATE OR REPLACE TABLE migration (url VARCHAR, verdict VARCHAR, expected VARCHAR, matches BOOLEAN, hops INTEGER,
      final_url VARCHAR, status INTEGER, indexability VARCHAR, path VARCHAR)`);
  const spell = (address: string) => (address === '' || isPath(address) ? address : normalise(address));
  await db.append('expectations', [...new Map(list.map((url, at) => [normalise(url), spell(expected[at] ?? '')]))]);
  const order = Object.keys(MIGRATION_VERDICTS);
  const rows = (await db.all<Journey>(JOURNEYS)).map((journey) => {
    const { url, expected: wanted, hops, final_url: end, status, indexability, path } = journey;
    // An end that was not fetched may yet redirect to the expected page.
    const isEnd = end !== null && status !== null && status > 0;
    const matches = wanted !== null && isEnd ? isSameAddress(wanted, end) : null;
    return [url, verdictOf(journey, matches), wanted, matches, hops, end, status, indexability, path];
  });
  rows.sort((a, b) => order.indexOf(a[1] as string) - order.indexOf(b[1] as string));
  await db.append('migration', rows);
  await db.run('DROP TABLE expectations');
}

/** Worst first. */
export const countVerdicts = ({ db }: Site): Promise<{ verdict: MigrationVerdict; count: number }[]> =>
  db.all('SELECT verdict, count(*) AS count FROM migration GROUP BY verdict ORDER BY min(rowid)');
