import { z } from 'zod';
import { MAX_THREADS } from '../defaults.ts';
import { AlertSettings, type AlertsView } from '../team/alerts.ts';
import { type QueueView, ServerSettings } from '../team/queue.ts';
import { type Move, Recurrence, type SchedulesView } from '../team/schedules.ts';
import type { MachineStatus, RegisteredServer, UserKey } from '../team/servers.ts';
import { nothing, one, text } from './fields.ts';

const name = text.max(100);
/** Without a password, the stored one stays. */
const alerts = z.object({ settings: AlertSettings, password: z.string().max(2_000).optional() });

/** The queue, schedules, alerts, keys and registered servers. */
export const teamInputs = {
  'team.status': nothing,
  'team.settings': nothing,
  /** Settings that are left out return to their defaults. */
  'team.configure': ServerSettings,
  /** `to` counts among the waiting audits, from 0. */
  'queue.move': one.extend({ to: z.int().min(0) }),
  'queue.setThreads': one.extend({ threads: z.int().min(1).max(MAX_THREADS) }),
  /** A waiting audit, or a failed start. */
  'queue.remove': one,
  /** Undoes `queue.remove` of a waiting audit, within a minute. */
  'queue.restore': one,
  'schedules.list': nothing,
  /** `id` is the project's. `model` is the audit whose settings are repeated: for a new schedule, `findMainAudit`. */
  'schedules.save': one.extend({
    recurrence: Recurrence,
    keep: z.int().min(1).max(1_000).nullable().default(null),
    model: z.uuid().optional(),
  }),
  'schedules.delete': one,
  'schedules.proposeSpread': nothing,
  'schedules.move': z.object({ moves: z.array(one.extend({ recurrence: Recurrence })).max(1_000) }),
  'alerts.read': nothing,
  'alerts.save': alerts,
  'alerts.test': alerts,
  'keys.list': nothing,
  'keys.create': z.object({ name }),
  'keys.revoke': one,
  'servers.list': nothing,
  /** `address` holds the key, as the server prints it. */
  'servers.add': z.object({ address: text, name: name.optional() }),
  'servers.remove': one,
  /** Passes a request on, and answers with the server's answer. */
  'servers.relay': one.extend({ request: z.object({ method: text, input: z.unknown().optional() }) }),
  /** Copies one of a server's audits into this workspace. */
  'servers.download': one.extend({ audit: z.uuid() }),
} as const;

export interface TeamOutputs {
  'team.status': MachineStatus;
  'team.settings': ServerSettings;
  'schedules.list': SchedulesView;
  'schedules.proposeSpread': { moves: Move[]; pileUpsLeft: number };
  'alerts.read': AlertsView;
  'keys.list': UserKey[];
  /** The only time that the key is shown. */
  'keys.create': { id: string; key: string };
  'servers.list': RegisteredServer[];
  'servers.add': { id: string };
  'servers.relay': unknown;
  'servers.download': { id: string };
}

export type TeamEvent =
  | { type: 'queue'; queue: QueueView }
  | ({ type: 'schedules' } & SchedulesView)
  | { type: 'servers'; servers: RegisteredServer[] };
