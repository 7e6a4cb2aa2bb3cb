import './overview.css';
import { duration } from '../../src-shared/words.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs, type Where } from '../state/route.ts';
import { URL_SETS } from '../tables/url-filters.ts';
import { count } from '../ui/format.ts';
import { Stat } from '../ui/Stat.tsx';
import { DepthChart, IndexabilityChart, ResponseChart, StatusChart } from './Charts.tsx';
import { CoverageCard, SettingsCard } from './CoverageCard.tsx';
import { HealthCard } from './HealthCard.tsx';
import { TopTasks } from './TopTasks.tsx';

export function OverviewTab(props: ResultsProps) {
  const { totals, coverage, elapsedMs } = props.overview;
  const urls = (where: Where) => hrefs.audit(props.id, 'urls', { where });
  const skipped = coverage.skipped.reduce((sum, reason) => sum + reason.count, 0);
  // Rounding must not make nearly all read as all.
  const share =
    totals.pages > 0 ? `${Math.min(100, Math.floor((100 * totals.indexable) / totals.pages))}% of pages` : undefined;
  return (
    <div className="page overview stack">
      <div className="overview-head">
        <HealthCard {...props} />
        <div className="stats">
          <Stat
            label="Pages crawled"
            value={count(totals.pages)}
            note={`in ${duration(elapsedMs)}`}
            href={urls(URL_SETS.pages)}
          />
          <Stat label="Indexable" value={count(totals.indexable)} note={share} href={urls({ indexable: true })} />
          <Stat label="Resources" value={count(totals.resources)} note="of this site" href={urls(URL_SETS.resources)} />
          <Stat label="External" value={count(totals.external)} note="URLs checked" href={urls(URL_SETS.external)} />
          <Stat label="Not crawled" value={count(skipped)} note="met, not fetched" href={urls(URL_SETS.notCrawled)} />
        </div>
      </div>
      <div className="overview-columns">
        <div className="stack">
          <TopTasks {...props} />
          <DepthChart {...props} />
          <CoverageCard {...props} />
        </div>
        <div className="stack">
          <StatusChart {...props} />
          <IndexabilityChart {...props} />
          <ResponseChart {...props} />
          <SettingsCard {...props} />
        </div>
      </div>
    </div>
  );
}
