import { Download, Laptop, Pause, Play, RotateCw, Square } from 'lucide-react';
import { type AuditRecord, canResume, type Fix, isPaused } from '../../src-shared/projects.ts';
import { call } from '../api/client.ts';
import { receiveFile } from '../api/files.ts';
import { openServerId, openWorkspace } from '../api/relay.ts';
import type { Action } from '../api/use-action.ts';
import { go, hrefs } from '../state/route.ts';
import { useLives, useProjects } from '../state/workspace.ts';
import { cancelWaitingAudit } from '../team/cancel-audit.ts';
import { useQueued } from '../team/team.ts';
import { Button } from '../ui/Button.tsx';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { moment } from '../ui/format.ts';
import type { Repeat } from './actions.ts';

interface Props {
  audit: AuditRecord;
  resume: Action<[Fix]>;
  repeat: Repeat;
}

function DownloadButton({ server, audit }: { server: string; audit: string }) {
  const download = async () =>
    openWorkspace(null, hrefs.audit((await call('servers.download', { id: server, audit })).id));
  return (
    <Button icon={Laptop} title="Copies it into this computer’s projects, and opens it there" onClick={download}>
      Download
    </Button>
  );
}

export function AuditControls({ audit, resume, repeat }: Props) {
  const { id, state } = audit;
  const analysing = useLives((lives) => lives[id]?.progress.phase === 'analysing');
  const isLast = useProjects().some(({ audits }) => audits.length === 1 && audits[0]?.id === id);
  const queued = useQueued(id);
  const stop = (
    <Button
      icon={Square}
      title="Ends the crawl and audits what it has"
      disabled={state.kind === 'running' && analysing}
      onClick={() => call('audits.stop', { id })}
    >
      Stop
    </Button>
  );

  if (state.kind === 'running') {
    return (
      <>
        {!audit.sample && (
          <Button icon={Pause} disabled={analysing} onClick={() => call('audits.pause', { id })}>
            Pause
          </Button>
        )}
        {stop}
      </>
    );
  }
  if (queued?.wait) return <Button onClick={() => cancelWaitingAudit(queued)}>Take out of the queue</Button>;
  return (
    <>
      <DeleteButton
        noun="audit"
        warning={`The audit of ${moment(audit.startedAt)} and all its results will be deleted.${isLast ? ' It is its project’s last, so the project and its rules go too.' : ''}`}
        onDelete={() => call('audits.delete', { id }).then(() => go(hrefs.start))}
      />
      <Button icon={Download} onClick={() => call('audits.saveCopy', { id }).then(receiveFile)}>
        Save a copy
      </Button>
      {openServerId && <DownloadButton server={openServerId} audit={id} />}
      {isPaused(audit) ? (
        stop
      ) : (
        <Button icon={RotateCw} busy={repeat.pending} onClick={repeat.afresh}>
          Audit again
        </Button>
      )}
      {canResume(audit) && (
        <Button kind="primary" icon={Play} busy={resume.pending || queued !== undefined} onClick={() => resume.run({})}>
          Resume
        </Button>
      )}
    </>
  );
}
