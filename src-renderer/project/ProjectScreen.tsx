import { Pencil, RotateCw } from 'lucide-react';
import { useState } from 'react';
import { findMainAudit, getAuditLabel } from '../../src-shared/audit-scopes.ts';
import type { Project } from '../../src-shared/projects.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useRepeat } from '../audit/actions.ts';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { RulesEditor } from '../rules/RulesEditor.tsx';
import { go, hrefs, useRoute } from '../state/route.ts';
import { ProjectSchedule } from '../team/ProjectSchedule.tsx';
import { ScheduleButton } from '../team/ScheduleButton.tsx';
import { Button } from '../ui/Button.tsx';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { moment } from '../ui/format.ts';
import { AuditList } from './AuditList.tsx';
import { Trends } from './Trends.tsx';

function RenameButton({ project }: { project: Project }) {
  const [name, setName] = useState<string | null>(null);
  return (
    <>
      <Button kind="quiet" icon={Pencil} label="Rename project" onClick={() => setName(project.name)} />
      {name !== null && (
        <Dialog
          title="Rename project"
          confirm="Rename"
          onConfirm={() => call('projects.rename', { id: project.id, name: name.trim() || project.site })}
          onClose={() => setName(null)}
        >
          <TextField wide label="Name" placeholder={project.site} value={name} onChange={setName} />
        </Dialog>
      )}
    </>
  );
}

export function ProjectScreen({ project }: { project: Project }) {
  const { id, name, site, audits } = project;
  const model = findMainAudit(project) ?? audits[0];
  const onRules = useRoute((route) => route.tab === 'rules');
  const repeat = useRepeat(model?.id ?? '');
  return (
    <>
      <header className="page-head">
        <div className="row">
          <div className="grow">
            <h1 className="clip">{name}</h1>
            <p className="muted">
              {name !== site && `${site} · `}
              {counted(audits.length, 'audit')}
            </p>
          </div>
          <RenameButton project={project} />
          <DeleteButton
            noun="project"
            warning={`${name} and its ${counted(audits.length, 'audit')} will be deleted, with any schedule and queued audits.`}
            onDelete={() => call('projects.delete', { id }).then(() => go(hrefs.start))}
          />
          <ScheduleButton projects={[project]} />
          <Button
            kind="primary"
            icon={RotateCw}
            title={model && `With the settings of ${moment(model.startedAt)} · ${getAuditLabel(model)}`}
            busy={repeat.pending}
            disabled={model?.state.kind === 'running'}
            onClick={repeat.afresh}
          >
            Audit again
          </Button>
        </div>
        <nav className="tabs" aria-label="Views of this project">
          <a href={hrefs.project(id)} aria-current={!onRules}>
            Audits
          </a>
          <a href={hrefs.rules(id)} aria-current={onRules}>
            Rules
          </a>
        </nav>
      </header>
      <div className="page stack">
        {repeat.problem && <ProblemNotice tone="bad" problem={repeat.problem} onFix={repeat.run} />}
        {onRules ? (
          <RulesEditor project={project} />
        ) : (
          <>
            <ProjectSchedule project={project} />
            <Trends project={project} />
            <AuditList entries={audits.map((audit) => ({ audit }))} />
          </>
        )}
      </div>
    </>
  );
}
