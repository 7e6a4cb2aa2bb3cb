import { memo, useEffect, useRef, useState } from 'react';
import { type Drawing, isFold } from '../../src-shared/map/drawing.ts';
import { fit, looksOf } from '../../src-shared/map/looks.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { Legend } from '../map/Legend.tsx';
import { type Point, painterOf, pointOf } from '../map/painter.ts';
import { useMapTheme } from '../map/surface.ts';
import { Card } from '../ui/Card.tsx';
import { useSize } from '../ui/use-size.ts';

const LEAST_PAUSE_MS = 1_200;
/** A look costs the engine more as the site grows, so the pause grows too. */
const PAUSE_MS_PER_PAGE = 0.05;
const MAX_PAUSE_MS = 15_000;
const GROW_MS = 450;

function useLiveMap(id: string): Drawing | null {
  const [drawing, setDrawing] = useState<Drawing | null>(null);
  useEffect(() => {
    let timer: number;
    let wanted = true;
    let pages = 0;
    async function look(): Promise<void> {
      // A lost connection is reported elsewhere, and the next look makes up for this one.
      const next = document.hidden ? null : await call('map.live', { id }).catch(() => null);
      if (!wanted) return;
      if (next && next.accounting.total !== pages) setDrawing(next);
      pages = next?.accounting.total ?? pages;
      timer = window.setTimeout(look, Math.min(MAX_PAUSE_MS, LEAST_PAUSE_MS + pages * PAUSE_MS_PER_PAGE));
    }
    void look();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [id]);
  return drawing;
}

/** A canvas is enough for the few nodes of a live map, and needs no WebGL. New pages grow out of their parents. */
function Growth({ drawing }: { drawing: Drawing }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const theme = useMapTheme();
  const places = useRef(new Map<string, Point>());

  useEffect(() => {
    if (size.width === 0) return;
    const { parents, keys, kinds } = drawing;
    const frame = fit(drawing, size);
    const looks = looksOf(drawing, theme, frame.scale);
    const nameOf = (node: number) =>
      isFold(kinds[node]) ? `${kinds[node]} ${keys[parents[node] as number]}` : `${keys[node]}`;
    const ends = parents.map((_, node) => pointOf(drawing, frame, node));
    const starts: Point[] = [];
    for (const [node, parent] of parents.entries())
      starts.push(places.current.get(nameOf(node)) ?? starts[parent] ?? (ends[node] as Point));
    places.current = new Map(ends.map((end, node) => [nameOf(node), end]));

    const startedAt = performance.now();
    const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
    let request = requestAnimationFrame(function draw() {
      const left = isStill ? 0 : Math.max(0, 1 - (performance.now() - startedAt) / GROW_MS) ** 3;
      const points = ends.map(([x, y], node): Point => {
        const [fromX, fromY] = starts[node] as Point;
        return [x + (fromX - x) * left, y + (fromY - y) * left];
      });
      const paint = painterOf(canvas.current as HTMLCanvasElement, theme, size);
      for (const [node, point] of points.entries())
        if (node > 0) paint.edge(points[parents[node] as number] as Point, point, looks.edge(node));
      for (let node = points.length - 1; node >= 0; node--) paint.node(points[node] as Point, looks.node(node));
      if (left > 0) request = requestAnimationFrame(draw);
    });
    return () => cancelAnimationFrame(request);
  }, [drawing, size, theme]);

  return <canvas ref={canvas} role="img" aria-label="The pages read so far, each hanging from a link to it" />;
}

export const LiveMap = memo(({ id }: { id: string }) => {
  const drawing = useLiveMap(id);
  const { drawn = 0, folded = 0 } = drawing?.accounting ?? {};
  return (
    <Card title="Map so far" className="live-map" aside={drawing && counted(drawn + folded, 'HTML page')}>
      <div className="live-map-body">
        {drawing && drawn > 0 ? (
          <>
            <div className="live-map-stage">
              <Growth drawing={drawing} />
            </div>
            <Legend entries={drawing.legend} />
          </>
        ) : (
          <p className="muted">Pages appear here as links lead to them.</p>
        )}
      </div>
    </Card>
  );
});
