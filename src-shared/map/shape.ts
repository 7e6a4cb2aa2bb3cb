/** What a layout is given: a tree of discs. Node 0 is the root, and a parent comes before its children. */
export interface Shape {
  parents: number[];
  radii: number[];
  /** Childless nodes of the usual size, which are packed together; the other children get room of their own. */
  leaves: number[][];
  branches: number[][];
}

/** Calls `step` for 0 to `count` - 1. The engine's lets its event loop turn on the way. */
export type Loop = (count: number, step: (index: number) => void, slice?: number) => Promise<void>;

/** No page is drawn larger unless it has children. */
export const LEAF_RADIUS = 1.5;

export async function shapeOf(parents: number[], radii: number[], loop: Loop): Promise<Shape> {
  const isParent = new Uint8Array(parents.length);
  for (const parent of parents) isParent[parent] = 1;
  const [leaves, branches] = [new Array<number[]>(parents.length), new Array<number[]>(parents.length)];
  await loop(parents.length - 1, (index) => {
    const node = index + 1;
    const lists = isParent[node] || (radii[node] as number) > LEAF_RADIUS ? branches : leaves;
    const parent = parents[node] as number;
    lists[parent] ??= [];
    lists[parent].push(node);
  });
  return { parents, radii, leaves, branches };
}

export const largest = <Item>(items: readonly Item[], measure: (item: Item) => number): number =>
  items.reduce((most, item) => Math.max(most, measure(item)), Number.NEGATIVE_INFINITY);

export const sum = <Item>(items: readonly Item[], measure: (item: Item) => number): number =>
  items.reduce((total, item) => total + measure(item), 0);
