import { RotateCw, X } from 'lucide-react';
import type { FailedStart } from '../../src-shared/team/queue.ts';
import { call } from '../api/client.ts';
import { useRepeat } from '../audit/actions.ts';
import { RemedyButton } from '../remedies/ProblemNotice.tsx';
import { hrefs } from '../state/route.ts';
import { useProjects } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';

export function FailureNotice({ failure: { id, site, at, problem } }: { failure: FailedStart }) {
  const hasBegun = useProjects().some(({ audits }) => audits.some((audit) => audit.id === id));
  const dismiss = () => call('queue.remove', { id });
  const retry = useRepeat(id, dismiss);
  const { message, remedy } = retry.problem ?? problem;
  const again = hasBegun ? (
    <a className="button plain" href={hrefs.audit(id)}>
      Open
    </a>
  ) : remedy ? (
    <RemedyButton remedy={remedy} onFix={retry.run} />
  ) : (
    <Button icon={RotateCw} busy={retry.pending} onClick={() => retry.run({})}>
      Try again
    </Button>
  );
  const actions = (
    <>
      {again}
      <Button kind="quiet" icon={X} label="Dismiss" onClick={dismiss} />
    </>
  );
  return (
    <Notice tone="bad" title={`The audit of ${site} could not start on ${moment(at)}.`} actions={actions}>
      {message}
    </Notice>
  );
}
