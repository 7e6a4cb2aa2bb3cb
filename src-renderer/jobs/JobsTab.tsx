import './jobs.css';
import type { ComponentType } from 'react';
import type { JobsState } from '../../src-shared/api/jobs.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs, useRoute } from '../state/route.ts';
import { Loaded } from '../ui/Empty.tsx';
import { HtmlSearch } from './HtmlSearch.tsx';
import { MigrationTest } from './MigrationTest.tsx';
import { RedirectMap } from './RedirectMap.tsx';
import { Rehearsal } from './Rehearsal.tsx';
import { Traffic } from './Traffic.tsx';

const PARTS: { part: string; label: string; View: ComponentType<ResultsProps & { state: JobsState }> }[] = [
  { part: 'traffic', label: 'Traffic', View: Traffic },
  { part: 'redirects', label: 'Redirect map', View: RedirectMap },
  { part: 'migration', label: 'Migration test', View: MigrationTest },
  { part: 'rehearsal', label: 'Rehearse robots.txt', View: Rehearsal },
  { part: 'html', label: 'Search the HTML', View: HtmlSearch },
];

export function JobsTab(props: ResultsProps) {
  const { id } = props;
  const query = useQuery('jobs.state', { id });
  const asked = useRoute((route) => route.params.part) ?? (query.value?.verdicts ? 'migration' : 'traffic');
  const View = PARTS.find(({ part }) => part === asked)?.View ?? Traffic;
  return (
    <div className="fill jobs">
      <nav className="tabs job-tabs" aria-label="Jobs">
        {PARTS.map(({ part, label }) => (
          <a key={part} href={hrefs.audit(id, 'jobs', { part })} aria-current={part === asked}>
            {label}
          </a>
        ))}
      </nav>
      <Loaded query={query}>{(state) => <View key={id} {...props} state={state} />}</Loaded>
    </div>
  );
}
