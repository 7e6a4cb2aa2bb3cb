import type { Bar } from './Bars.tsx';
import { count } from './format.ts';

/** Upright bars, for values that have an order. An empty one keeps its place. */
export function Columns({ bars, empty }: { bars: (Bar & { name: string })[]; empty: string }) {
  const largest = Math.max(0, ...bars.map(({ value }) => value));
  if (largest === 0) return <p className="muted">{empty}</p>;
  return (
    <div className="columns">
      {bars.map(({ label, name, value, tone, href }) => {
        const Element = href && value > 0 ? 'a' : 'div';
        return (
          <Element
            key={label}
            href={value > 0 ? href : undefined}
            title={`${name}: ${count(value)}`}
            className={`column tone-${tone}`}
          >
            <span className="number">{value > 0 && count(value)}</span>
            <span className="column-bar" style={{ height: value > 0 ? Math.max(2, (96 * value) / largest) : 0 }} />
            <span className="muted">{label}</span>
          </Element>
        );
      })}
    </div>
  );
}
