import { ArrowDown, ArrowUp, ListOrdered, Pause, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { QueuedAudit } from '../../src-shared/team/queue.ts';
import type { MachineStatus } from '../../src-shared/team/servers.ts';
import { counted, duration } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { hrefs } from '../state/route.ts';
import { useLives } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { count, moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { cancelWaitingAudit } from './cancel-audit.ts';
import { FailureNotice } from './FailureNotice.tsx';
import { PageHead } from './PageHead.tsx';
import { Resources } from './Resources.tsx';
import { StartSmallerButton } from './StartSmallerButton.tsx';
import { refreshStatus, threadsOf } from './team.ts';

const REFRESH_MS = 5_000;

function Row({ audit, state, children }: { audit: QueuedAudit; state: string; children: ReactNode }) {
  const { id, site, by, scheduled, queuedAt } = audit;
  return (
    <li aria-label={site}>
      <a href={hrefs.audit(id)}>
        <strong className="clip">{site}</strong>
        <span className="clip muted small">
          {threadsOf(audit)} · {scheduled ? 'Scheduled' : by} · {moment(queuedAt)}
        </span>
      </a>
      <span className="muted">{state}</span>
      <span className="row">{children}</span>
    </li>
  );
}

function RunningRow({ audit }: { audit: QueuedAudit }) {
  const progress = useLives((lives) => lives[audit.id]?.progress);
  const left = progress?.remainingMs ? `, about ${duration(progress.remainingMs)} left` : '';
  const crawled = progress ? `${counted(progress.crawled, 'URL')} crawled${left}` : 'Reaching the site';
  return (
    <Row audit={audit} state={progress?.phase === 'analysing' ? 'Analysing' : crawled}>
      <Button
        icon={Pause}
        title="Frees its threads"
        disabled={!progress || progress.phase === 'analysing'}
        onClick={() => call('audits.pause', { id: audit.id })}
      >
        Pause
      </Button>
    </Row>
  );
}

function WaitingRow({ audit, place, isLast }: { audit: QueuedAudit; place: number; isLast: boolean }) {
  const { id, wait } = audit;
  const moveTo = (to: number) => () => call('queue.move', { id, to });
  return (
    <Row audit={audit} state={wait?.reason ?? ''}>
      <StartSmallerButton audit={audit} />
      <Button kind="quiet" icon={ArrowUp} label="Move up" disabled={place === 0} onClick={moveTo(place - 1)} />
      <Button kind="quiet" icon={ArrowDown} label="Move down" disabled={isLast} onClick={moveTo(place + 1)} />
      <Button kind="quiet" icon={X} label="Take out of the queue" onClick={() => cancelWaitingAudit(audit)} />
    </Row>
  );
}

export function QueueScreen({ status }: { status: MachineStatus }) {
  const { audits, failures, warning, concurrent } = status.queue;
  const running = audits.filter(({ wait }) => !wait);
  const waiting = audits.filter(({ wait }) => wait);
  useEffect(() => {
    // The shell says so when the connection is lost.
    const refresh = () => void refreshStatus().catch(() => undefined);
    const timer = setInterval(refresh, REFRESH_MS);
    refresh();
    return () => clearInterval(timer);
  }, []);

  return (
    <>
      <PageHead
        title="Queue"
        about={concurrent ? 'Audits run side by side while their threads fit.' : 'Audits run one at a time.'}
      />
      <div className="page stack team-page">
        <Resources status={status} />
        {warning && <Notice tone="warn">{warning}</Notice>}
        {failures.map((failure) => (
          <FailureNotice key={failure.id} failure={failure} />
        ))}
        {running.length > 0 && (
          <>
            <h2>Running · {count(running.length)}</h2>
            <ul className="panel team-list queue-list" aria-label="Running">
              {running.map((audit) => (
                <RunningRow key={audit.id} audit={audit} />
              ))}
            </ul>
          </>
        )}
        {waiting.length > 0 && (
          <>
            <h2>Waiting · {count(waiting.length)}</h2>
            <ul className="panel team-list queue-list" aria-label="Waiting">
              {waiting.map((audit, place) => (
                <WaitingRow key={audit.id} audit={audit} place={place} isLast={place === waiting.length - 1} />
              ))}
            </ul>
          </>
        )}
        {audits.length === 0 && (
          <Empty icon={ListOrdered} title="No audit is running">
            <p>An audit that cannot start at once waits here, and starts by itself when its turn comes.</p>
          </Empty>
        )}
      </div>
    </>
  );
}
