import { LoaderCircle } from 'lucide-react';
import type { AuditState } from '../../src-shared/projects.ts';
import { Badge } from '../ui/Badge.tsx';
import type { Tone } from '../ui/labels.ts';

export const STATES: Record<AuditState['kind'], { label: string; tone: Tone }> = {
  running: { label: 'Running', tone: 'note' },
  finished: { label: 'Finished', tone: 'good' },
  blocked: { label: 'No page read', tone: 'bad' },
  'time-budget': { label: 'Time limit reached', tone: 'plain' },
  stopped: { label: 'Stopped', tone: 'plain' },
  paused: { label: 'Paused', tone: 'warn' },
  safeguard: { label: 'Paused by the safeguard', tone: 'bad' },
  interrupted: { label: 'Interrupted', tone: 'warn' },
  failed: { label: 'Failed', tone: 'bad' },
};

export function StateBadge({ state: { kind } }: { state: AuditState }) {
  return (
    <Badge tone={STATES[kind].tone}>
      {kind === 'running' && <LoaderCircle className="spin" />}
      {STATES[kind].label}
    </Badge>
  );
}
