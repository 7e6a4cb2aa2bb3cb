import { call } from '../api/client.ts';
import { hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { StartSmallerButton } from './StartSmallerButton.tsx';
import { useFailure, useQueued, useTeam } from './team.ts';

/** What the queue has to say of an audit that has begun before. */
export function QueueNotices({ id }: { id: string }) {
  const audit = useQueued(id);
  const failure = useFailure(id);
  const warning = useTeam(({ status }) => status?.queue.warning);
  if (failure) {
    const dismiss = <Button onClick={() => call('queue.remove', { id })}>Dismiss</Button>;
    return (
      <Notice tone="bad" title="Not resumed." actions={dismiss}>
        {failure.problem.message}
      </Notice>
    );
  }
  if (audit?.wait) {
    const actions = (
      <>
        <StartSmallerButton audit={audit} />
        <a className="button plain" href={hrefs.team('queue')}>
          See the queue
        </a>
      </>
    );
    return (
      <Notice tone="note" title="Waiting to resume." actions={actions}>
        {audit.wait.reason}
      </Notice>
    );
  }
  const notes = audit && [...audit.notes, warning].filter(Boolean).join(' ');
  return notes ? <Notice tone={warning ? 'warn' : 'plain'}>{notes}</Notice> : null;
}
