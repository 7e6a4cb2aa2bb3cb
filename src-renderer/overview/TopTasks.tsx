import { groupChecks } from '../../src-shared/outcomes.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs } from '../state/route.ts';
import { VerdictBadge } from '../tasks/VerdictBadge.tsx';
import { SeverityBadge, SeverityTally } from '../ui/Badge.tsx';
import { Card } from '../ui/Card.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { total } from '../ui/format.ts';

const TOP_TASKS = 7;

export function TopTasks({ id, overview, segment }: ResultsProps) {
  const { found, accepted, passed, notRun } = groupChecks(overview.checks);
  const top = useQuery('results.rows', { id, view: { table: 'tasks', segment }, offset: 0, limit: TOP_TASKS });
  const tasks = total(overview.tasks);
  return (
    <Card
      title="What to fix first"
      aside={<SeverityTally counts={overview.tasks} hrefOf={(severity) => hrefs.audit(id, 'tasks', { severity })} />}
    >
      <div className="top-tasks grow">
        <Loaded query={top}>
          {({ rows }) =>
            (rows as TaskRow[]).map((task) => (
              <a key={task.id} className="item" href={hrefs.audit(id, 'tasks', { task: task.id })}>
                <span>
                  <SeverityBadge severity={task.severity} />
                </span>
                <span className="grow clip" title={task.title}>
                  {task.title}
                </span>
                <VerdictBadge task={task} />
                <span className="muted number">{counted(task.pages, 'page')}</span>
              </a>
            ))
          }
        </Loaded>
        {tasks === 0 && (
          <p className="muted">
            {overview.health === null
              ? 'No page was read, so there are no tasks.'
              : 'The checks that ran found nothing to fix.'}
          </p>
        )}
      </div>
      <div className="row">
        <a className="muted grow" href={hrefs.audit(id, 'findings')}>
          {counted(found.length + accepted.length, 'check')} found something, {passed.length} passed, {notRun.length}{' '}
          not run.
        </a>
        {tasks > TOP_TASKS && (
          <a className="link" href={hrefs.audit(id, 'tasks')}>
            All {counted(tasks, 'task')}
          </a>
        )}
      </div>
    </Card>
  );
}
