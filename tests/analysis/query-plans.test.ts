import { expect, test } from 'vitest';
import { analyse } from '../../src-main/analysis/analyse.ts';
import { openComparison } from '../../src-main/app/compare.ts';
import { catalogue } from '../../src-main/checks/catalogue.ts';
import { parseFile } from '../../src-main/import/parse-file.ts';
import { importTraffic } from '../../src-main/jobs/traffic.ts';
import { editAudit } from '../../src-main/store/audit-file.ts';
import { affectedBy } from '../../src-shared/outcomes.ts';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { begin, read } from '../support/audit.ts';
import { profileQueries, type QueryProfile } from '../support/query-profiler.ts';
import { type Handler, range, redirect, serve } from '../support/site.ts';
import { createDenseSite, createHubSite, FURTHER_FAULTS_SQL, listFamilyPaths, UNREAD_PAGES_SQL } from './hub-site.ts';

const ALL_PAIRS_JOIN = /NESTED_LOOP_JOIN|BLOCKWISE_NL_JOIN|CROSS_PRODUCT|PIECEWISE_MERGE_JOIN|IE_JOIN/;
const UNREAD_PAGE_CHECKS = [
  'response/bot-wall',
  'response/crawler-refused',
  'rendering/timeout',
  'rendering/request-failed',
];
const TIMEOUT = { timeout: 180_000 };

const getPeakRowCount = ({ operators }: QueryProfile) => Math.max(...operators.map((node) => node.intermediate_rows));
const normalizeSql = (sql: string) => sql.replace(/\d+/g, '0').replace(/\s+/g, ' ');

/** A join with a single row, as for a scalar subquery, is linear. */
const listAllPairsJoins = (profiles: QueryProfile[]) =>
  profiles
    .filter(({ operators }) =>
      operators.some(
        ({ type, children }) => ALL_PAIRS_JOIN.test(type) && children?.every((input) => input.intermediate_rows > 1),
      ),
    )
    .map(({ sql }) => normalizeSql(sql));

async function crawl(handler: Handler, getSettings = (_origin: string): SettingsInput => ({})) {
  const { url, origin } = await serve(handler);
  const { file, run } = await begin(url, { safeguardPercent: null, governor: false, ...getSettings(origin) });
  await run.done;
  return { file, origin };
}

async function profileHubSite(size: number) {
  const { file, origin } = await crawl(createHubSite(size));
  const trafficRows = listFamilyPaths(size).map((path) => `${origin}${path},5`);
  await importTraffic(file, await parseFile('traffic', Buffer.from(['Page,Clicks', ...trafficRows].join('\n')), {}), {
    name: 'clicks',
  });
  const firedChecks = new Set<string>();
  const profiles = await editAudit(file, async (audit) => {
    audit.notes.origin.settings.crawler = 'chrome';
    audit.notes.rules.thresholds.minFacetUrls = 10;
    const analyseAfter = async (faultsSql: string, only?: string[]) => {
      await audit.db.run(faultsSql);
      const queries = await profileQueries(() => analyse(audit, { only }));
      for (const check of audit.notes.checks?.filter(affectedBy) ?? []) firedChecks.add(check.id);
      return queries;
    };
    const allChecks = await analyseAfter(FURTHER_FAULTS_SQL);
    return [...allChecks, ...(await analyseAfter(UNREAD_PAGES_SQL, UNREAD_PAGE_CHECKS))];
  });
  return { file, profiles, firedChecks };
}

test('the rows of every analysis query grow linearly, on data that makes each SQL check fire', TIMEOUT, async () => {
  const [small, large] = [await profileHubSite(18), await profileHubSite(72)];
  const silentChecks = catalogue().filter((check) => 'sql' in check && !large.firedChecks.has(check.id));
  expect.soft(silentChecks.map(({ id }) => id)).toEqual([]);

  const smallPeaks = Map.groupBy(small.profiles, ({ sql }) => normalizeSql(sql));
  // The site grows 4 times, and a quadratic query 16 times. A plan may differ by a scan of the largest table.
  const linkCount = Math.max(
    ...large.profiles.filter(({ sql }) => /FROM links WHERE rowid/.test(sql)).map(getPeakRowCount),
  );
  const superlinear = large.profiles.filter((profile) => {
    const smallPeak = Math.max(0, ...(smallPeaks.get(normalizeSql(profile.sql)) ?? []).map(getPeakRowCount));
    return getPeakRowCount(profile) > Math.max(6 * smallPeak, linkCount);
  });
  expect(linkCount).toBeGreaterThan(0);
  expect.soft(superlinear.map(({ sql }) => normalizeSql(sql))).toEqual([]);

  const comparison = await profileQueries(async () => (await openComparison(small.file, large.file)).close());
  expect(listAllPairsJoins([...large.profiles, ...comparison])).toEqual([]);
});

test('no query joins all pairs of pages where each has many alternates and links', TIMEOUT, async () => {
  const { file } = await crawl(createDenseSite(160, 80));
  const profiles = await profileQueries(() => editAudit(file, analyse));
  expect((await read(file)).flagged('hreflang/no-return')).not.toEqual([]);
  expect(listAllPairsJoins(profiles)).toEqual([]);
});

test('a migration test follows a bounded number of steps of one long redirect chain', TIMEOUT, async () => {
  const urlCount = 400;
  const { file } = await crawl(
    ({ path }) => (Number(path.slice(1)) < urlCount ? redirect(`/${Number(path.slice(1)) + 1}`) : 'End'),
    (origin) => ({ source: 'list', list: range(urlCount).map((index) => `${origin}/${index}`), expected: ['/'] }),
  );
  const profiles = await profileQueries(() => editAudit(file, analyse));
  expect(Math.max(...profiles.map(getPeakRowCount))).toBeLessThan(urlCount * 60);
});
