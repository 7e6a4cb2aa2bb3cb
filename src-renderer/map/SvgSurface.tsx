import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { type Frame, zoomed } from '../../src-shared/map/looks.ts';
import { mapSvg } from '../../src-shared/map/svg.ts';
import type { SurfaceProps } from './surface.ts';

const WHEEL_ZOOM = 1.4;

/** For a computer without WebGL. A drag slides the picture, which is drawn afresh when it is let go. */
export function SvgSurface({ drawing, theme, emphasis, size, onShown }: SurfaceProps) {
  const [frame, setFrame] = useState<Frame>();
  const [drag, setDrag] = useState<{ x: number; y: number }>();
  const current = useRef<Frame>(undefined);
  const moveTo = (next: Frame) => {
    current.current = next;
    setFrame(next);
  };

  const announce = useEffectEvent(() => onShown({ frame: () => current.current as Frame, moveTo }, current.current));
  useEffect(() => announce(), [drawing]);

  const markup = useMemo(
    () => ({ __html: frame ? mapSvg(drawing, { ...size, theme, emphasis, frame }) : '' }),
    [drawing, size, theme, emphasis, frame],
  );

  return (
    <div
      className="map-layer"
      onPointerDown={({ currentTarget, pointerId }) => {
        currentTarget.setPointerCapture(pointerId);
        setDrag({ x: 0, y: 0 });
      }}
      onPointerMove={({ movementX, movementY }) => setDrag((by) => by && { x: by.x + movementX, y: by.y + movementY })}
      onLostPointerCapture={() => {
        if (frame && drag && (drag.x || drag.y))
          moveTo({ ...frame, left: frame.left + drag.x, top: frame.top + drag.y });
        setDrag(undefined);
      }}
      onWheel={({ deltaY, clientX, clientY, currentTarget }) => {
        const { x, y } = currentTarget.getBoundingClientRect();
        if (frame) moveTo(zoomed(frame, WHEEL_ZOOM ** (-deltaY / 100), clientX - x, clientY - y));
      }}
    >
      <div
        className="map-svg"
        style={{ translate: drag && `${drag.x}px ${drag.y}px` }}
        dangerouslySetInnerHTML={markup}
      />
    </div>
  );
}
