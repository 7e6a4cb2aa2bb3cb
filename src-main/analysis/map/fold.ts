import { type Accounting, isFold, NodeKind } from '../../../src-shared/map/drawing.ts';
import { breathe, inSlices } from '../../store/turns.ts';
import { isPage, SLICE, type Tree } from './tree.ts';

export interface Budget {
  perDepth: number;
  /** Folds may come on top, for the nodes of the last depth. */
  total: number;
  /** The steps of a chain that are drawn before it is folded. */
  chain: number;
}

/** Past this, no more folds open. */
const MAX_NODES = 120_000;
/** Fewer siblings than this are no fair sample of their group, which is then folded whole. */
const MIN_SAMPLE = 6;
const CHAIN = { tail: 4, minFolded: 6, stepsPerOpening: 60 };

/** A tree cut down to what is drawn. */
export interface Folded {
  tree: Tree;
  /** For a fold, its first item. */
  items: number[];
  parents: number[];
  kinds: NodeKind[];
  pages: number[];
  /** By item: the node that it is, or is folded into; -1 if it is not on the map. */
  owners: Int32Array;
  accounting: Accounting;
}

/** Items that wait to hang from a node. `step` counts how far along a chain that node is. */
interface Brood {
  node: number;
  members: Int32Array;
  step: number;
}

/** What opens a fold. A chain and a group may begin with the same item. */
export const keyOf = (kind: NodeKind, item: number): number => (kind === NodeKind.chain ? -item : item);

/** The most nodes that any one brood may have, so that small broods stay whole and the large share the rest. */
function fairShare(level: Brood[], room: number): number {
  const sizes = Int32Array.from(level, ({ members }) => members.length).sort();
  let left = room;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

/** The members with the largest branches, and the rest; both in their own order. */
function split(members: Int32Array, sizes: Int32Array, wanted: number): [Int32Array, Int32Array] {
  if (wanted < MIN_SAMPLE) return [members.subarray(0, 0), members];
  const largest = members
    .map((item) => sizes[item] as number)
    .sort()
    .subarray(-wanted);
  const least = largest[0] as number;
  let ties = largest.lastIndexOf(least) + 1;
  const [shown, rest] = [new Int32Array(wanted), new Int32Array(members.length - wanted)];
  let [kept, left] = [0, 0];
  for (const item of members) {
    if ((sizes[item] as number) > least || (sizes[item] === least && ties-- > 0)) shown[kept++] = item;
    else rest[left++] = item;
  }
  return [shown, rest];
}

/** Each opened fold gets a budget of its own, so that opening one folds nothing else. */
export async function fold(tree: Tree, root: number, budget: Budget, opened: number[]): Promise<Folded> {
  const { sizes, next, runs, descent } = tree;
  const [items, parents, kinds, pages] = [[], [], [], []] as [number[], number[], NodeKind[], number[]];
  const owners = new Int32Array(tree.parents.length).fill(-1);
  const toOpen = new Set(opened);
  const opens = (kind: NodeKind, item: number) => items.length < MAX_NODES && toOpen.delete(keyOf(kind, item));
  const openings: Brood[] = [];

  function add(item: number, parent: number, kind: NodeKind, held: number): number {
    owners[item] = items.length;
    parents.push(parent);
    kinds.push(kind);
    pages.push(held);
    return items.push(item) - 1;
  }

  /** Returns what hangs from it. */
  function draw(item: number, parent: number, step: number): Brood | undefined {
    const size = sizes[item] as number;
    if (step === budget.chain && (runs[item] as number) >= CHAIN.minFolded + CHAIN.tail) {
      if (opens(NodeKind.chain, item)) {
        openings.push({ node: parent, members: Int32Array.of(item), step: step - CHAIN.stepsPerOpening });
        return undefined;
      }
      let tail = item;
      while ((runs[tail] as number) > CHAIN.tail) tail = next[tail] as number;
      const node = add(item, parent, NodeKind.chain, size - (sizes[tail] as number));
      return { node, members: Int32Array.of(tail), step };
    }
    const node = add(item, parent, isPage(tree.pages, item) ? NodeKind.page : NodeKind.joint, size);
    return size > Number(kinds[node] === NodeKind.page) ? { node, members: tree.childrenOf(item), step } : undefined;
  }

  function hang({ node, members, step }: Brood, share: number, below: Brood[]): void {
    const isLoneLeaf = members.length === 1 && tree.childrenOf(members[0] as number).length === 0;
    const [shown, rest] = members.length <= share || isLoneLeaf ? [members] : split(members, sizes, share - 1);
    for (const item of shown) {
      const brood = draw(item, node, next[items[node] as number] === item ? step + 1 : 0);
      if (brood) below.push(brood);
    }
    if (!rest) return;
    const first = rest[0] as number;
    if (opens(NodeKind.group, first)) openings.push({ node, members: rest, step });
    else {
      const held = rest.reduce((sum, item) => sum + (sizes[item] as number), 0);
      const group = add(first, node, NodeKind.group, held);
      for (const item of rest) owners[item] = group;
    }
  }

  const top = draw(root, -1, 0);
  if (top) openings.push(top);
  for (const opening of openings) {
    const limit = Math.min(items.length + budget.total, MAX_NODES);
    for (let level = [opening], depth = 1; level.length > 0; depth++) {
      const share = fairShare(level, Math.max(0, Math.min(budget.perDepth, limit - items.length)));
      const below: Brood[] = [];
      if (level.length > 500) await inSlices(level.length, (index) => hang(level[index] as Brood, share, below), 500);
      else for (const brood of level) hang(brood, share, below);
      if (depth % 50 === 1) await breathe();
      level = below;
    }
  }
  await inSlices(
    descent.length - 1,
    (index) => {
      const item = descent[index + 1] as number;
      if (owners[item] === -1) owners[item] = owners[tree.parents[item] as number] as number;
    },
    SLICE,
  );

  const accounting = {
    total: tree.pages.order.length,
    drawn: kinds.filter((kind) => kind === NodeKind.page).length,
    folded: pages.reduce((sum, held, node) => sum + (isFold(kinds[node]) ? held : 0), 0),
    excluded: { ...tree.excluded, elsewhere: (sizes[0] as number) - (sizes[root] as number) },
  };
  return { tree, items, parents, kinds, pages, owners, accounting };
}
