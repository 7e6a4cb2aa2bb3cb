import type { Geometry } from './drawing.ts';
import { type Loop, largest, type Shape } from './shape.ts';

// The tree and radial layouts. Each level is a tier, straight or round, and each branch has a stretch of the tiers to
// itself. Childless siblings stand in a block of several rows, or a few hundred of them would make a line too fine to see.

const PITCH = 2.3;
const BRANCH_GAP = 1.2;
const TREE_ASPECT = 1.6;
/** How much of the way to the next tier a block may fill. */
const BLOCK_SHARE = 0.5;

export async function tiers(shape: Shape, isRound: boolean, loop: Loop): Promise<Geometry> {
  const { parents, radii, leaves, branches } = shape;
  const count = parents.length;
  const levels = new Int32Array(count);
  for (let node = 1; node < count; node++) levels[node] = (levels[parents[node] as number] as number) + 1;
  const depth = levels.reduce((most, level) => Math.max(most, level), 1);
  const pitches = leaves.map((own) => PITCH * largest(own, (leaf) => radii[leaf] as number));
  // A round tier is longer the further out it lies, so the same node takes less of it.
  const share = (length: number, level: number) => (isRound ? length / Math.max(1, level) : length);
  const widths = new Float64Array(count);
  const contents = new Float64Array(count);
  const columnsOf = (node: number, rows: number) => {
    const own = leaves[node]?.length ?? 0;
    return Math.ceil(own / Math.max(1, Math.min(rows, Math.floor(Math.sqrt(own * 3)))));
  };
  const blockWidth = (node: number, rows: number) =>
    leaves[node]
      ? share(columnsOf(node, rows) * (pitches[node] as number) + BRANCH_GAP, (levels[node] as number) + 1)
      : 0;

  /** Returns the distance between tiers that gives the map its proportions. */
  async function measure(rows: number): Promise<number> {
    await loop(
      count,
      (index) => {
        const node = count - 1 - index;
        let content = blockWidth(node, rows);
        for (const child of branches[node] ?? []) content += widths[child] as number;
        contents[node] = content;
        widths[node] = Math.max(content, share(PITCH * (radii[node] as number), levels[node] as number));
      },
      20_000,
    );
    return (widths[0] as number) / (isRound ? 2 * Math.PI : TREE_ASPECT * depth);
  }

  const pitch = Math.max(PITCH, largest(pitches, Number));
  const mostRows = Math.sqrt(3 * largest(leaves, (own) => own.length));
  let rows = 1;
  for (let more = 2; more <= mostRows; more = Math.ceil(more * 1.3)) {
    if (more * pitch > BLOCK_SHARE * (await measure(more))) break;
    rows = more;
  }
  const step = await measure(rows);
  const thickness = new Float64Array(depth + 1);
  levels.forEach((level, node) => {
    thickness[level] = Math.max(thickness[level] as number, PITCH * (radii[node] as number));
  });
  const offsets = [0];
  for (let level = 1; level <= depth; level++) {
    const least = 0.8 * ((thickness[level - 1] as number) + (thickness[level] as number)) + (rows - 1) * pitch;
    offsets.push((offsets[level - 1] as number) + Math.max(step, least));
  }

  const [x, y] = [new Array<number>(count), new Array<number>(count)];
  const put = (node: number, along: number, out: number) => {
    const angle = (along / (widths[0] as number) - 0.25) * 2 * Math.PI;
    x[node] = isRound ? out * Math.cos(angle) : along;
    y[node] = isRound ? out * Math.sin(angle) : out;
  };
  const starts = new Float64Array(count);
  const place = (node: number) => {
    const [width, level] = [widths[node] as number, levels[node] as number];
    put(node, (starts[node] as number) + width / 2, offsets[level] as number);
    let at = (starts[node] as number) + (width - (contents[node] as number)) / 2;
    const own = branches[node] ?? [];
    // The block stands in the middle, under its parent.
    for (const child of own.toSpliced(own.length >> 1, 0, node)) {
      if (child !== node) starts[child] = at;
      else {
        const columns = columnsOf(node, rows);
        const spacing = pitches[node] as number;
        leaves[node]?.forEach((leaf, index) => {
          const along = at + share(BRANCH_GAP / 2 + ((index % columns) + 0.5) * spacing, level + 1);
          put(leaf, along, (offsets[level + 1] as number) + Math.floor(index / columns) * spacing);
        });
      }
      at += child === node ? blockWidth(node, rows) : (widths[child] as number);
    }
  };
  await loop(count, (node) => x[node] === undefined && place(node));
  return { x, y, radii };
}
