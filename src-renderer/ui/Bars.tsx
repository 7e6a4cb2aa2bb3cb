import type { StatusCounts } from '../../src-shared/progress.ts';
import { count } from './format.ts';
import { statusName, statusTone, type Tone } from './labels.ts';

export interface Bar {
  label: string;
  value: number;
  tone: Tone;
  href?: string;
}

export function statusBars(counts: StatusCounts, hrefOf?: (status: number) => string): Bar[] {
  return Object.entries(counts).map(([code, value]) => {
    const status = Number(code);
    return { label: statusName(status), value, tone: statusTone(status), href: hrefOf?.(status) };
  });
}

export function Bars({ bars, empty }: { bars: Bar[]; empty: string }) {
  const shown = bars.filter(({ value }) => value > 0);
  if (shown.length === 0) return <p className="muted">{empty}</p>;
  const largest = Math.max(...shown.map(({ value }) => value));
  return (
    <div className="bars">
      {shown.map(({ label, value, tone, href }) => {
        const Element = href ? 'a' : 'div';
        return (
          <Element key={label} href={href} className={`bar tone-${tone}`}>
            <span className="clip">{label}</span>
            <span className="bar-track">
              <span style={{ width: `${(100 * value) / largest}%` }} />
            </span>
            <span className="number">{count(value)}</span>
          </Element>
        );
      })}
    </div>
  );
}
