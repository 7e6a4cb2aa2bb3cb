import {
  bindCredentials,
  containsSecrets,
  getStartAddress,
  getTypedHost,
  isBoundElsewhere,
} from '../../src-shared/credentials.ts';
import type { AuditPlan } from '../../src-shared/projects.ts';
import type { Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { type Address, parseAddress } from '../crawl/address.ts';

export function parseStartAddress(settings: Settings): Address {
  const address = getStartAddress(settings);
  if (!address && settings.source === 'list') throw new UserError('The list has no URLs.');
  return parseAddress(address);
}

const getPlanHost = ({ settings }: AuditPlan) => getTypedHost(getStartAddress(settings));

/**
 * Binds the plan's credentials, including a login in its start address, to that address's host. Throws if they were
 * entered for another host.
 */
export function bindPlan(plan: AuditPlan): AuditPlan {
  const { settings, access } = plan;
  const { login } = parseStartAddress(settings);
  const host = getPlanHost(plan);
  if (isBoundElsewhere(access, host)) {
    throw new UserError(`The credentials were entered for ${access.host}, so they are not sent to ${host}.`, {
      kind: 'give-credentials',
    });
  }
  return { settings, access: bindCredentials({ ...access, host: '', basicAuth: access.basicAuth ?? login }, host) };
}

/** Fills the empty credentials and proxy of `plan` from `stored`, if both start on the same host. */
export function inheritAccess(plan: AuditPlan, stored: AuditPlan, storedStartUrl: string): AuditPlan {
  if (getPlanHost(plan) !== getPlanHost(stored)) return plan;
  const [{ settings, access }, inherited] = [bindPlan(plan), bindPlan(stored).access];
  const isDowngrade =
    storedStartUrl.startsWith('https:') && parseStartAddress(settings).candidates[0].startsWith('http:');
  if (isDowngrade && containsSecrets(inherited)) {
    throw new UserError('The stored login was used over HTTPS, so it is not sent over HTTP. Use an https:// address.');
  }
  const { cookies, cookieAttributes } = access.cookies ? access : inherited;
  const headerNames = new Set(access.headers.map(({ name }) => name.toLowerCase()));
  const headers = [...inherited.headers.filter(({ name }) => !headerNames.has(name.toLowerCase())), ...access.headers];
  const basicAuth = access.basicAuth ?? inherited.basicAuth;
  return {
    settings,
    access: { ...access, basicAuth, cookies, cookieAttributes, headers, proxy: access.proxy || inherited.proxy },
  };
}

/** Throws if `plan` lacks the login that `earlier` was crawled with, since it would audit the login page instead. */
export function assertLoginPresent(plan: AuditPlan, earlier: AuditPlan): void {
  if (getPlanHost(plan) !== getPlanHost(earlier) || containsSecrets(bindPlan(plan).access)) return;
  throw new UserError('That audit used credentials, which are not stored here.', { kind: 'give-credentials' });
}
