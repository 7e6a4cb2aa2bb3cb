import type { TaskRow, TaskState } from '../../src-shared/tables.ts';
import { Badge } from '../ui/Badge.tsx';
import type { Tone } from '../ui/labels.ts';

export const VERDICTS: Record<TaskState, { label: string; tone: Tone }> = {
  open: { label: 'Still open', tone: 'warn' },
  'partly-fixed': { label: 'Partly fixed', tone: 'note' },
  fixed: { label: 'Fixed', tone: 'good' },
};

/** Nothing for a task that was never verified. */
export function VerdictBadge({ task: { state, verified_at } }: { task: TaskRow }) {
  return verified_at && <Badge tone={VERDICTS[state].tone}>{VERDICTS[state].label}</Badge>;
}
