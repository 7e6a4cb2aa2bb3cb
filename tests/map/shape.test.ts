import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { byDepth } from '../../src-main/analysis/map/colours.ts';
import { colour, sketch } from '../../src-main/analysis/map/draw.ts';
import { fold, keyOf } from '../../src-main/analysis/map/fold.ts';
import { type Pages, Standing } from '../../src-main/analysis/map/pages.ts';
import { crawlTree } from '../../src-main/analysis/map/tree.ts';
import { excludedIn, isFold, LAYOUTS, NodeKind } from '../../src-shared/map/drawing.ts';

const ALL = { perDepth: 100_000, total: 100_000, chain: Number.POSITIVE_INFINITY };
const RUNS = { seed: 6, numRuns: 80 };

/** Page 1 is the start page. `foundOn` gives each further page's first link, or 0 for an orphan. */
function pagesOf(foundOn: number[], standings: number[] = []): Pages {
  const depths = [-1, 0];
  for (const parent of foundOn) depths.push(depths[parent] === -1 ? -1 : (depths[parent] as number) + 1);
  const states = Uint8Array.from(depths, (_, id) => (id === 0 ? Standing.none : (standings[id] ?? Standing.indexable)));
  return {
    standings: states,
    depths: Int32Array.from(depths),
    foundOn: Int32Array.from([0, 0, ...foundOn]),
    order: Int32Array.from(states.keys()).filter((id) => states[id] !== Standing.none),
    start: 1,
  };
}

// Each site mixes chains, crowded parents and scattered pages in its own proportions.
const sites = fc
  .record({
    chained: fc.nat(10),
    hubs: fc.integer({ min: 1, max: 40 }),
    picks: fc.array(fc.tuple(fc.nat(9), fc.nat(999), fc.nat(29)), { maxLength: 250, size: 'max' }),
  })
  .map(({ chained, hubs, picks }) =>
    pagesOf(
      picks.map(([way, pick], n) => (pick === 500 ? 0 : way < chained ? n + 1 : 1 + (pick % Math.min(n + 1, hubs)))),
      [0, 1, ...picks.map(([, , state]) => (state >= 26 ? state - 26 : Standing.indexable))],
    ),
  );
const budgets = fc.record({
  perDepth: fc.integer({ min: 1, max: 60 }),
  total: fc.integer({ min: 1, max: 300 }),
  chain: fc.integer({ min: 1, max: 12 }),
});

test('drawn, folded and excluded pages add up, whatever is hidden, folded, opened or re-rooted', async () => {
  const property = fc.property(sites, budgets, fc.boolean(), fc.nat(3), async (pages, budget, withAll, pick) => {
    const tree = await crawlTree(pages, withAll);
    const root = tree.descent[pick + 1] ?? tree.root;
    const opened: number[] = [];
    let before: number[] = [];
    for (let round = 0; round < 3; round++) {
      const folded = await fold(tree, root, budget, opened);
      const { accounting, items, kinds, owners } = folded;
      expect(accounting.drawn + accounting.folded + excludedIn(accounting)).toBe(pages.order.length);
      // Each fold's count is that of the pages that it really holds.
      const held = items.map((_, node) => pages.order.filter((id) => owners[id] === node).length);
      expect(held).toEqual(
        kinds.map((kind, node) => (isFold(kind) ? folded.pages[node] : Number(kind === NodeKind.page))),
      );
      const { legend } = await colour(folded, byDepth(pages));
      expect(legend.reduce((sum, entry) => sum + entry.pages, 0)).toBe(accounting.drawn + accounting.folded);

      const drawn = items.filter((_, node) => kinds[node] === NodeKind.page);
      expect(drawn).toEqual(expect.arrayContaining(before));
      const group = kinds.indexOf(NodeKind.group);
      const node = group >= 0 ? group : kinds.indexOf(NodeKind.chain);
      if (node >= 0) opened.push(keyOf(kinds[node] as NodeKind, items[node] as number));
      before = group >= 0 ? drawn : [];
    }
  });
  await fc.assert(property, RUNS);
});

test.each(LAYOUTS)('in the %s layout no two nodes overlap, and one site always gives one picture', async (layout) => {
  const property = fc.property(sites, fc.oneof(budgets, fc.constant(ALL)), async (pages, budget) => {
    const draw = async () => sketch(await fold(await crawlTree(pages, true), 1, budget, []), layout, true);
    const { x, y, radii } = await draw();
    const discs = radii.map((r, node) => ({ x: x[node] as number, y: y[node] as number, r }));
    const gaps = discs.flatMap((a, node) =>
      discs.slice(0, node).map((b) => Math.hypot(a.x - b.x, a.y - b.y) - a.r - b.r),
    );
    expect(gaps.reduce((least, gap) => Math.min(least, gap), 1)).toBeGreaterThan(0);
    expect(await draw()).toMatchObject({ x, y, radii });
  });
  await fc.assert(property, RUNS);
});

test('in the tree layout, sibling branches keep to stretches of their own', async () => {
  const property = fc.property(sites, async (pages) => {
    const { x, parents } = await sketch(await fold(await crawlTree(pages, true), 1, ALL, []), 'tree', true);
    const spans = x.map((at) => ({ from: at, to: at }));
    for (let node = x.length - 1; node > 0; node--) {
      const [own, above] = [spans[node], spans[parents[node] as number]];
      if (own && above) Object.assign(above, { from: Math.min(above.from, own.from), to: Math.max(above.to, own.to) });
    }
    for (const parent of new Set(parents)) {
      const own = spans
        .filter((_, node) => parents[node] === parent && parents.includes(node))
        .sort((a, b) => a.from - b.from);
      expect(own.every(({ from }, index) => from > (own[index - 1]?.to ?? -1))).toBe(true);
    }
  });
  await fc.assert(property, RUNS);
});

test('a chain of 20,000 pages folds to its two ends, and can be laid out whole', async () => {
  const tree = await crawlTree(pagesOf(Array.from({ length: 19_999 }, (_, n) => n + 1)), false);
  const { kinds, items, accounting } = await fold(tree, 1, { ...ALL, chain: 12 }, []);
  expect([kinds.indexOf(NodeKind.chain), items.at(-1), accounting.drawn]).toEqual([12, 20_000, 17]);
  for (const layout of LAYOUTS) {
    const { x, y } = await sketch(await fold(tree, 1, ALL, []), layout, true);
    expect([...x, ...y].filter(Number.isFinite)).toHaveLength(40_000);
  }
});
