import { z } from 'zod';
import type { RobotsVerdict } from '../audit.ts';
import type { CheckInfo } from '../checks.ts';
import type { Live, LiveUpdate } from '../live.ts';
import { type Project, REMEDY_SETTINGS, type SettingRemedy } from '../projects.ts';
import { Rules } from '../rules.ts';
import { Access, PacingChange, Settings } from '../settings.ts';
import type { Placement } from '../team/queue.ts';
import { base64, credentials, type Delivery, nothing, one, text, ticket } from './fields.ts';

/** Projects, and starting and steering their audits. */
export const workspaceInputs = {
  'app.state': nothing,
  'app.checks': nothing,
  'projects.rename': one.extend({ name: text.max(200) }),
  'projects.setRules': one.extend({ rules: Rules }),
  /** An audit is otherwise judged by changed rules only when it is next read. */
  'projects.rejudge': one,
  'projects.delete': one,
  'audits.start': z.object({
    settings: Settings,
    access: Access.prefault({}),
    ticket: ticket.optional(),
    /** An audit whose stored credentials and proxy fill in for empty ones, if it started on the same host. */
    accessFrom: z.uuid().optional(),
  }),
  'audits.settings': one,
  'audits.cancelStart': z.object({ ticket }),
  'audits.demo': nothing,
  'audits.repeat': one.extend({
    remedies: z.array(z.enum(Object.keys(REMEDY_SETTINGS) as SettingRemedy[])).optional(),
    address: text.optional(),
    credentials,
  }),
  'audits.live': one,
  /** For an audit that can be resumed, the change is stored until it is. */
  'audits.adjust': one.extend({ pacing: PacingChange }),
  'audits.pause': one,
  'audits.stop': one,
  'audits.resume': one.extend({ pacing: PacingChange.optional(), credentials }),
  'audits.saveCopy': one,
  /** An audit file, a piece at a time. The first piece has no id, and is answered with one. */
  'audits.import': z.object({ id: z.uuid().optional(), base64, last: z.boolean() }),
  'audits.delete': one,
  'robots.test': z.object({
    source: z.union([z.object({ text: z.string().max(2_000_000) }), z.object({ address: text })]),
    urls: z.array(text).max(1_000),
    agent: text,
  }),
  'lists.read': z.object({ base64, encoding: text.optional() }),
  'chrome.find': nothing,
  'chrome.download': nothing,
} as const;

export interface AppState {
  projects: Project[];
  /** Whether the user sits at the computer that crawls, and so may name a program on it. */
  local: boolean;
  defaults: Settings;
}

/** An audit's settings as a form may show them: with no secret. */
export interface ReusableSettings {
  settings: Settings;
  usedCredentials: boolean;
  hasStoredLogin: boolean;
  hasStoredProxy: boolean;
}

export interface WorkspaceOutputs {
  'app.state': AppState;
  /** The catalogue, with its default severities. */
  'app.checks': CheckInfo[];
  'audits.start': Placement;
  'audits.settings': ReusableSettings;
  'audits.demo': Placement;
  'audits.repeat': Placement;
  'audits.resume': Placement;
  'audits.import': { id: string };
  'audits.live': Live | null;
  'audits.saveCopy': Delivery;
  'robots.test': { text: string; verdicts: RobotsVerdict[] };
  'lists.read': string[];
  'chrome.find': { found: boolean };
}

export type WorkspaceEvent =
  | { type: 'projects'; projects: Project[] }
  /** Rules were changed or a task was verified, so results on screen are out of date. */
  | { type: 'revised' }
  | ({ type: 'progress'; id: string } & LiveUpdate)
  /** Worth a notification from the operating system; unless `urgent`, only when the user is looking elsewhere. */
  | { type: 'alert'; id: string; title: string; message: string; urgent: boolean };
