import type { Drawing } from '../../src-shared/map/drawing.ts';
import {
  baselineOf,
  type Emphasis,
  FOLD_FILL,
  type Frame,
  type Looks,
  looksOf,
  PLATE_OPACITY,
  placeLabels,
  plateOf,
  RING_SHARE,
  radiusOf,
  type Size,
} from '../../src-shared/map/looks.ts';
import { type MapTheme, tint } from '../../src-shared/map/palette.ts';

const VEIL = 0.8;

export type Point = [x: number, y: number];

export const pointOf = ({ x, y }: Drawing, { scale, left, top }: Frame, node: number): Point => [
  (x[node] as number) * scale + left,
  (y[node] as number) * scale + top,
];

/** Clears a canvas, and gives the means to paint a map on it in CSS pixels. */
export function painterOf(canvas: HTMLCanvasElement, theme: MapTheme, size: Size) {
  const [width, height] = [Math.round(size.width * devicePixelRatio), Math.round(size.height * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);

  function disc([x, y]: Point, radius: number, colour: string): void {
    if (x < -radius || y < -radius || x > size.width + radius || y > size.height + radius) return;
    pen.fillStyle = colour;
    // A square is far quicker, and at this size looks the same.
    if (radius < 1.2) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  return {
    pen,
    node(at: Point, { colour, radius, isRing }: ReturnType<Looks['node']>): void {
      disc(at, radius, colour);
      if (isRing) disc(at, radius * (1 - RING_SHARE), tint(colour, theme, FOLD_FILL));
    },
    edge(from: Point, to: Point, { colour, width, isDashed }: ReturnType<Looks['edge']>, isCurved = false): void {
      const middle = (from[1] + to[1]) / 2;
      pen.strokeStyle = colour;
      pen.lineWidth = width;
      pen.setLineDash(isDashed ? [4, 3] : []);
      pen.beginPath();
      pen.moveTo(...from);
      if (isCurved) pen.bezierCurveTo(from[0], middle, to[0], middle, ...to);
      else pen.lineTo(...to);
      pen.stroke();
    },
  };
}

/** Paints what lies over the map itself: marked pages, nodes too small to find, and labels. `withMap` paints that too. */
export function paintOverlay(
  canvas: HTMLCanvasElement,
  drawing: Drawing,
  theme: MapTheme,
  frame: Frame,
  emphasis: Emphasis | undefined,
  withMap = false,
): void {
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  const { pen, ...paint } = painterOf(canvas, theme, size);
  const { parents, radii, layout } = drawing;
  const looks = looksOf(drawing, theme, frame.scale, emphasis);
  const at = (node: number) => pointOf(drawing, frame, node);
  for (let node = 1; withMap && node < parents.length; node++)
    paint.edge(at(parents[node] as number), at(node), looks.edge(node), layout === 'tree');
  for (let node = 0; withMap && node < parents.length; node++) paint.node(at(node), looks.node(node));
  if (emphasis) {
    pen.globalAlpha = VEIL;
    pen.fillStyle = theme.ground;
    pen.fillRect(0, 0, size.width, size.height);
    pen.globalAlpha = 1;
    for (const node of emphasis.isPath ? emphasis.nodes : [])
      if (node > 0) paint.edge(at(parents[node] as number), at(node), looks.edge(node), layout === 'tree');
    for (const node of emphasis.nodes) paint.node(at(node), looks.node(node));
  } else {
    for (let node = parents.length - 1; node >= 0; node--) {
      const isEnlarged =
        (parents[node] as number) <= 0 && radiusOf(drawing, node, frame.scale) > (radii[node] as number) * frame.scale;
      if (isEnlarged) paint.node(at(node), looks.node(node));
    }
  }

  pen.textAlign = 'center';
  for (const label of placeLabels(drawing, frame, size, emphasis)) {
    pen.font = `500 ${label.size.toFixed(1)}px "Inter Variable", sans-serif`;
    if (!label.isInside) {
      const { x, y, width, height, rx } = plateOf(label, pen.measureText(label.text).width);
      Object.assign(pen, { fillStyle: theme.ground, globalAlpha: PLATE_OPACITY });
      pen.beginPath();
      pen.roundRect(x, y, width, height, rx);
      pen.fill();
    }
    Object.assign(pen, { fillStyle: theme.text, globalAlpha: 1 });
    pen.fillText(label.text, label.x, baselineOf(label));
  }
}
