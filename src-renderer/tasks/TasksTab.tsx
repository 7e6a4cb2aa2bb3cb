import { capitalised } from '../../src-shared/words.ts';
import '../findings/findings.css';
import './tasks.css';
import { CircleCheck, ListTodo } from 'lucide-react';
import { useState } from 'react';
import { SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import type { TaskRow } from '../../src-shared/tables.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { ExportButton } from '../export/ExportButton.tsx';
import { go, hrefs, stepTo, useRoute } from '../state/route.ts';
import { RowsTable } from '../tables/RowsTable.tsx';
import { useRows } from '../tables/use-rows.ts';
import { SeverityBadge } from '../ui/Badge.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { count, total } from '../ui/format.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import type { Column } from '../ui/Table.tsx';
import { TaskDetail } from './TaskDetail.tsx';
import { VerdictBadge } from './VerdictBadge.tsx';

const ROW_HEIGHT = 48;

const COLUMNS: Column<TaskRow>[] = [
  {
    key: 'title',
    label: 'Most urgent first',
    width: 200,
    grow: true,
    cell: (task) => (
      <div className="row" title={task.title}>
        <span className="task-severity">
          <SeverityBadge severity={task.severity} />
        </span>
        <span className={`task-name grow${task.state === 'fixed' ? ' muted' : ''}`}>{task.title}</span>
        <VerdictBadge task={task} />
      </div>
    ),
  },
  {
    key: 'pages',
    label: 'Pages',
    width: 68,
    numeric: true,
    cell: ({ pages }) => <span className="muted">{count(pages)}</span>,
  },
];

export function TasksTab(props: ResultsProps) {
  const { id, overview, segment } = props;
  const { task: asked, severity } = useRoute((route) => route.params);
  const [search, setSearch] = useState('');
  const view = { table: 'tasks', segment, search, where: severity && { severity } } as const;
  const rows = useRows(id, view);
  const where = asked ? { id: asked } : view.where;
  const chosen = useQuery('results.rows', { id, view: { table: 'tasks', segment, where }, offset: 0, limit: 1 });
  const task = chosen.value?.rows[0] as TaskRow | undefined;

  if (total(overview.tasks) === 0) {
    return (
      <Empty icon={CircleCheck} title={segment ? 'No tasks in this segment' : 'No tasks'}>
        <p>The checks that ran found nothing to fix.</p>
        <a className="link" href={hrefs.audit(id, 'findings')}>
          See which ran
        </a>
      </Empty>
    );
  }
  return (
    <div className="findings">
      <div className="check-list task-list">
        <div className="row">
          <SearchBox label="Find a task" value={search} onChange={setSearch} />
          <select
            aria-label="Severity"
            value={severity ?? ''}
            onChange={({ target: { value } }) =>
              stepTo({ severity: (value as Severity) || undefined, task: undefined })
            }
          >
            <option value="">All ({count(total(overview.tasks))})</option>
            {SEVERITIES.filter((level) => overview.tasks[level] > 0 || level === severity).map((level) => (
              <option key={level} value={level}>
                {capitalised(level)} ({count(overview.tasks[level])})
              </option>
            ))}
          </select>
          <ExportButton id={id} view={view} label="Export tasks" disabled={!rows?.total} />
        </div>
        <RowsTable
          label="Tasks"
          rows={rows}
          columns={COLUMNS}
          rowHeight={ROW_HEIGHT}
          onOpen={(row) => go(hrefs.audit(id, 'tasks', { task: row.id, severity }))}
          isOpen={(row) => row.id === (asked ?? task?.id)}
        />
      </div>
      <Loaded query={chosen}>
        {() =>
          task ? (
            <TaskDetail key={task.id} {...props} task={task} />
          ) : (
            <Empty icon={ListTodo} title="Choose a task">
              <p>The findings of the one that was open are accepted, in another task now, or outside this segment.</p>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
