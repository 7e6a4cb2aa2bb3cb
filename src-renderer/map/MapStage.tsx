import { Maximize, Minus, Plus } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { CrawlMap } from '../../src-shared/api/map.ts';
import { type Emphasis, type Frame, fit, nodeAt, radiusOf, zoomed } from '../../src-shared/map/looks.ts';
import { Button } from '../ui/Button.tsx';
import { useSize } from '../ui/use-size.ts';
import { GlSurface } from './GlSurface.tsx';
import { MapTip } from './MapTip.tsx';
import { pointOf } from './painter.ts';
import { SvgSurface } from './SvgSurface.tsx';
import { type Surface, useMapTheme } from './surface.ts';

const ZOOM_STEP = 1.7;
const PAN_PX = 90;
const MAX_CLICK_DRIFT_PX = 4;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const hasWebGl = document.createElement('canvas').getContext('webgl2') !== null;

interface Props {
  id: string;
  map: CrawlMap;
  /** Differs whenever the nodes lie differently. While it holds, so does the camera. */
  shape: string;
  /** The nodes that a new shape is first seen by; all of them, if undefined. */
  focus: number[] | undefined;
  emphasis: Emphasis | undefined;
  /** With -1 for the background. */
  onPick(node: number): void;
}

export function MapStage({ id, map, shape, focus, emphasis, onPick }: Props) {
  const stage = useRef<HTMLDivElement>(null);
  const size = useSize(stage);
  const theme = useMapTheme();
  const [shown, setShown] = useState<{ surface: Surface; map: CrawlMap; shape: string }>();
  const [hover, setHover] = useState<{ node: number; x: number; y: number; radius: number }>();
  const pressedAt = useRef({ x: 0, y: 0 });
  /** The scale at which the whole map last fitted, which tells whether the user has zoomed since. */
  const fitted = useRef(0);
  const surface = shown?.map === map ? shown.surface : undefined;
  const View = hasWebGl ? GlSurface : SvgSurface;

  function move(to: (frame: Frame) => Frame, isAnimated = true): void {
    setHover(undefined);
    surface?.moveTo(to(surface.frame()), isAnimated);
  }
  const zoom = (factor: number) => move((frame) => zoomed(frame, factor, size.width / 2, size.height / 2));
  const showAll = () => move(() => fit(map, size));

  function onShown(next: Surface, before: Frame | undefined): void {
    fitted.current = fit(map, size).scale;
    next.moveTo(before && shown?.shape === shape ? before : fit(map, size, focus), false);
    setHover(undefined);
    setShown({ surface: next, map, shape });
  }

  const selected = emphasis?.isPath ? Math.max(...emphasis.nodes) : undefined;
  const keepInView = useEffectEvent(() =>
    move((frame) => {
      const whole = fit(map, size);
      const isWhole = Math.abs(frame.scale / fitted.current - 1) < 0.01;
      fitted.current = whole.scale;
      if (isWhole) return whole;
      const [x, y] = selected === undefined ? [0, 0] : pointOf(map, frame, selected);
      if (x >= 0 && y >= 0 && x <= size.width && y <= size.height) return frame;
      return { ...frame, left: frame.left + size.width / 2 - x, top: frame.top + size.height / 2 - y };
    }, false),
  );
  useEffect(() => keepInView(), [size, selected]);

  function nodeUnder({ clientX, clientY, currentTarget }: MouseEvent): number {
    const { x, y } = currentTarget.getBoundingClientRect();
    return surface ? nodeAt(map, surface.frame(), clientX - x, clientY - y) : -1;
  }

  function point(event: MouseEvent): void {
    const node = event.buttons === 0 ? nodeUnder(event) : -1;
    if (node < 0 || !surface) setHover(undefined);
    else if (node !== hover?.node) {
      const frame = surface.frame();
      const [x, y] = pointOf(map, frame, node);
      setHover({ node, x, y, radius: radiusOf(map, node, frame.scale) + 3 });
    }
  }

  function steer(event: KeyboardEvent): void {
    const pan = PANS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (pan) move((frame) => ({ ...frame, left: frame.left + pan[0] * PAN_PX, top: frame.top + pan[1] * PAN_PX }));
    else if (event.key === '+' || event.key === '=') zoom(ZOOM_STEP);
    else if (event.key === '-') zoom(1 / ZOOM_STEP);
    else if (event.key === '0') showAll();
    else return;
    event.preventDefault();
  }

  return (
    <div className="map-stage fill">
      <div
        ref={stage}
        className={`map-layer${hover ? ' pointing' : ''}`}
        role="application"
        aria-label="Crawl map"
        aria-description="The arrow keys move the map, plus and minus zoom, and 0 shows all of it."
        aria-busy={!surface}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard moves the map.
        tabIndex={0}
        onKeyDown={steer}
        onPointerMove={point}
        onPointerLeave={() => setHover(undefined)}
        onWheelCapture={() => setHover(undefined)}
        onPointerDown={({ clientX: x, clientY: y }) => {
          pressedAt.current = { x, y };
        }}
        onPointerUp={(event) => {
          const drift = Math.hypot(event.clientX - pressedAt.current.x, event.clientY - pressedAt.current.y);
          if (surface && event.button === 0 && drift <= MAX_CLICK_DRIFT_PX) onPick(nodeUnder(event));
        }}
      >
        {size.width > 0 && <View drawing={map} theme={theme} emphasis={emphasis} size={size} onShown={onShown} />}
      </div>
      {hover && surface && <MapTip id={id} map={map} stage={size} {...hover} />}
      <div className="map-zoom">
        <Button icon={Plus} label="Zoom in" data-repeatable onClick={() => zoom(ZOOM_STEP)} />
        <Button icon={Minus} label="Zoom out" data-repeatable onClick={() => zoom(1 / ZOOM_STEP)} />
        <Button icon={Maximize} label="Zoom to fit" onClick={showAll} />
      </div>
    </div>
  );
}
