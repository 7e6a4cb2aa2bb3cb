import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachReference, loadGraph } from '../../src-main/analysis/graph.ts';
import { linkScores } from '../../src-main/analysis/link-score.ts';
import { Kind, Region } from '../../src-main/page/references.ts';
import { Database } from '../../src-main/store/database.ts';
import { SCHEMA } from '../../src-main/store/schema.ts';
import { scratch } from '../support/audit.ts';
import { range } from '../support/site.ts';

const PAGES = range(20, 1);

/** The textbook's PageRank, on the same scale. */
function plainScores(targets: number[][]): number[] {
  const votes = targets.map((list, at) => [...new Set(list)].filter((target) => target !== at + 1));
  let ranks = PAGES.map(() => 1);
  for (const _ of range(60))
    ranks = PAGES.map((page) =>
      votes.reduce(
        (sum, list, voter) => sum + (list.includes(page) ? (0.85 * (ranks[voter] as number)) / list.length : 0),
        0.15,
      ),
    );
  const top = Math.log(Math.max(...ranks) / 0.15);
  return ranks.map((rank) => (top > 0 ? 1 + (99 * Math.log(rank / 0.15)) / top : 100));
}

test('holding a shared menu once changes neither the references nor the scores', async () => {
  const db = await Database.open(scratch(), 'READ_WRITE');
  await db.run(SCHEMA);
  await db.append(
    'urls',
    PAGES.map((id) => [id, `/${id}`, true]),
  );
  const links = (least: number) => fc.array(fc.constantFrom(...PAGES), { minLength: least, maxLength: least + 4 });
  const page = fc.record({ own: links(0), hasMenu: fc.boolean(), hasFooter: fc.boolean() });
  const property = fc.property(
    links(8),
    links(8),
    fc.array(page, { minLength: 20, maxLength: 20 }),
    async (menu, footer, pages) => {
      const rows = pages.map(({ own, hasMenu, hasFooter }) => [
        ...(hasMenu ? menu : []).map((target) => [target, Region.navigation] as const),
        ...own.map((target) => [target, Region.main] as const),
        ...(hasFooter ? footer : []).map((target) => [target, Region.footer] as const),
      ]);
      await db.run('DELETE FROM links');
      await db.append(
        'links',
        rows.flatMap((list, at) => list.map(([target, region]) => [at + 1, target, Kind.link, region, 0, 0, 0, 0])),
      );
      const graph = await loadGraph(db);
      const targets = PAGES.map((): number[] => []);
      for (const id of PAGES) eachReference(graph, id, (target) => targets[id - 1]?.push(target));
      expect(targets).toEqual(rows.map((list) => list.map(([target]) => target)));
      const scores = await linkScores(graph, new Uint8Array(21).fill(1, 1), Int32Array.from(range(21)));
      for (const [at, score] of plainScores(targets).entries())
        expect(Math.abs((scores[at + 1] as number) - score)).toBeLessThan(0.6);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 40 });
  db.close();
});
