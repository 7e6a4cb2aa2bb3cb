import { statfs } from 'node:fs/promises';
import { freemem, totalmem } from 'node:os';
import type { Api } from '../../../src-shared/contract.ts';
import { VERSION } from '../../../src-shared/defaults.ts';
import { UserError } from '../../../src-shared/user-error.ts';
import { deleteProject } from '../delete-project.ts';
import type { ApiPart, Services } from '../services.ts';
import { openAlerts } from './alerts.ts';
import { openKeys } from './keys.ts';
import { openSchedules } from './schedules.ts';
import type { ServerSettingsFile } from './server-settings.ts';
import { openServers } from './servers.ts';

/** The queue, schedules, alerts, keys and registered servers. Nothing runs until `start`. */
export async function openTeam(services: Services, settings: ServerSettingsFile) {
  const { host, runs, launcher } = services;
  const { queue } = launcher;
  const keys = await openKeys(host.dataDir);
  const schedules = await openSchedules(services, settings.budget);
  const alerts = await openAlerts(services);
  const servers = await openServers(services);

  let aftermath = Promise.resolve();
  launcher.events.on('failed', alerts.failedToStart);
  launcher.events.on('ended', (id, state) => {
    // The alert first, since it compares with an audit that the schedule may then delete.
    for (const step of [() => alerts.ended(id, state), () => schedules.ended(id)]) {
      aftermath = aftermath.then(() => (services.projects.has(id) ? step() : undefined)).catch(console.error);
    }
  });

  const own: ApiPart<'team' | 'queue'> & Pick<Api, 'projects.delete'> = {
    async 'team.status'(_, caller) {
      const { bavail, blocks, bsize } = await statfs(host.dataDir);
      return {
        version: VERSION,
        caller,
        queue: queue.view(),
        processors: settings.budget().processors,
        memory: { freeBytes: freemem(), totalBytes: totalmem() },
        disk: { freeBytes: bavail * bsize, totalBytes: blocks * bsize },
      };
    },

    'team.settings': async () => settings.current(),

    async 'team.configure'(changed) {
      await settings.save(changed);
      await queue.reconsider();
      schedules.announce();
    },

    'queue.move': async ({ id, to }) => queue.move(id, to),
    'queue.remove': ({ id }) => launcher.cancel(id),
    'queue.restore': ({ id }) => launcher.restore(id),
    'projects.delete': ({ id }) => deleteProject(services, id, schedules.delete),

    async 'queue.setThreads'({ id, threads }) {
      if (!queue.isWaiting(id)) throw new UserError('This audit is no longer waiting.');
      await queue.setThreads(id, threads);
    },
  };

  return {
    api: { ...own, ...keys.api, ...schedules.api, ...alerts.api, ...servers.api },
    keys,

    async start(): Promise<void> {
      await launcher.labelAllAudits();
      await queue.open();
      await schedules.start();
      await servers.start();
    },

    /** Pauses and saves every running audit. */
    async close(): Promise<void> {
      servers.close();
      await schedules.close();
      await queue.close(runs.pauseAll);
      await aftermath;
      await alerts.close();
    },
  };
}
