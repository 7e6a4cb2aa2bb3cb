import { figure } from '../words.ts';
import { type Drawing, isFold } from './drawing.ts';
import { type MapTheme, tint } from './palette.ts';

// How a drawing looks on a surface of a given size. WebGL and SVG both draw what this decides.

export interface Size {
  width: number;
  height: number;
}

/** A node lies at `x * scale + left`, `y * scale + top`, in pixels. */
export interface Frame {
  scale: number;
  left: number;
  top: number;
}

/** Nodes to pick out, while the rest fade. */
export interface Emphasis {
  nodes: Set<number>;
  /** Whether they form a path, whose lines are picked out too. */
  isPath: boolean;
}

const MARGIN_PX = 30;
const MAX_SCALE = 9;
const LABEL_PX = 11;
/** The share of a fold's radius that its ring takes. */
export const RING_SHARE = 0.22;
export const FOLD_FILL = 0.16;
/** A smaller ring would only be a pale dot, so it is filled. */
export const MIN_RING_PX = 2.5;
/** How much of the map the plate behind a label hides. */
export const PLATE_OPACITY = 0.86;

/** The frame that shows these nodes, or all. */
export function fit({ x, y, radii }: Drawing, { width, height }: Size, nodes?: number[]): Frame {
  const span = (values: number[]) => {
    let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (const node of nodes ?? values.keys()) {
      least = Math.min(least, (values[node] as number) - (radii[node] as number));
      most = Math.max(most, (values[node] as number) + (radii[node] as number));
    }
    return { middle: (least + most) / 2, length: most - least };
  };
  const [across, down] = [span(x), span(y)];
  const room = (length: number) => Math.max(length / 2, length - 2 * MARGIN_PX, 1);
  const scale = Math.min(MAX_SCALE, room(width) / across.length, room(height) / down.length);
  return { scale, left: width / 2 - across.middle * scale, top: height / 2 - down.middle * scale };
}

/** Zoomed about a point, which stays where it is. */
export const zoomed = ({ scale, left, top }: Frame, factor: number, x: number, y: number): Frame => ({
  scale: scale * factor,
  left: x + (left - x) * factor,
  top: y + (top - y) * factor,
});

/** In pixels. On a large map the root and its branches are drawn larger than to scale, so that they can be found. */
export function radiusOf({ radii, parents, pages }: Drawing, node: number, scale: number): number {
  const isLimb = parents[node] === 0 && (pages[node] as number) > Math.max(1, (pages[0] as number) / 200);
  return Math.max((radii[node] as number) * scale, node === 0 ? 10 : isLimb ? 2.6 : 0.8);
}

export function looksOf(drawing: Drawing, theme: MapTheme, scale: number, emphasis?: Emphasis) {
  const { parents, colours, legend } = drawing;
  const isParent = new Uint8Array(parents.length);
  for (const parent of parents) isParent[parent] = 1;
  const indirect = new Set(drawing.indirect);
  const shades = [theme.grey, ...legend.map(({ swatch }) => theme[swatch])].map((full) => ({
    full,
    faded: tint(full, theme, 0.2),
    trunk: tint(full, theme, parents.length > 3_000 ? 0.45 : 0.68),
    // Where nodes are smaller than a pixel, their lines have to carry the colour.
    twig: tint(full, theme, scale < 0.4 ? 0.62 : 0.4),
    trace: tint(full, theme, 0.1),
  }));
  const shadeOf = (node: number) => shades[(colours[node] as number) + 1] as (typeof shades)[number];
  const isFaded = (node: number) => emphasis !== undefined && !emphasis.nodes.has(node);

  return {
    node(node: number) {
      const isRaised = emphasis?.nodes.has(node) ?? false;
      // A few marked pages must be found among thousands; thousands must not run together.
      const least = isRaised && (emphasis?.nodes.size ?? 0) < 300 ? 3.5 : 0;
      return {
        colour: shadeOf(node)[isFaded(node) ? 'faded' : 'full'],
        radius: Math.max(radiusOf(drawing, node, scale), least),
        isRing: isFold(drawing.kinds[node]) && radiusOf(drawing, node, scale) >= MIN_RING_PX,
        isRaised: emphasis ? isRaised : isParent[node] === 1,
      };
    },

    /** The line that leads to `node`. */
    edge(node: number) {
      const isOnPath = emphasis?.isPath === true && emphasis.nodes.has(node);
      const isDashed = indirect.has(node);
      const isTrunk = isParent[node] === 1 || isDashed;
      const shade = emphasis ? 'trace' : isDashed ? 'full' : isTrunk ? 'trunk' : 'twig';
      return {
        colour: isOnPath ? theme.text : shadeOf(node)[shade],
        width: isOnPath ? 1.6 : Math.min(isTrunk ? 1.3 : 1, Math.max(isTrunk ? 0.7 : 0.5, scale * 0.3)),
        isDashed,
        hasArrow: isOnPath || (isParent[node] === 1 && scale > 2.5),
        isRaised: isOnPath || (isTrunk && !emphasis),
      };
    },
  };
}
export type Looks = ReturnType<typeof looksOf>;

export interface Label {
  text: string;
  /** Its middle. */
  x: number;
  y: number;
  size: number;
  /** A fold's count, inside its ring. */
  isInside: boolean;
}

const MAX_LABELS = 160;
const PIXELS_PER_LABEL = 26_000;
const widthOf = (text: string, size: number) => text.length * size * 0.56;

export const baselineOf = ({ y, size }: Label): number => y + size * 0.35;

/** The plate behind a label, which keeps it readable over a crowd of nodes. */
export function plateOf({ text, x, y, size }: Label, textWidth = widthOf(text, size) * 0.94) {
  const [width, height] = [textWidth + 8, size + 5];
  return { x: x - width / 2, y: y - height / 2, width, height, rx: 4 };
}

/** The labels that fit without touching each other. Zooming in makes room for more. */
export function placeLabels(drawing: Drawing, frame: Frame, { width, height }: Size, emphasis?: Emphasis): Label[] {
  const { scale, left, top } = frame;
  const { kinds, pages, parents } = drawing;
  const placed: Label[] = [];
  /** The labels, and the nodes that they name: neither may be covered. */
  const taken: Label[] = [];
  let spare = (width * height) / PIXELS_PER_LABEL;
  const isFree = (label: Label, air: number) =>
    taken.every(
      ({ text, x, y, size }) =>
        Math.abs(y - label.y) > LABEL_PX + 4 + air ||
        Math.abs(x - label.x) > (widthOf(text, size) + widthOf(label.text, label.size)) / 2 + air,
    );

  for (const [node, name] of drawing.labels) {
    if (placed.length >= MAX_LABELS) break;
    if (emphasis && !emphasis.nodes.has(node)) continue;
    const [x, y] = [(drawing.x[node] as number) * scale + left, (drawing.y[node] as number) * scale + top];
    if (x < 0 || x > width || y < 0 || y > height) continue;
    const radius = radiusOf(drawing, node, scale);
    const held = pages[node] as number;
    if (isFold(kinds[node])) {
      const size = Math.min(14, (radius * 1.35) / widthOf(figure(held), 1), radius);
      if (size >= 7.5) {
        const inside = { text: figure(held), x, y, size, isInside: true };
        placed.push(inside);
        taken.push(inside);
        continue;
      }
    }
    // Along a chain each page holds nearly as much as the last, and only the first names the branch.
    const parent = parents[node] as number;
    const carriesOn =
      parent > 0 && (isFold(kinds[parent]) || (!isFold(kinds[node]) && held > 0.45 * (pages[parent] as number)));
    const isLandmark =
      node === 0 || (!carriesOn && held > 3 && held >= (pages[0] as number) / (parent === 0 ? 100 : 22));
    if (spare <= 0 || name === '' || !(isLandmark || emphasis || radius > (held > 1 && !carriesOn ? 10 : 13))) continue;
    const half = widthOf(name, LABEL_PX) / 2 + 4;
    const label = {
      text: name,
      x: Math.min(Math.max(x, half), width - half),
      y: y + (drawing.layout === 'tree' ? -1 : 1) * (radius + LABEL_PX),
      size: LABEL_PX,
      isInside: false,
    };
    const spot = { ...label, text: 'o', x, y };
    if (!isFree(label, emphasis?.isPath ? 0 : 6) || !isFree(spot, -4)) continue;
    placed.push(label);
    taken.push(label, spot);
    spare--;
  }
  return placed;
}

/** The node under a point, or -1. Small nodes are given a few pixels' grace. */
export function nodeAt(drawing: Drawing, { scale, left, top }: Frame, pointX: number, pointY: number): number {
  let [found, nearest] = [-1, 5];
  drawing.x.forEach((x, node) => {
    const [dx, dy] = [x * scale + left - pointX, (drawing.y[node] as number) * scale + top - pointY];
    const gap = Math.sqrt(dx * dx + dy * dy) - radiusOf(drawing, node, scale);
    if (gap < nearest) [found, nearest] = [node, gap];
  });
  return found;
}
