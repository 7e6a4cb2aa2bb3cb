import { type Credentials, NO_CREDENTIALS } from './projects.ts';
import type { Settings } from './settings.ts';

// Both Node and browsers have it, but this directory is compiled without the types of either.
declare const URL: { parse(url: string): { host: string } | null };

export const AUTOMATED_BROWSER_NOTICE =
  'Sites can tell that this browser is automated, and Google’s sign-in refuses it.';

export const containsSecrets = ({ basicAuth, cookies, headers }: Credentials): boolean =>
  basicAuth !== null || cookies !== '' || headers.length > 0;

/** The address whose host receives the audit's credentials: for a list, its first entry. */
export const getStartAddress = ({ source, address, list }: Pick<Settings, 'source' | 'address' | 'list'>): string =>
  (source === 'list' ? list.find(Boolean) : address) ?? '';

/** The host and port of a typed address, which may lack a scheme. Empty if `address` has no valid host. */
export function getTypedHost(address: string): string {
  const text = address.trim();
  return URL.parse(/^[a-z]+:\/\//i.test(text) ? text : `https://${text}`)?.host ?? '';
}

/** Binds `credentials` to `host` unless they are bound already. */
export const bindCredentials = <Value extends Credentials>(credentials: Value, host: string): Value =>
  credentials.host || !containsSecrets(credentials) ? credentials : { ...credentials, host };

export const isBoundElsewhere = (credentials: Credentials, host: string): boolean =>
  containsSecrets(credentials) && credentials.host !== '' && credentials.host !== host;

/** `credentials` without the secrets that must not be sent to `host`. */
export const selectCredentials = <Value extends Credentials>(credentials: Value, host: string): Value =>
  isBoundElsewhere(credentials, host) ? { ...credentials, ...NO_CREDENTIALS } : credentials;
