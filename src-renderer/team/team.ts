import { create } from 'zustand';
import type { Role } from '../../src-shared/roles.ts';
import type { QueuedAudit } from '../../src-shared/team/queue.ts';
import type { SchedulesView } from '../../src-shared/team/schedules.ts';
import type { MachineStatus, RegisteredServer } from '../../src-shared/team/servers.ts';
import { counted } from '../../src-shared/words.ts';
import { call, isDesktop, subscribe, useConnection } from '../api/client.ts';
import { toastError } from '../state/toasts.ts';

interface Team extends SchedulesView {
  /** Null until the engine has answered. */
  status: MachineStatus | null;
  servers: RegisteredServer[];
}

export const useTeam = create<Team>(() => ({ status: null, schedules: [], pileUps: [], servers: [] }));

export const useQueued = (id: string): QueuedAudit | undefined =>
  useTeam(({ status }) => status?.queue.audits.find((audit) => audit.id === id));

export const useFailure = (id: string) =>
  useTeam(({ status }) => status?.queue.failures.find((failure) => failure.id === id));

export const useRole = () => useTeam(({ status }) => status?.caller.role);

export const threadsOf = ({ threads, chrome }: Pick<QueuedAudit, 'threads' | 'chrome'>): string =>
  counted(threads, chrome ? 'Chrome instance' : 'thread');

export const settingsTitle = (role: Role): string => (role === 'desktop' ? 'Preferences' : 'Administration');

/** The queue comes as events, which are newer than the one in an answer that was on its way meanwhile. */
let queueEvents = 0;

export async function refreshStatus(): Promise<void> {
  const seen = queueEvents;
  const status = await call('team.status', {});
  if (seen !== queueEvents) return refreshStatus();
  useTeam.setState({ status });
}

async function load(): Promise<void> {
  if (useConnection.getState() !== 'open') return;
  await Promise.all([refreshStatus(), call('schedules.list', {}).then(useTeam.setState)]);
  if (isDesktop) useTeam.setState({ servers: await call('servers.list', {}) });
}

subscribe((event) => {
  if (event.type === 'servers') useTeam.setState({ servers: event.servers });
  else if (event.type === 'schedules') useTeam.setState({ schedules: event.schedules, pileUps: event.pileUps });
  else if (event.type === 'queue') {
    queueEvents++;
    useTeam.setState(({ status }) => ({ status: status && { ...status, queue: event.queue } }));
  }
});
useConnection.subscribe(() => load().catch(toastError));
load().catch(toastError);
