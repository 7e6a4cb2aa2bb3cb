import { inSlices } from '../store/turns.ts';
import { Edge, eachReference, type Graph, LINKS } from './graph.ts';

export interface Places {
  /** -1 where no path leads. */
  depths: Int32Array;
  /** The URL with the first reference, or 0. */
  foundOn: Int32Array;
}

/**
 * Walks breadth-first, in document order, over the stored references. The result depends on the site alone, and not on
 * the order in which its pages happened to answer.
 */
export async function findPlaces(
  graph: Graph,
  ways: Uint8Array,
  roots: number[],
  followsNofollow: boolean,
): Promise<Places> {
  const { size, hops } = graph;
  const depths = new Int32Array(size).fill(-1);
  const foundOn = new Int32Array(size);
  const levels: number[][] = [];

  let wanted = 0;
  /** URLs with no place yet that a wanted edge leads to. On most sites none is left long before the walk ends. */
  let open = 0;

  const place = (first: number, depth: number, source: number) => {
    levels[depth] ??= [];
    for (let id = first, from = source; id !== 0 && depths[id] === -1; from = id, id = hops[id] as number) {
      if ((ways[id] as number) & wanted) open--;
      depths[id] = depth;
      foundOn[id] = from;
      levels[depth].push(id);
    }
  };
  for (const root of roots) place(root, 0, 0);
  // A way that crawlers follow beats a shorter one that they do not.
  for (wanted of [followsNofollow ? LINKS : Edge.followed, LINKS, Edge.resource]) {
    open = ways.reduce((count, way, id) => count + Number((way & wanted) !== 0 && depths[id] === -1), 0);
    const seenMenus = new Set<number>();
    for (const [depth, level] of levels.entries()) {
      const step = (index: number) => {
        if (open === 0) return;
        const source = level[index] as number;
        eachReference(
          graph,
          source,
          (target, edge) => {
            if (depths[target] === -1 && edge & wanted) place(target, depth + 1, source);
          },
          seenMenus,
        );
      };
      await inSlices(level.length, step);
    }
  }
  return { depths, foundOn };
}

/** Gives what no path reaches its first referrer too. `order` lists every URL, sorted by address. */
export async function findOtherReferrers(graph: Graph, { depths, foundOn }: Places, order: Int32Array): Promise<void> {
  await inSlices(depths.includes(-1, 1) ? order.length : 0, (index) => {
    const source = order[index] as number;
    eachReference(graph, source, (target) => {
      if (depths[target] === -1 && foundOn[target] === 0 && target !== source) foundOn[target] = source;
    });
  });
}
