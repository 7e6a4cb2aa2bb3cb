import type { Geometry } from './drawing.ts';
import { type Loop, largest, type Shape, sum } from './shape.ts';

// Each page sits in a disc of its childless children, and its branches stand round that in rings. A branch keeps to its
// own wedge of its own ring, so branches never overlap. Nothing is simulated: one tree always gives one picture.

const GAP = 0.9;
const TURN = 2 * Math.PI;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The share of a ring that branches may take; the rest lets the line from the parent through. */
const RING_SHARE = 0.86;
const MAX_LEAVES_IN_A_CIRCLE = 14;
const MAX_OUTLINE = 40;
/** A chain curls a little with each of its last steps, which sets it off from the straight lines around it. */
const CURL = { angle: 0.075, steps: 24 };

interface Disc {
  x: number;
  y: number;
  r: number;
}

/** A branch as seen from its own page, with the parent to the left. */
interface Branch {
  node: number;
  /** Discs that together cover it. */
  outline: Disc[];
  /** One disc that does. */
  hull: Disc;
  /** The steps for which a single branch has carried on from it. */
  run: number;
}

/** A branch with its page `distance` from the parent, where it takes up the angles `from` to `to`. */
interface Seat {
  branch: Branch;
  distance: number;
  from: number;
  to: number;
  reach: number;
}

function hullOf(discs: Disc[]): Disc {
  const middle = (axis: 'x' | 'y') =>
    (largest(discs, (disc) => disc[axis] + disc.r) - largest(discs, (disc) => disc.r - disc[axis])) / 2;
  const [x, y] = [middle('x'), middle('y')];
  return { x, y, r: largest(discs, (disc) => Math.sqrt((disc.x - x) ** 2 + (disc.y - y) ** 2) + disc.r) };
}

/** As near as the branch can come while it stays outside the radius `inner`. */
function seat(branch: Branch, inner: number): Seat {
  const { outline, hull } = branch;
  const clear = inner + GAP + 0.04 * Math.min(hull.r, 4 * (outline[0] as Disc).r);
  const distance = largest(outline, ({ x, y, r }) => Math.sqrt(Math.max(0, (clear + r) ** 2 - y * y)) - x);
  let [from, to, reach] = [0, 0, 0];
  for (const { x, y, r } of outline) {
    const away = Math.sqrt((x + distance) ** 2 + y * y);
    const [angle, half] = [Math.atan2(y, x + distance), Math.asin(Math.min(1, (r * 1.04 + GAP / 2) / away))];
    from = Math.min(from, angle - half);
    to = Math.max(to, angle + half);
    reach = Math.max(reach, away + r);
  }
  return { branch, distance, from, to, reach };
}

const angleOf = (seats: Seat[]) => sum(seats, ({ from, to }) => to - from);
const reachOf = (seats: Seat[]) => largest(seats, ({ reach }) => reach);

/** One ring, widened until all fit. */
function ring(branches: Branch[], inner: number, room: number): Seat[] {
  for (let radius = inner; ;) {
    const seats = branches.map((branch) => seat(branch, radius));
    const excess = angleOf(seats) / room;
    if (excess <= 1) return seats;
    radius = radius * Math.max(1.04, excess) + 0.1;
  }
}

/** Ring after ring from the smallest branches outwards, where a single ring would leave the middle hollow. */
function rings(bySize: Branch[], inner: number, room: number): Seat[][] {
  const single = ring(bySize, inner, room);
  if (bySize.length < 12) return [single];
  const filled: Seat[][] = [[]];
  const radii = [Math.max(inner, (bySize[0] as Branch).hull.r)];
  let taken = 0;
  for (const branch of bySize) {
    const last = filled.at(-1) as Seat[];
    let next = seat(branch, radii.at(-1) as number);
    if (taken + next.to - next.from > room && last.length > 0) {
      radii.push(reachOf(last));
      next = seat(branch, radii.at(-1) as number);
      filled.push([]);
      taken = 0;
    }
    filled.at(-1)?.push(next);
    taken += next.to - next.from;
  }
  if (filled.length > 1 && taken < room / 2) {
    const stragglers = filled.splice(-2).flatMap((seats) => seats.map(({ branch }) => branch));
    filled.push(ring(stragglers, radii.at(-2) as number, room));
  }
  return reachOf(filled.at(-1) as Seat[]) < 0.8 * reachOf(single) ? filled : [single];
}

export async function cluster({ parents, radii, leaves, branches }: Shape, loop: Loop): Promise<Geometry> {
  const count = parents.length;
  const grown: (Branch | undefined)[] = new Array(count);
  // Where each node lies from its parent. Its own branch is turned to point the same way.
  const [distances, headings] = [new Float64Array(count), new Float64Array(count)];

  /** Returns the radius of the disc that they fill. */
  function packLeaves(own: number[], core: number): number {
    if (own.length === 0) return core;
    const pitch = largest(own, (leaf) => radii[leaf] as number) * 1.18;
    const nearest = core + pitch * 2;
    const isCircle = own.length <= Math.max(MAX_LEAVES_IN_A_CIRCLE, (Math.PI * nearest) / pitch);
    const spacing = pitch * 1.2;
    own.forEach((leaf, index) => {
      distances[leaf] = isCircle
        ? Math.max(nearest, (own.length * pitch) / Math.PI)
        : Math.sqrt(nearest ** 2 + index * spacing ** 2);
      headings[leaf] = isCircle ? ((index + 0.5) / own.length - 0.5) * TURN : index * GOLDEN_ANGLE;
    });
    return (distances[own.at(-1) as number] as number) + pitch;
  }

  function grow(node: number): Branch {
    const bySize = (branches[node] ?? []).map((child) => grown[child] as Branch).sort((a, b) => a.hull.r - b.hull.r);
    // The root is drawn large at any zoom, so its room grows with the whole map.
    const area = node > 0 ? 0 : sum(bySize, ({ hull }) => hull.r ** 2) + 4 * (leaves[0]?.length ?? 0);
    const core = { x: 0, y: 0, r: packLeaves(leaves[node] ?? [], Math.max(radii[node] as number, area ** 0.5 / 16)) };
    if (bySize.length === 0) return { node, outline: [core], hull: core, run: 0 };

    // A branch that outweighs the others stands apart, so that they keep the form they would have without it. That is
    // what makes a chain a string of like beads, and a copy of the site its twin.
    const last = bySize.at(-1) as Branch;
    const others = bySize.slice(0, -1);
    const standsApart = last.hull.r ** 2 > sum(others, ({ hull }) => hull.r ** 2);
    const room = TURN * (node === 0 ? 1 : RING_SHARE);
    const around = rings(standsApart ? others : bySize, core.r, room);
    const apart = standsApart ? [seat(last, Math.max(core.r, reachOf(around.flat())))] : [];

    for (const seats of around) {
      seats.sort((a, b) => a.branch.node - b.branch.node);
      const spare = (room - angleOf(seats)) / seats.length;
      // Below the root, a few branches stay together and point away from the parent.
      const padding = node === 0 || standsApart ? spare : Math.min(spare, 0.35);
      let start = -(angleOf(seats) + padding * seats.length) / 2;
      for (const { branch, from, to } of seats) {
        headings[branch.node] = start + padding / 2 - from;
        start += to - from + padding;
      }
    }
    if (standsApart && last.run > 0 && last.run < CURL.steps) headings[last.node] = CURL.angle;

    const seats = [...around.flat(), ...apart];
    const isPlain = sum(seats, ({ branch }) => branch.outline.length) < MAX_OUTLINE;
    const discs = seats.flatMap(({ branch, distance }) => {
      distances[branch.node] = distance;
      const [cos, sin] = [Math.cos(headings[branch.node] as number), Math.sin(headings[branch.node] as number)];
      const keepsOutline = isPlain || (branch === last && standsApart && branch.outline.length < MAX_OUTLINE);
      return (keepsOutline ? branch.outline : [branch.hull]).map(({ x, y, r }) => ({
        x: (x + distance) * cos - y * sin,
        y: (x + distance) * sin + y * cos,
        r,
      }));
    });
    for (const { branch } of seats) grown[branch.node] = undefined;
    const outline = [core, ...discs];
    const hull = hullOf(outline);
    return {
      node,
      outline: outline.length > 2 * MAX_OUTLINE ? [hull] : outline,
      hull,
      run: standsApart ? last.run + 1 : 0,
    };
  }

  // Loops rather than recursion, since a pagination chain can be thousands of pages deep.
  const isBranch = new Uint8Array(count).fill(1);
  await loop(count, (node) => {
    for (const leaf of leaves[node] ?? []) isBranch[leaf] = 0;
  });
  await loop(
    count,
    (index) => {
      const node = count - 1 - index;
      if (isBranch[node]) grown[node] = grow(node);
    },
    150,
  );
  const [x, y] = [[0], [0]];
  await loop(count - 1, (index) => {
    const [node, parent] = [index + 1, parents[index + 1] as number];
    const heading = (headings[node] as number) + (headings[parent] as number);
    headings[node] = heading;
    x.push((x[parent] as number) + (distances[node] as number) * Math.cos(heading));
    y.push((y[parent] as number) + (distances[node] as number) * Math.sin(heading));
  });
  return { ...lieFlat(x, y), radii };
}

/** Turns the map so that it is widest from left to right, as screens and report pages are. */
function lieFlat(x: number[], y: number[]): Pick<Geometry, 'x' | 'y'> {
  const [meanX, meanY] = [sum(x, Number) / x.length, sum(y, Number) / y.length];
  let [skew, width] = [0, 0];
  x.forEach((left, node) => {
    const [dx, dy] = [left - meanX, (y[node] as number) - meanY];
    skew += 2 * dx * dy;
    width += dx * dx - dy * dy;
  });
  const angle = Math.atan2(skew, width) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return {
    x: x.map((left, node) => left * cos + (y[node] as number) * sin),
    y: x.map((left, node) => (y[node] as number) * cos - left * sin),
  };
}
