import { cluster } from './cluster.ts';
import type { Geometry, Layout } from './drawing.ts';
import { LEAF_RADIUS, type Loop, shapeOf } from './shape.ts';
import { tiers } from './tiers.ts';

const RADII_BY_DEPTH = [3.2, LEAF_RADIUS, 1.2, 1, 0.9, 0.8];

/** Size follows depth; a page that others hang from is a little larger than its neighbours. */
export const pageRadius = (depth: number, isParent: boolean): number =>
  (RADII_BY_DEPTH[Math.min(depth, RADII_BY_DEPTH.length - 1)] as number) * (isParent && depth > 0 ? 1.4 : 1);

/** Grows more slowly than its pages, or a single fold would dwarf everything that is drawn. */
export const foldRadius = (pages: number): number => 1.1 + 0.62 * pages ** 0.36;

/** `parents` has each parent before its children, and -1 for the root, which is node 0. */
export async function layOut(layout: Layout, parents: number[], radii: number[], loop: Loop): Promise<Geometry> {
  const shape = await shapeOf(parents, radii, loop);
  const { x, y } = await (layout === 'cluster' ? cluster(shape, loop) : tiers(shape, layout === 'radial', loop));
  // Two decimals are finer than any zoom shows, and a third of the text to send.
  const geometry = { x, y, radii: [...radii] };
  const columns = Object.values(geometry);
  await loop(parents.length, (node) => {
    for (const values of columns) values[node] = Math.round((values[node] as number) * 100) / 100;
  });
  return geometry;
}
