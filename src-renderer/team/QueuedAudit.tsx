import './team.css';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { go, hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Empty, Loading } from '../ui/Empty.tsx';
import { cancelWaitingAudit } from './cancel-audit.ts';
import { FailureNotice } from './FailureNotice.tsx';
import { StartSmallerButton } from './StartSmallerButton.tsx';
import { useFailure, useQueued, useTeam } from './team.ts';

/** Stands in for an audit that has not begun. Its children are for one that the queue does not know either. */
export function QueuedAudit({ id, children }: { id: string; children: ReactNode }) {
  const audit = useQueued(id);
  const failure = useFailure(id);
  const queue = useTeam(({ status }) => status?.queue);
  if (!queue) return <Loading />;
  if (failure) {
    return (
      <div className="page">
        <FailureNotice failure={failure} />
      </div>
    );
  }
  if (!audit) return children;
  if (!audit.wait) return <Empty icon={Hourglass} title={`Reaching ${audit.site}`} />;
  const place = queue.audits.filter(({ wait }) => wait).indexOf(audit) + 1;
  return (
    <Empty icon={Hourglass} title={`The audit of ${audit.site} is queued`}>
      <p>{audit.wait.reason}</p>
      <p>
        It is {place === 1 ? 'next' : `number ${place}`} in line, and starts by itself. {audit.notes.join(' ')}
      </p>
      <div className="row queued-actions">
        <StartSmallerButton audit={audit} />
        <a className="button plain" href={hrefs.team('queue')}>
          See the queue
        </a>
        <Button kind="quiet" onClick={() => cancelWaitingAudit(audit).then(() => go(hrefs.start))}>
          Cancel the audit
        </Button>
      </div>
    </Empty>
  );
}
