import { type Drawing, isFold, type Layout, NodeKind } from '../../../src-shared/map/drawing.ts';
import { foldRadius, layOut, pageRadius } from '../../../src-shared/map/layout.ts';
import { figure } from '../../../src-shared/words.ts';
import type { Database } from '../../store/database.ts';
import { breathe, inSlices } from '../../store/turns.ts';
import type { Paint } from './colours.ts';
import { type Folded, keyOf } from './fold.ts';
import { SLICE } from './tree.ts';

const MAX_LABELS = 6_000;
const MAX_LABEL_LENGTH = 28;

export type Sketch = Omit<Drawing, 'colours' | 'legend' | 'labels' | 'structure'>;

/** Places the nodes. Size follows the depth below the root: in the crawl, or else in the tree that is drawn. */
export async function sketch(folded: Folded, layout: Layout, isCrawl: boolean): Promise<Sketch> {
  const { tree, items, parents, kinds, pages, accounting } = folded;
  const { depths } = tree.pages;
  const isParent = new Uint8Array(items.length);
  for (const parent of parents) isParent[parent] = 1;
  const rootDepth = Math.max(0, depths[items[0] as number] ?? 0);
  const [levels, radii, keys, indirect] = [[], [], [], []] as [number[], number[], number[], number[]];
  await inSlices(items.length, (node) => {
    const item = items[node] as number;
    const level = isCrawl ? (depths[item] as number) - rootDepth : (levels[parents[node] as number] ?? 0) + 1;
    levels.push(node === 0 ? 0 : Math.max(1, level));
    if (isFold(kinds[node])) radii.push(foldRadius(pages[node] as number) * (kinds[node] === NodeKind.chain ? 1.4 : 1));
    else radii.push(pageRadius(levels[node] as number, isParent[node] === 1));
    keys.push(keyOf(kinds[node] as NodeKind, item));
    if (node > 0 && tree.indirect[item] && kinds[node] !== NodeKind.group) indirect.push(node);
  });
  return {
    ...(await layOut(layout, parents, radii, inSlices)),
    layout,
    parents,
    kinds,
    pages,
    keys,
    indirect,
    accounting,
  };
}

export async function colour(
  { tree, items, owners }: Folded,
  paint: Paint,
): Promise<Pick<Drawing, 'colours' | 'legend'>> {
  const { order } = tree.pages;
  const legend = paint.classes.map((entry) => ({ ...entry, pages: 0 }));
  const colours = items.map(() => -1);
  await inSlices(
    order.length,
    (index) => {
      const id = order[index] as number;
      const node = owners[id] as number;
      if (node === -1) return;
      const own = paint.classOf(id);
      (legend[own] as { pages: number }).pages++;
      if (colours[node] === -1 || own < (colours[node] as number)) colours[node] = own;
    },
    SLICE,
  );
  return { colours, legend };
}

/** The end of the address, which is what tells a page from its neighbours. A home page goes by its host. */
function nameOf(url: string): string {
  const [, host = '', path = ''] = /^\w+:\/\/([^/]*)(.*)$/.exec(url) ?? [];
  let name = path === '/' ? host : path.replace(/(?<=.\/)index\.\w+$/, '');
  try {
    name = decodeURI(name);
  } catch {
    // Bytes that are not UTF-8 stay as the site spelt them.
  }
  if (name.length <= MAX_LABEL_LENGTH) return name;
  const end = name.slice(1 - MAX_LABEL_LENGTH);
  return `…${end.slice(Math.max(0, end.search(/\/./)))}`;
}

/** Names the nodes with the most pages below them. Along a chain, where each has nearly as many, the first will do. */
export async function label(db: Database, { tree, items, parents, kinds, pages }: Folded): Promise<Drawing['labels']> {
  const weights = new Float64Array(items.length);
  await inSlices(items.length, (node) => {
    const item = items[node] as number;
    const parent = parents[node] as number;
    const above = items[parent] as number;
    const isLink = parent > 0 && tree.next[above] === item && (tree.runs[above] as number) > 2 && !isFold(kinds[node]);
    weights[node] = isLink ? 1.5 : (pages[node] as number);
  });
  const least = weights.toSorted().at(-MAX_LABELS) ?? 0;
  const weightOf = (node: number) => weights[node] as number;
  await breathe();
  const all = items.map((_, node) => node);
  const nodes = [...all.filter((node) => weightOf(node) > least), ...all.filter((node) => weightOf(node) === least)]
    .slice(0, MAX_LABELS)
    .sort((a, b) => weightOf(b) - weightOf(a));
  const ids = nodes.filter((node) => !isFold(kinds[node])).map((node) => items[node]);
  const rows = await db.all<{ id: number; url: string }>(
    `SELECT id, url FROM urls WHERE id IN (SELECT unnest(from_json($ids, '["INTEGER"]')))`,
    { ids: JSON.stringify(ids) },
  );
  const urls = new Map(rows.map(({ id, url }) => [id, url]));
  return nodes.map((node) => {
    const [item, held] = [items[node] as number, figure(pages[node] as number)];
    if (isFold(kinds[node])) return [node, `${held} folded`];
    return [node, nameOf(tree.directories.get(item) ?? urls.get(item) ?? '')];
  });
}
