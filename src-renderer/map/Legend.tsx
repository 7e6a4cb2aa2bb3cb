import type { LegendEntry } from '../../src-shared/map/drawing.ts';
import { count } from '../ui/format.ts';
import './legend.css';
import { useMapTheme } from './surface.ts';

export function Legend({ entries }: { entries: LegendEntry[] }) {
  const theme = useMapTheme();
  return (
    <ul className="map-legend" aria-label="Legend">
      {entries
        .filter(({ pages }) => pages > 0)
        .map(({ name, swatch, pages }) => (
          <li key={name} className="row">
            <span className="map-swatch" style={{ background: theme[swatch] }} />
            <span className="clip grow">{name}</span>
            <span className="muted number">{count(pages)}</span>
          </li>
        ))}
    </ul>
  );
}
