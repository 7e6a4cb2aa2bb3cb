import type { Ending } from './audit.ts';
import type { Severity } from './checks.ts';
import type { Rules } from './rules.ts';
import type { Access, AuditScope, PacingChange, Settings, SettingsInput } from './settings.ts';

export type AuditState = Ending | { kind: 'running' } | { kind: 'failed'; message: string };

export interface AuditSummary {
  pages: number;
  health: number | null;
  tasks: Record<Severity, number>;
  /** Whether the whole site was crawled. */
  complete: boolean;
  /** The revision of its project's rules that the audit was judged by. */
  revision: number;
}

export interface AuditRecord {
  id: string;
  siteUrl: string;
  startedAt: string;
  /** An audit of the built-in shop, whose server lasts for one run only. */
  sample: boolean;
  state: AuditState;
  /** Null while it runs, and until an interrupted audit is opened. */
  summary: AuditSummary | null;
  /** Absent only if neither the audit's plan nor its file could be read. */
  scope?: AuditScope;
  /** Changed while the audit was not running; applied when it resumes. */
  pendingPacing?: PacingChange;
}

/** The audits of one site, newest first. */
export interface Project {
  id: string;
  name: string;
  /** The host without `www.`, by which a new audit finds its project. */
  site: string;
  rules: Rules;
  /** Counts the changes to the rules. */
  revision: number;
  audits: AuditRecord[];
}

export const isJudged = ({ summary }: AuditRecord, { revision }: Project): boolean => summary?.revision === revision;

export const newestFirst = (a: AuditRecord, b: AuditRecord): number => b.startedAt.localeCompare(a.startedAt);

export const auditsBefore = ({ audits }: Project, id: string): AuditRecord[] =>
  audits.slice(audits.findIndex((audit) => audit.id === id) + 1);

export const canResume = ({ sample, state }: AuditRecord): boolean =>
  !sample && state.kind !== 'running' && state.kind !== 'finished' && state.kind !== 'blocked';

/** Waiting for the user to resume or stop it. */
export const isPaused = (audit: AuditRecord): boolean =>
  canResume(audit) && (audit.state.kind === 'paused' || audit.state.kind === 'safeguard');

/** The remedies that amount to auditing again with one setting changed. */
export const REMEDY_SETTINGS = {
  'ignore-robots': { obeyRobots: false },
  'trust-certificate': { trustCertificate: true },
  'use-chrome': { crawler: 'chrome' },
  'as-live': { asLive: true },
} as const satisfies Record<string, SettingsInput>;
export type SettingRemedy = keyof typeof REMEDY_SETTINGS;

export type Credentials = Pick<Access, 'basicAuth' | 'cookies' | 'cookieAttributes' | 'headers' | 'host'>;
export const NO_CREDENTIALS: Credentials = {
  basicAuth: null,
  cookies: '',
  cookieAttributes: [],
  headers: [],
  host: '',
};

/** What the user changed by accepting a remedy. */
export interface Fix {
  remedies?: SettingRemedy[];
  address?: string;
  credentials?: Credentials;
}

export interface AuditPlan {
  settings: Settings;
  access: Access;
}

export function applyFix({ settings, access }: AuditPlan, { remedies = [], address, credentials }: Fix): AuditPlan {
  const changes = remedies.map((remedy) => REMEDY_SETTINGS[remedy]);
  return {
    settings: Object.assign({ ...settings, address: address ?? settings.address }, ...changes),
    // Credentials were given for the address that was typed, and do not follow the audit to another.
    access: { ...access, ...(address && NO_CREDENTIALS), ...credentials },
  };
}
