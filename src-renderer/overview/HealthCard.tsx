import { HEALTH_COSTS } from '../../src-shared/audit.ts';
import { healthTone } from '../../src-shared/outcomes.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs } from '../state/route.ts';
import { SeverityBadge } from '../ui/Badge.tsx';
import { count } from '../ui/format.ts';
import { Popover } from '../ui/Popover.tsx';

const RING = { cx: 34, cy: 34, r: 30 };

function Formula() {
  return (
    <div className="formula stack">
      <p>
        Every page starts at 100, and loses points for each check that it fails. The score is the pages’ average, less
        the points for each finding about the whole site.
      </p>
      <table className="comparison">
        <thead>
          <tr>
            <td />
            <th>On a page</th>
            <th>Site-wide</th>
          </tr>
        </thead>
        <tbody>
          {(Object.keys(HEALTH_COSTS.page) as (keyof typeof HEALTH_COSTS.page)[]).map((severity) => (
            <tr key={severity}>
              <th scope="row">
                <SeverityBadge severity={severity} />
              </th>
              <td>−{HEALTH_COSTS.page[severity]}</td>
              <td>−{HEALTH_COSTS.site[severity]}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function HealthCard({ id, overview: { health }, segment }: ResultsProps) {
  return (
    <section className="panel health row" aria-label="Health score">
      <a href={hrefs.audit(id, 'findings')} title="The findings behind it">
        <svg
          className={`health-ring tone-${healthTone(health)}`}
          role="img"
          aria-label={health === null ? 'No score' : `${count(health)} out of 100`}
        >
          <circle {...RING} />
          {health ? <circle {...RING} pathLength={100} strokeDasharray={`${health} 100`} /> : null}
          <text x="50%" y="50%" textAnchor="middle" dominantBaseline="central">
            {health === null ? '–' : count(health)}
          </text>
        </svg>
      </a>
      <div className="grow">
        <h2>Health score</h2>
        <p className="muted small clip">
          {health === null ? 'No page was read' : segment ? `Of ${segment}` : 'Out of 100'}
        </p>
        <Popover
          label="How the health score is worked out"
          trigger={
            <button type="button" className="link small">
              How it is scored
            </button>
          }
        >
          <Formula />
        </Popover>
      </div>
    </section>
  );
}
