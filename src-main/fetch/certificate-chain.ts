import { checkServerIdentity, type DetailedPeerCertificate } from 'node:tls';

/** For a missing intermediate, OpenSSL (Node) reports the first code and BoringSSL (Electron) the second. */
const UNKNOWN_ISSUER_CODES = new Set(['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY']);

/**
 * Whether the only visible fault of `leaf` is a missing intermediate that a browser would download from its CA Issuers
 * URL. The host name and dates are checked here because verification reports only one error.
 */
export function isIncompleteChain(errorCode: string, hostname: string, leaf: DetailedPeerCertificate): boolean {
  return (
    UNKNOWN_ISSUER_CODES.has(errorCode) &&
    leaf.issuerCertificate === undefined &&
    leaf.infoAccess?.['CA Issuers - URI'] !== undefined &&
    checkServerIdentity(hostname, leaf) === undefined &&
    Date.parse(leaf.valid_from) <= Date.now() &&
    Date.now() <= Date.parse(leaf.valid_to)
  );
}
