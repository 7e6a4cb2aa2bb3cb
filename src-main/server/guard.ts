import type { X509Certificate } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import ipaddr from 'ipaddr.js';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import type { Key, Keys } from '../app/team/keys.ts';
import { zoneOf } from '../fetch/addresses.ts';

export const MAX_WRONG_KEYS = 10;
export const LOCKOUT_SECONDS = 60;

export interface Names {
  listeningOn: string;
  /** Where a proxy in front of the server is reached. */
  publicUrl?: URL;
  certificate?: X509Certificate;
}

/** The request's address, or null if it names another host (DNS rebinding) or comes from another site's page. */
export function trustedUrl(
  { url, headers }: IncomingMessage,
  { listeningOn, publicUrl, certificate }: Names,
): URL | null {
  const address = URL.parse(`${certificate ? 'https' : 'http'}://${headers.host ?? ''}${url}`);
  if (!address || !headers.host) return null;
  const name = address.hostname.replace(/^\[|\]$/g, '');
  const ours =
    isIP(name) !== 0 ||
    ['localhost', listeningOn, hostname(), publicUrl?.hostname].some((own) => own?.toLowerCase() === name) ||
    certificate?.checkHost(name) !== undefined;
  const { origin } = headers;
  const sameOrigin = origin === undefined || origin === publicUrl?.origin || URL.parse(origin)?.host === address.host;
  // An image carries no Origin, and another site's page could lock its visitor out with a few of them.
  const isForeign = address.pathname === '/api' && /-site$/.test(String(headers['sec-fetch-site']));
  return ours && sameOrigin && !isForeign ? address : null;
}

/** Whom wrong keys are counted against. A proxy appends its client to the header; what comes before is hearsay. */
function clientOf({ socket, headers }: IncomingMessage, isProxied: boolean): string {
  const peer = socket.remoteAddress ?? '::';
  const forwarded = String(headers['x-forwarded-for']).split(',').at(-1)?.trim() ?? '';
  const address = isProxied && zoneOf(peer) !== 'public' && isIP(forwarded) ? forwarded : peer;
  const client = ipaddr.process(address.replace(/%.*/, ''));
  // One IPv6 subscriber holds a whole /64.
  return client.toByteArray().slice(0, 8).join('.');
}

/** Returns a function that gives a request's key, or the status to refuse it with. */
export function createGate(keys: Keys, isProxied: boolean) {
  const wrongKeys = new RateLimiterMemory({ points: MAX_WRONG_KEYS, duration: LOCKOUT_SECONDS });
  return async (request: IncomingMessage, url: URL): Promise<Key | 401 | 429> => {
    const client = clientOf(request, isProxied);
    // The right key is refused too, or guessing could go on unhindered.
    if ((await wrongKeys.get(client))?.remainingPoints === 0) return 429;
    const given = /^Bearer (.+)$/.exec(request.headers.authorization ?? '')?.[1] ?? url.searchParams.get('key');
    if (!given) return 401;
    const key = keys.find(given);
    if (!key) await wrongKeys.penalty(client);
    return key ?? 401;
  };
}
