import Graph from 'graphology';
import Sigma from 'sigma';
import { extremityArrow, layerDashed, pathLine } from 'sigma/rendering';
import { type Drawing, isFold } from '../../src-shared/map/drawing.ts';
import { FOLD_FILL, type Frame, type Looks, MIN_RING_PX, RING_SHARE } from '../../src-shared/map/looks.ts';
import { type MapTheme, tint } from '../../src-shared/map/palette.ts';
import type { Surface } from './surface.ts';

// Sigma draws every node and line to scale, and moves the camera. Whatever changes with the pointer, a search or the
// zoom is painted over it, since restyling a hundred thousand nodes takes a second.

const NODES_PER_TURN = 4_000;
/** Past this, drawing every line while the view moves would make it stutter. */
const LARGE_GRAPH = 20_000;
/** Past this, lines are as fine as they can be. */
const CROWDED_GRAPH = 1_000;
const MOVE_MS = 250;
const CLEAR = '#00000000';

type MapGraph = Graph<
  { x: number; y: number; size: number; color: string; middle: string },
  { color: string; gap: string; head: string; depth: 'edges' | 'topEdges' }
>;

/** Built in turns, to keep the window responsive. Null if it was no longer wanted. */
export async function graphOf(drawing: Drawing, looks: Looks, theme: MapTheme, signal: AbortSignal) {
  const graph: MapGraph = new Graph({ type: 'directed' });
  for (const [node, parent] of drawing.parents.entries()) {
    if (node % NODES_PER_TURN === NODES_PER_TURN - 1) await new Promise((resolve) => setTimeout(resolve));
    if (signal.aborted) return null;
    const { colour } = looks.node(node);
    graph.addNode(node, {
      x: drawing.x[node] as number,
      y: -(drawing.y[node] as number),
      size: drawing.radii[node] as number,
      color: colour,
      middle: isFold(drawing.kinds[node]) ? tint(colour, theme, FOLD_FILL) : colour,
    });
    if (parent < 0) continue;
    const edge = looks.edge(node);
    graph.addDirectedEdgeWithKey(node, parent, node, {
      color: edge.colour,
      gap: edge.isDashed ? CLEAR : edge.colour,
      head: edge.hasArrow ? 'arrow' : 'none',
      depth: edge.isRaised ? 'topEdges' : 'edges',
    });
  }
  return graph;
}

const colourFrom = (source: string) =>
  ({ name: source, source, size: 4, type: WebGL2RenderingContext.UNSIGNED_BYTE, normalized: true }) as const;

/** Sigma's own S-curve bends by a share of the line's length, so a wide and shallow one swings out of its tier. */
const tierCurve = () => ({
  name: 'tier',
  segments: 12,
  uniforms: [],
  attributes: [],
  glsl: `vec2 path_tier_position(float t, vec2 source, vec2 target) {
    return mix(source, target, vec2(t * t * (3.0 - 2.0 * t), t * (1.5 - t * (1.5 - t))));
  }`,
});

const ringLayer = () => ({
  name: 'ring',
  uniforms: [],
  attributes: [{ ...colourFrom('color'), name: 'rim' }, colourFrom('middle')],
  glsl: `vec4 layer_ring(vec4 v_rim, vec4 v_middle) {
    float edge = -${RING_SHARE} * context.shapeSize;
    float rim = smoothstep(edge - context.aaWidth, edge + context.aaWidth, context.sdf);
    float filled = 1.0 - smoothstep(${MIN_RING_PX}, ${MIN_RING_PX} + 1.5, context.shapeSize / context.pixelToUV);
    return mix(v_middle, v_rim, max(rim, filled));
  }`,
});

export function createSigma(container: HTMLElement, isCurved: boolean, onFrame: (frame: Frame) => void) {
  const sigma = new Sigma(new Graph() as MapGraph, container, {
    primitives: {
      nodes: { variables: { middle: { type: 'color', default: CLEAR } }, layers: [ringLayer()] },
      edges: {
        variables: { gap: { type: 'color', default: CLEAR } },
        paths: [isCurved ? tierCurve() : pathLine()],
        extremities: [extremityArrow({ lengthRatio: 5.5, widthRatio: 5 })],
        layers: [
          layerDashed({
            dashSize: { value: 4, mode: 'relative' },
            gapSize: { value: 3, mode: 'relative' },
            gapColor: { attribute: 'gap' },
            solidExtremities: true,
          }),
        ],
      },
    },
    styles: {
      nodes: {
        x: { attribute: 'x' },
        y: { attribute: 'y' },
        size: { attribute: 'size' },
        color: { attribute: 'color' },
      },
      // With next to no size of their own, lines keep the least thickness at any zoom.
      edges: { size: 1e-4, color: { attribute: 'color' }, head: { attribute: 'head' }, depth: { attribute: 'depth' } },
    },
    settings: {
      itemSizesReference: 'positions',
      zoomToSizeRatioFunction: (ratio) => ratio,

      antiAliasingFeather: 0.7,
      renderLabels: false,
      pickingDownSizingRatio: 16,
      enableCameraRotation: false,
      allowInvalidContainer: true,
    },
  });

  function frame(): Frame {
    const [origin, unit] = [sigma.graphToViewport({ x: 0, y: 0 }), sigma.graphToViewport({ x: 1_000, y: 0 })];
    return { scale: (unit.x - origin.x) / 1_000, left: origin.x, top: origin.y };
  }
  sigma.on('afterRender', () => onFrame(frame()));

  function moveTo({ scale, left, top }: Frame, isAnimated: boolean): void {
    const camera = sigma.resize().getCamera();
    const { width, height } = sigma.getDimensions();
    const middle = sigma.graphToFramedGraph({ x: (width / 2 - left) / scale, y: (top - height / 2) / scale });
    // The last frame's matrix may be for another graph or size, so the scale is worked out afresh.
    const at = (x: number) => sigma.graphToViewport({ x, y: 0 }, { cameraState: { ...middle, ratio: 1, angle: 0 } }).x;
    const state = { ...middle, ratio: (at(1_000) - at(0)) / 1_000 / scale };
    if (isAnimated) void camera.animate(state, { duration: MOVE_MS });
    else camera.cancelAnimation().setState(state);
    sigma.scheduleRender();
  }

  return {
    isCurved,
    surface: { frame, moveTo } satisfies Surface,
    show(graph: MapGraph): void {
      const minEdgeThickness = graph.order > CROWDED_GRAPH ? 1 : 1.6;
      sigma.setSettings({ minEdgeThickness, hideEdgesOnMove: graph.order > LARGE_GRAPH }).setGraph(graph);
    },
    kill: () => sigma.kill(),
  };
}
export type MapSigma = ReturnType<typeof createSigma>;
