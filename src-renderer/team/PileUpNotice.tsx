import { ArrowRight } from 'lucide-react';
import { useState } from 'react';
import type { Output } from '../../src-shared/contract.ts';
import type { PileUp } from '../../src-shared/team/schedules.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useProjects } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { dayAndTime, describe } from './recurrence.ts';
import { useTeam } from './team.ts';

const MOST_NAMED = 4;
const LIST = new Intl.ListFormat('en-GB');

export function PileUpNotice({ pileUps }: { pileUps: PileUp[] }) {
  const projects = useProjects();
  const schedules = useTeam((team) => team.schedules);
  const [proposal, setProposal] = useState<Output<'schedules.proposeSpread'> | null>(null);
  const nameOf = (id: string) => projects.find((project) => project.id === id)?.name ?? '';
  const [first] = pileUps;
  if (!first) return null;
  const names = pileUps.flatMap(({ ids }) => ids).map(nameOf);
  const named = names.length > MOST_NAMED ? counted(names.length, 'project') : LIST.format(names);
  const offer = <Button onClick={() => call('schedules.proposeSpread', {}).then(setProposal)}>Spread them out</Button>;

  return (
    <>
      <Notice tone="warn" title="Schedules pile up." actions={offer}>
        The audits of {named} would keep each other waiting, first on {moment(first.at)}.
      </Notice>
      {proposal && (
        <Dialog
          title="Spread these schedules?"
          confirm="Move them"
          onConfirm={() => call('schedules.move', { moves: proposal.moves })}
          onClose={() => setProposal(null)}
        >
          <p className="muted">
            Each runs as often as before, outside working hours.
            {proposal.pileUpsLeft > 0 && ' The nights are too short for all of them, so some will still wait.'}
          </p>
          <ul className="stack moves">
            {proposal.moves.map(({ id, recurrence }) => (
              <li key={id}>
                <strong>{nameOf(id)}</strong>
                <p className="row">
                  <span className="muted">
                    {dayAndTime(schedules.find((schedule) => schedule.id === id)?.recurrence ?? recurrence)}
                  </span>
                  <ArrowRight /> {describe(recurrence)}
                </p>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}
