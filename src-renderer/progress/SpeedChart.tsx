import { memo, useRef } from 'react';
import type { SpeedSample } from '../../src-shared/live.ts';
import { duration } from '../../src-shared/words.ts';
import { Dot } from '../ui/Badge.tsx';
import { Card } from '../ui/Card.tsx';
import { decimal } from '../ui/format.ts';
import { roundUp } from '../ui/scale.ts';
import { useSize } from '../ui/use-size.ts';

const MARGIN = { left: 38, top: 8, bottom: 20 };
/** So that the first few samples do not sweep across the whole width. */
const MIN_SPAN_MS = 10_000;

export const SpeedChart = memo(({ speeds, rate }: { speeds: SpeedSample[]; rate: number | null }) => {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const lastMs = speeds.at(-1)?.elapsedMs ?? 0;
  const firstMs = speeds[0]?.elapsedMs ?? 0;
  const spanMs = Math.max(MIN_SPAN_MS, lastMs - firstMs);
  const top = roundUp(1.05 * Math.max(1, ...speeds.map(({ all }) => all)));
  const x = (ms: number) => MARGIN.left + ((ms - firstMs) / spanMs) * (width - MARGIN.left - 1);
  const y = (speed: number) => MARGIN.top + (1 - speed / top) * (height - MARGIN.top - MARGIN.bottom);
  const line = (series: 'all' | 'html') =>
    speeds.map((sample) => `${x(sample.elapsedMs)},${y(sample[series])}`).join(' ');

  const legend = (
    <>
      <span>
        <Dot tone="note" /> All
      </span>
      <span>
        <Dot tone="good" /> HTML
      </span>
    </>
  );
  return (
    <Card title="URLs a second" aside={legend}>
      <div ref={frame} className="speed-chart">
        <svg width={width} height={height} role="img" aria-label="Crawl speed over time">
          {[0, top / 2, top].map((tick) => (
            <g key={tick}>
              <line x1={MARGIN.left} x2={width} y1={y(tick)} y2={y(tick)} />
              <text x={MARGIN.left - 8} y={y(tick) + 4} textAnchor="end">
                {decimal(tick)}
              </text>
            </g>
          ))}
          <text x={MARGIN.left} y={height - 2}>
            {duration(Math.max(1_000, firstMs))}
          </text>
          <text x={width} y={height - 2} textAnchor="end">
            {duration(firstMs + spanMs)}
          </text>
          {rate !== null && rate <= top && (
            <line className="limit" x1={MARGIN.left} x2={width} y1={y(rate)} y2={y(rate)}>
              <title>Rate limit</title>
            </line>
          )}
          <polygon className="tone-good" points={`${x(firstMs)},${y(0)} ${line('html')} ${x(lastMs)},${y(0)}`} />
          <polyline className="tone-note" points={line('all')} />
          <polyline className="tone-good" points={line('html')} />
        </svg>
      </div>
    </Card>
  );
});
