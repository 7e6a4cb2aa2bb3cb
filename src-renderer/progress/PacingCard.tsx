import type { Pacing, PacingChange } from '../../src-shared/settings.ts';
import { call } from '../api/client.ts';
import { getPacingScope } from '../audit/actions.ts';
import { PacingFields } from '../settings/PacingFields.tsx';
import { toastError } from '../state/toasts.ts';
import { openAuditOf, useProjects } from '../state/workspace.ts';
import { Card } from '../ui/Card.tsx';
import { NumberScope } from '../ui/NumberField.tsx';

export function PacingCard({ id, pacing, running }: { id: string; pacing: Pacing; running: boolean }) {
  const pending = openAuditOf(useProjects(), { screen: 'audit', id })?.audit.pendingPacing;
  const changePacing = (change: PacingChange) => void call('audits.adjust', { id, pacing: change }).catch(toastError);
  return (
    <Card title="Pace" className="pacing" aside={running ? 'Changes apply at once' : 'Changes apply on resuming'}>
      <NumberScope value={getPacingScope(id)}>
        <PacingFields pacing={{ ...pacing, ...pending }} onChange={changePacing} />
      </NumberScope>
    </Card>
  );
}
