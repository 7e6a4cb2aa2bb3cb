import { X509Certificate } from 'node:crypto';
import tls from 'node:tls';

/** Keyed by PEM text, because parsing a whole store takes tens of milliseconds. */
const expiryTimes = new Map<string, number>();

function parseExpiryTime(pem: string): number {
  try {
    return new X509Certificate(pem).validToDate.getTime();
  } catch {
    // An entry that cannot be parsed is dropped like an expired one.
    return 0;
  }
}

function readSystemRoots(): string[] {
  try {
    return tls.getCACertificates('system');
  } catch {
    // One damaged entry makes Node throw for the whole Windows store. Public sites verify without it.
    return [];
  }
}

/**
 * Returns Node's roots and the operating system's, which hold a company's own CA. Expired certificates are left out:
 * the Windows store keeps them, and OpenSSL prefers a stored certificate to the valid one that a server sends.
 */
export function getTrustedRoots(): string[] {
  const pems = [...tls.getCACertificates('default'), ...readSystemRoots()];
  // The two stores wrap the same certificate at different columns.
  const uniquePems = new Map(pems.map((pem) => [pem.replace(/\s/g, ''), pem]));
  return [...uniquePems.values()].filter((pem) => expiryTimes.getOrInsertComputed(pem, parseExpiryTime) > Date.now());
}
