import { Pencil } from 'lucide-react';
import { useState } from 'react';
import { formatScope, getScope } from '../../src-shared/audit-scopes.ts';
import type { Project } from '../../src-shared/projects.ts';
import type { Schedule } from '../../src-shared/team/schedules.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { moment } from '../ui/format.ts';
import { describe } from './recurrence.ts';
import { ScheduleDialog } from './ScheduleDialog.tsx';

export function ScheduleRow({ schedule, project, title }: { schedule: Schedule; project: Project; title: string }) {
  const { id, recurrence, keep, nextAt, modelAt } = schedule;
  const model = project.audits.find(({ startedAt }) => startedAt === modelAt);
  const [editing, setEditing] = useState(false);
  return (
    <li aria-label={title}>
      <a href={hrefs.project(id)}>
        <strong className="clip">{title}</strong>
        <span className="clip muted small">
          {model && `${formatScope(getScope(model))} · `}
          Keeps {keep === null ? 'every audit' : `the last ${counted(keep, 'audit')}`}
        </span>
      </a>
      <span>
        <span className="clip">{describe(recurrence)}</span>
        <span className="clip muted small">Next on {moment(nextAt)}</span>
      </span>
      <div className="row">
        <Button kind="quiet" icon={Pencil} label="Edit schedule" onClick={() => setEditing(true)} />
        <DeleteButton
          noun="schedule"
          warning={`${project.name} will no longer be audited by itself. Its audits stay.`}
          onDelete={() => call('schedules.delete', { id })}
        />
        {editing && <ScheduleDialog projects={[project]} onClose={() => setEditing(false)} />}
      </div>
    </li>
  );
}
