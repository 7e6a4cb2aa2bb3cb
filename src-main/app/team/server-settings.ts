import { isIPv6 } from 'node:net';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Caller } from '../../../src-shared/roles.ts';
import { capacityOf, ServerSettings } from '../../../src-shared/team/queue.ts';
import { UserError } from '../../../src-shared/user-error.ts';
import { confine } from '../../fetch/confinement.ts';
import { openJsonFile, saveProperty } from '../../store/json-file.ts';
import type { Host } from '../host.ts';
import type { Budget } from './budget.ts';

const Stored = z.object({ version: z.literal(1), settings: ServerSettings });

function hostnameOf(typed: string): string {
  const url = URL.parse(`http://${isIPv6(typed) ? `[${typed}]` : typed}`);
  if (url && url.href === `http://${url.hostname}/` && !typed.includes('*')) return url.hostname;
  throw new UserError(`“${typed}” is not a host name or an address; leave out any scheme, port, path or wildcard.`);
}

export async function openServerSettings({ dataDir, local }: Host) {
  const initial = { version: 1 as const, settings: ServerSettings.parse({}) };
  const file = await openJsonFile(join(dataDir, 'server.json'), Stored, initial, { resetsWhenDeleted: true });
  const processors = availableParallelism();

  return {
    current: () => file.data.settings,

    budget(): Budget {
      const { settings } = file.data;
      const capacity = capacityOf(settings, processors);
      // The data may have moved to a computer with fewer processors.
      const reserved = Math.min(settings.reserved, capacity - 1);
      return { capacity, reserved, processors, concurrent: settings.concurrent, sparesLoneAudit: local };
    },

    async save(settings: ServerSettings): Promise<void> {
      const capacity = capacityOf(settings, processors);
      if (settings.reserved >= capacity) {
        throw new UserError(`Reserving ${settings.reserved} of ${capacity} threads would leave none for crawls.`);
      }
      await saveProperty(file, 'settings', { ...settings, allowedHosts: settings.allowedHosts.map(hostnameOf) });
    },

    /** Runs `work` with the reach that this caller has now. */
    onBehalfOf<Value>({ role }: Caller, work: () => Value): Value {
      const { ownNetwork, allowedHosts } = file.data.settings;
      return confine(role === 'user' && !ownNetwork ? { allowedHosts } : undefined, work);
    },
  };
}
export type ServerSettingsFile = Awaited<ReturnType<typeof openServerSettings>>;
