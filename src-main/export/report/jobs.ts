import {
  MIGRATION_VERDICTS,
  type MigrationRow,
  type MigrationVerdict,
  type TrafficImport,
} from '../../../src-shared/jobs.ts';
import type { TrafficRow } from '../../../src-shared/tables.ts';
import { capitalised, counted, figure } from '../../../src-shared/words.ts';
import { hasTable, queryFor } from '../../analysis/tables.ts';
import { INDEXABILITY } from './charts.ts';
import type { Facts, Section } from './facts.ts';
import { html } from './html.ts';
import { address, spoken, table } from './parts.ts';

const WORST = 15;
const VERDICTS = Object.keys(MIGRATION_VERDICTS) as MigrationVerdict[];

export const migration: Section = {
  about: 'Whether the old addresses lead where they should',
  applies: ({ site }) => hasTable(site, 'migration'),
  async write(facts) {
    const { site, segment } = facts;
    const { select, values } = queryFor(site, { table: 'migration', segment });
    const [tallies, worst] = await Promise.all([
      site.db.all<{ verdict: MigrationVerdict; count: number }>(
        `SELECT verdict, count(*) AS count FROM (${select}) GROUP BY verdict`,
        values,
      ),
      site.db.all<MigrationRow>(
        `FROM (${select}) WHERE verdict <> 'ok' ORDER BY list_position(['${VERDICTS.join("', '")}'], verdict), url LIMIT ${WORST}`,
        values,
      ),
    ]);
    const countOf = (wanted: MigrationVerdict) => tallies.find(({ verdict }) => verdict === wanted)?.count ?? 0;
    const total = tallies.reduce((sum, { count }) => sum + count, 0);
    const faulty = total - countOf('ok');
    return html`
      <p class="intro">Of ${counted(total, 'old URL')} tested, ${figure(countOf('ok'))} ${countOf('ok') === 1 ? 'leads where it' : 'lead where they'} should.</p>
      ${table(
        [['Result'], ['URLs', 'count']],
        VERDICTS.filter(countOf).map((verdict) => [MIGRATION_VERDICTS[verdict], figure(countOf(verdict))]),
      )}
      ${
        faulty > 0 &&
        html`<h2>${faulty > worst.length ? `The worst ${worst.length} of ${figure(faulty)}` : 'Those to look at'}</h2>${table(
          [['Old URL', 'where'], ['What happens']],
          worst.map(({ url, verdict, expected, path }) => [
            html`${address(facts, url)}${expected && html`<p class="muted">Expected: ${spoken(facts, expected)}</p>`}`,
            html`<b>${MIGRATION_VERDICTS[verdict]}</b>${path && html`<p>${spoken(facts, path)}</p>`}`,
          ]),
        )}`
      }`;
  },
};

async function atRisk(facts: Facts, { name, weighs, rows, matched }: TrafficImport) {
  const { site, segment } = facts;
  const { select, values } = queryFor(site, { table: 'traffic', segment, where: { source: name, matched: true } });
  const isUnlinked = facts.overview.coverage.complete ? `depth IS NULL AND indexability = 'indexable'` : 'false';
  const risks = await site.db.all<TrafficRow & { total: number }>(
    `SELECT *, count(*) OVER () AS total FROM (${select}) WHERE visits > 0 AND (indexability <> 'indexable' OR ${isUnlinked})
     ORDER BY visits DESC, url LIMIT ${WORST}`,
    values,
  );
  const total = risks[0]?.total ?? 0;
  const finding = `${total === 0 ? 'none' : figure(total)} at risk`;
  return html`<h2>Data from <bdi>${name}</bdi></h2>
    <p class="intro">The audit met ${figure(matched)} of the ${counted(rows, 'URL')} in this data, and found ${finding}${segment && ` within “${segment}”`}${total > risks.length && `; these ${risks.length} have the most`}.</p>
    ${
      total > 0 &&
      table(
        [['URL', 'where'], ['Risk'], [capitalised(weighs), 'count']],
        risks.map(({ url, indexability, visits }) => [
          address(facts, url),
          indexability === 'indexable' ? 'No link leads to it' : INDEXABILITY[indexability ?? ''],
          figure(Math.round(visits ?? 0)),
        ]),
      )
    }`;
}

export const traffic: Section = {
  about: 'Visited pages that search engines may lose',
  applies: ({ site }) => hasTable(site, 'traffic'),
  write: async (facts) =>
    html`<p class="intro">A page that has visitors is at risk when it cannot appear in search, or when no link on the site leads to it.</p>
    ${await Promise.all(facts.site.traffic.map((imported) => atRisk(facts, imported)))}`,
};
