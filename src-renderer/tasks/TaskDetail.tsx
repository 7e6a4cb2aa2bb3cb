import { Files, RefreshCw, Waypoints } from 'lucide-react';
import type { Fix } from '../../src-shared/projects.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { CopyTicketButton } from '../export/CopyTicketButton.tsx';
import { CheckWords } from '../findings/CheckDetail.tsx';
import { FindingsTable } from '../findings/FindingsTable.tsx';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { hrefs } from '../state/route.ts';
import { SeverityBadge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { VERDICTS } from './VerdictBadge.tsx';

function Verdict({ task: { state, verified_at, verification } }: { task: TaskRow }) {
  if (!verified_at) return null;
  const { label, tone } = VERDICTS[state];
  return (
    <Notice tone={tone} title={`${label}, as of ${moment(verified_at)}.`}>
      <span className="verification wrap">{verification}</span>
    </Notice>
  );
}

export function TaskDetail({ task, ...results }: ResultsProps & { task: TaskRow }) {
  const { id, overview, segment } = results;
  const where = { in_task: task.id };
  // What a task says of robots.txt or a sitemap has no row among the URLs.
  const pages = useQuery('results.rows', {
    id,
    view: { table: 'urls', segment, where, columns: ['url'] },
    offset: 0,
    limit: 1,
  });
  const verify = useAction(({ credentials }: Fix) => call('results.verify', { id, task: task.id, credentials }));
  const checks = task.checks.split(' ').flatMap((wanted) => overview.checks.find((check) => check.id === wanted) ?? []);
  const [root] = checks;
  return (
    <section className="check-detail task-detail fill" aria-label="Task">
      <header className="stack">
        <div className="task-title">
          <h2>{task.title}</h2>
          <p className="muted wrap">{task.cause}</p>
        </div>
        <div className="chips">
          <SeverityBadge severity={task.severity} />
          {checks.map((check) => (
            <a
              key={check.id}
              className="chip"
              title="All findings of this check"
              href={hrefs.audit(id, 'findings', { check: check.id })}
            >
              {check.title}
            </a>
          ))}
        </div>
        <div className="chips">
          <Button
            icon={RefreshCw}
            title="Fetches again only what decides this task"
            busy={verify.pending}
            onClick={() => verify.run({})}
          >
            {verify.pending ? 'Verifying' : 'Verify fix'}
          </Button>
          {verify.pending && (
            <Button onClick={() => call('results.cancelVerify', { id, task: task.id })}>Cancel</Button>
          )}
          <CopyTicketButton id={id} task={task.id} segment={segment} />
          {pages.value?.total === task.pages && (
            <a className="button quiet" href={hrefs.audit(id, 'urls', { where })}>
              <Files /> Explore {counted(task.pages, 'page')}
            </a>
          )}
          {pages.value?.total ? (
            <a
              className="button quiet square"
              href={hrefs.audit(id, 'map', { task: task.id })}
              title="Show on the map"
              aria-label="Show on the map"
            >
              <Waypoints />
            </a>
          ) : null}
        </div>
        {verify.problem && (
          <ProblemNotice tone="bad" title="Not verified." problem={verify.problem} onFix={verify.run} />
        )}
        <Verdict task={task} />
        {root && <CheckWords check={root} />}
      </header>
      <FindingsTable {...results} where={{ task: task.id }} mixed={checks.length > 1} />
    </section>
  );
}
