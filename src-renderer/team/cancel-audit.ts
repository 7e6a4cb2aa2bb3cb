import type { QueuedAudit } from '../../src-shared/team/queue.ts';
import { call } from '../api/client.ts';
import { showUndoToast } from '../state/toasts.ts';

export async function cancelWaitingAudit({ id, site }: QueuedAudit): Promise<void> {
  await call('queue.remove', { id });
  showUndoToast(`The audit of ${site} was taken out of the queue.`, () => call('queue.restore', { id }));
}
