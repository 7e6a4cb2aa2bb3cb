import type { QueuedAudit } from '../../src-shared/team/queue.ts';
import { call } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { threadsOf } from './team.ts';

export function StartSmallerButton({ audit: { id, chrome, wait } }: { audit: QueuedAudit }) {
  if (!wait?.fitsNow) return null;
  const threads = wait.fitsNow;
  return (
    <Button onClick={() => call('queue.setThreads', { id, threads })}>
      Start now with {threadsOf({ threads, chrome })}
    </Button>
  );
}
