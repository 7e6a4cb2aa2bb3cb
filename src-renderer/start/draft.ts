import { create } from 'zustand';
import type { ReusableSettings } from '../../src-shared/api/workspace.ts';
import { bindCredentials, getStartAddress, getTypedHost } from '../../src-shared/credentials.ts';
import { type AuditPlan, NO_CREDENTIALS } from '../../src-shared/projects.ts';
import type { Access, Settings } from '../../src-shared/settings.ts';
import { call } from '../api/client.ts';
import { go, hrefs } from '../state/route.ts';
import { useWorkspace } from '../state/workspace.ts';
import { discardInvalidNumbers } from '../ui/NumberField.tsx';

const NO_ACCESS: Access = { ...NO_CREDENTIALS, proxy: '', chromePath: '', chromeEndpoints: [] };
export const DRAFT_SCOPE = 'new-audit';

/** The audit whose settings the draft began with. Its secrets stay in the engine. */
interface SourceAudit extends Omit<ReusableSettings, 'settings'> {
  id: string;
  host: string;
}

interface Draft {
  /** Null while everything is at its default. */
  settings: Settings | null;
  access: Access;
  source: SourceAudit | null;
  settingsOpen: boolean;
}

/** The audit being prepared. It outlasts a visit to another screen, but holds secrets, so it is never stored. */
export const useDraft = create<Draft>(() => ({ settings: null, access: NO_ACCESS, source: null, settingsOpen: false }));

export function defaultSettings(): Settings {
  const { app } = useWorkspace.getState();
  if (!app) throw new Error('The default settings are not known before the engine has answered.');
  return app.defaults;
}

const planOf = ({ settings, access }: Draft): AuditPlan => ({ settings: settings ?? defaultSettings(), access });
export const currentPlan = (): AuditPlan => planOf(useDraft.getState());
export const usePlan = (): AuditPlan => planOf(useDraft());

export const getStartHost = (settings: Settings): string => getTypedHost(getStartAddress(settings));

/** The draft's source audit, while its access applies: the draft still starts on the same host. */
export function selectSourceAudit(draft: Draft): SourceAudit | null {
  return draft.source?.host === getStartHost(planOf(draft).settings) ? draft.source : null;
}

export function changeSettings(change: Partial<Settings>): void {
  // A migration test's expected targets belong to its list by index.
  const expected = change.list && { expected: [] };
  useDraft.setState({ settings: { ...currentPlan().settings, ...expected, ...change } });
}

export function changeAccess(change: Partial<Access>): void {
  useDraft.setState(({ access }) => ({ access: { ...access, ...change } }));
}

/** Binds credentials that were entered before any address to the draft's present host. */
export function bindDraftCredentials(): void {
  const { settings, access } = currentPlan();
  useDraft.setState({ access: bindCredentials(access, getStartHost(settings)) });
}

/** One client's credentials and exclusions must not reach the next site. Where Chrome is stays true. */
export function resetDraft(settings: Partial<Settings> = {}, settingsOpen = false): void {
  const { chromePath, chromeEndpoints } = currentPlan().access;
  const access = { ...NO_ACCESS, chromePath, chromeEndpoints };
  useDraft.setState({ settings: { ...defaultSettings(), ...settings }, access, source: null, settingsOpen });
  discardInvalidNumbers(DRAFT_SCOPE);
}

/** Opens the start screen with the settings of audit `id`, and a reference to its stored login. */
export async function reuseSettings(id: string): Promise<void> {
  const { settings, ...access } = await call('audits.settings', { id });
  resetDraft(settings, true);
  const hasAccess = access.usedCredentials || access.hasStoredProxy;
  if (hasAccess) useDraft.setState({ source: { id, host: getStartHost(settings), ...access } });
  go(hrefs.start);
}
