import { useState } from 'react';
import { findMainAudit, getAuditLabel } from '../../src-shared/audit-scopes.ts';
import type { AuditRecord, Project } from '../../src-shared/projects.ts';
import type { Recurrence } from '../../src-shared/team/schedules.ts';
import { call } from '../api/client.ts';
import { binder } from '../settings/bind.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Field, SelectField } from '../ui/fields.tsx';
import { moment } from '../ui/format.ts';
import { NumberField } from '../ui/NumberField.tsx';
import { dayOfMonth, OWN_ZONE, WEEKDAYS, zoneName } from './recurrence.ts';
import { useTeam } from './team.ts';

const USUAL: Recurrence = { every: 'week', time: '02:00', weekday: 1, monthDay: 1, timeZone: OWN_ZONE };
const HOW_OFTEN = { day: 'Daily', week: 'Weekly', month: 'Monthly' };
const MONTH_DAYS = [...Array.from({ length: 28 }, (_, index) => index + 1), 'last' as const];
const AS_BEFORE = '';

const optionsOf = <Item,>(items: Item[], entry: (item: Item, index: number) => [string | number, string]) =>
  Object.fromEntries(items.map(entry));

const describeAudit = (audit: AuditRecord) => `${getAuditLabel(audit)} · ${moment(audit.startedAt)}`;

function RecurrenceFields({ recurrence, onChange }: { recurrence: Recurrence; onChange(changed: Recurrence): void }) {
  const change = (part: Partial<Recurrence>) => onChange({ ...recurrence, ...part });
  const field = binder(recurrence, change);
  const zones = [...new Set([OWN_ZONE, recurrence.timeZone, ...Intl.supportedValuesOf('timeZone')])].sort();
  return (
    <>
      <SelectField label="How often" options={HOW_OFTEN} {...field('every')} />
      {recurrence.every === 'week' && (
        <SelectField
          label="Day"
          options={optionsOf(WEEKDAYS, (name, index) => [index, name])}
          value={String(recurrence.weekday)}
          onChange={(weekday) => change({ weekday: Number(weekday) })}
        />
      )}
      {recurrence.every === 'month' && (
        <SelectField
          label="Day"
          options={optionsOf(MONTH_DAYS, (day) => [day, `The ${dayOfMonth(day)}`])}
          value={String(recurrence.monthDay)}
          onChange={(day) => change({ monthDay: day === 'last' ? day : Number(day) })}
        />
      )}
      <Field label="Time">
        {(control) => (
          <input
            {...control}
            type="time"
            required
            value={recurrence.time}
            onChange={({ target }) => change({ time: target.value })}
          />
        )}
      </Field>
      <SelectField
        label="Time zone"
        options={optionsOf(zones, (zone) => [zone, zoneName(zone)])}
        {...field('timeZone')}
      />
    </>
  );
}

/** With several projects, it asks which. */
export function ScheduleDialog({ projects, onClose }: { projects: [Project, ...Project[]]; onClose(): void }) {
  const [chosen, setChosen] = useState(projects[0].id);
  const project = projects.find((other) => other.id === chosen) ?? projects[0];
  const { id, name, audits } = project;
  const saved = useTeam(({ schedules }) => schedules.find((schedule) => schedule.id === id));
  const [recurrence, setRecurrence] = useState(saved?.recurrence ?? USUAL);
  const [keep, setKeep] = useState(saved?.keep ?? null);
  const [model, setModel] = useState(AS_BEFORE);
  const current = saved ? audits.find(({ startedAt }) => startedAt === saved.modelAt) : findMainAudit(project);
  const models = {
    [AS_BEFORE]: current ? describeAudit(current) : saved ? moment(saved.modelAt) : '',
    ...optionsOf(
      audits.filter((audit) => audit !== current),
      (audit) => [audit.id, describeAudit(audit)],
    ),
  };

  function choose(project: string): void {
    setChosen(project);
    setModel(AS_BEFORE);
  }

  return (
    <Dialog
      title={projects.length > 1 ? 'New schedule' : `Schedule for ${name}`}
      confirm="Save schedule"
      onConfirm={() =>
        call('schedules.save', { id, recurrence, keep, model: model || (saved ? undefined : current?.id) })
      }
      onClose={onClose}
    >
      <div className="stack schedule-fields">
        {projects.length > 1 && (
          <SelectField
            label="Project"
            options={optionsOf(projects, (project) => [project.id, project.name])}
            value={id}
            onChange={choose}
          />
        )}
        <RecurrenceFields recurrence={recurrence} onChange={setRecurrence} />
        <SelectField
          wide
          label="Audit to repeat"
          hint="Its settings and credentials"
          options={models}
          value={model}
          onChange={setModel}
        />
        <NumberField
          label="Keep only the last"
          hint="Deletes older audits that this schedule made"
          unit="audits"
          none="Keep all"
          whole
          min={1}
          max={1_000}
          value={keep}
          onChange={setKeep}
        />
      </div>
    </Dialog>
  );
}
