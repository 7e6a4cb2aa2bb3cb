import { create } from 'zustand';
import type { AppEvent, AppState } from '../../src-shared/contract.ts';
import { advance, type Live } from '../../src-shared/live.ts';
import type { Project } from '../../src-shared/projects.ts';
import { call, subscribe, useConnection } from '../api/client.ts';
import { announce } from './alerts.ts';
import { toastError } from './toasts.ts';

/** Null until the engine has answered. */
export const useWorkspace = create<{ app: AppState | null }>(() => ({ app: null }));

/** Apart from the workspace, since it changes ten times a second. */
export const useLives = create<Record<string, Live | undefined>>(() => ({}));

const NO_PROJECTS: Project[] = [];
export const useProjects = (): Project[] => useWorkspace(({ app }) => app?.projects ?? NO_PROJECTS);

/** The audit that a route shows, with its project. */
export function openAuditOf(projects: Project[], { screen, id }: { screen: string; id: string }) {
  for (const project of screen === 'audit' ? projects : []) {
    const audit = project.audits.find((record) => record.id === id);
    if (audit) return { project, audit };
  }
  return undefined;
}

/** Fetches the chart and log from before this window was listening. */
export async function catchUp(id: string): Promise<void> {
  const live = await call('audits.live', { id });
  useLives.setState({ [id]: live ?? undefined });
}

function receive(event: AppEvent): void {
  if (event.type === 'progress') useLives.setState((lives) => ({ [event.id]: advance(lives[event.id], event) }));
  else if (event.type === 'alert') announce(event);
  else if (event.type === 'projects')
    useWorkspace.setState(({ app }) => ({ app: app && { ...app, projects: event.projects } }));
}

export function followEngine(): void {
  const load = () => {
    if (useConnection.getState() !== 'open') return;
    call('app.state', {}).then((app) => useWorkspace.setState({ app }), toastError);
  };
  subscribe(receive);
  useConnection.subscribe(load);
  load();
}
