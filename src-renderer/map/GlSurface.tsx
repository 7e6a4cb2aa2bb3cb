import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { type Frame, fit, looksOf } from '../../src-shared/map/looks.ts';
import { toastError } from '../state/toasts.ts';
import { paintOverlay } from './painter.ts';
import type { MapSigma } from './sigma.ts';
import type { SurfaceProps } from './surface.ts';

/** Past this, painting without WebGL would hold the window up. */
const MAX_SKETCHED = 12_000;

// Sigma is as large as the rest of the interface.
const loadSigma = () => import('./sigma.ts');

export function GlSurface({ drawing, theme, emphasis, size, onShown }: SurfaceProps) {
  const container = useRef<HTMLDivElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const [sigma, setSigma] = useState<MapSigma>();
  /** The drawing that Sigma holds, which lags while the next one's graph is built. */
  const shown = useRef<typeof drawing>(undefined);
  const isCurved = drawing.layout === 'tree';

  const paint = useEffectEvent((frame: Frame, marked = emphasis) => {
    if (overlay.current && shown.current === drawing) paintOverlay(overlay.current, drawing, theme, frame, marked);
  });

  // Loading Sigma and compiling its shaders takes a while, so the first picture is painted without it.
  const sketch = useEffectEvent(() => {
    if (!overlay.current || drawing.parents.length > MAX_SKETCHED) return;
    paintOverlay(overlay.current, drawing, theme, fit(drawing, size), emphasis, true);
    overlay.current.dataset.sketched = '';
  });

  useEffect(() => {
    let created: MapSigma | undefined;
    let isWanted = true;
    sketch();
    const shownFirst = new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    Promise.all([loadSigma(), shownFirst])
      .then(([{ createSigma }]) => {
        if (!isWanted) return;
        created = createSigma(container.current as HTMLElement, isCurved, (frame) => paint(frame));
        setSigma(created);
      })
      .catch(toastError);
    return () => {
      isWanted = false;
      shown.current = undefined;
      created?.kill();
      setSigma(undefined);
    };
  }, [isCurved]);

  const show = useEffectEvent(async (on: MapSigma, signal: AbortSignal) => {
    const { graphOf } = await loadSigma();
    const graph = await graphOf(drawing, looksOf(drawing, theme, fit(drawing, size).scale), theme, signal);
    if (!graph || signal.aborted) return;
    const before = shown.current && on.surface.frame();
    shown.current = undefined;
    on.show(graph);
    shown.current = drawing;
    onShown(on.surface, before);
  });

  useEffect(() => {
    const building = new AbortController();
    if (sigma?.isCurved === isCurved) show(sigma, building.signal).catch(toastError);
    return () => building.abort();
  }, [sigma, isCurved, drawing, theme]);

  useEffect(() => void (sigma && shown.current && paint(sigma.surface.frame(), emphasis)), [sigma, emphasis]);

  return (
    <>
      <div ref={container} className="map-layer" />
      <canvas ref={overlay} className="map-layer map-overlay" />
    </>
  );
}
