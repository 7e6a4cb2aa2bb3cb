import type { Headers } from '../page/read-page.ts';

/** Why there was no usable response. These names are stored, and exported in the `error` column. */
export const FAILURES = {
  dns: 'its host name is unknown',
  'dns-unavailable': 'its host name could not be looked up',
  refused: 'the connection was refused',
  reset: 'the connection was cut',
  timeout: 'it did not answer in time',
  unreachable: 'no connection could be made',
  tls: 'no secure connection could be made',
  certificate: 'its certificate is not valid',
  'incomplete-chain': 'its certificate chain is incomplete',
  malformed: 'its answer was not valid HTTP',
  undecodable: 'its answer could not be decompressed',
  proxy: 'the proxy did not pass the request on',
  'private-address': 'it is a private or local address',
} as const;
export type FailureCause = keyof typeof FAILURES;

export interface Failure {
  kind: 'failed';
  cause: FailureCause;
  detail: string;
}

export interface Response {
  kind: 'response';
  status: number;
  headers: Headers;
  /** The media type alone, in lower case; empty if none was given. */
  type: string;
  /** Decompressed. Null if it was not wanted, or was too large. */
  body: Buffer | null;
  /** The first chunks, as sent, of a body that was not wanted. */
  opening: Buffer[];
  tooLarge: boolean;
  /** Decompressed if the body was kept, else as sent; null if unknown. */
  bytes: number | null;
  /** Bytes of the body that came over the wire. */
  received: number;
  /** From sending the request, so without lookup and connection time. */
  ttfbMs: number;
}

export type FetchResult = Response | Failure;

export const isHtmlType = (type: string): boolean => type === 'text/html' || type === 'application/xhtml+xml';

export const statusOf = (result: FetchResult): number => (result.kind === 'response' ? result.status : 0);

const CAUSES: [RegExp, FailureCause][] = [
  [/^ENOTFOUND$/, 'dns'],
  [/^EAI_/, 'dns-unavailable'],
  [/^ECONNREFUSED$/, 'refused'],
  [/TIMEOUT|TIMEDOUT/, 'timeout'],
  [/^INCOMPLETE_CHAIN$/, 'incomplete-chain'],
  [/CERT|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|^INVALID_CA$/, 'certificate'],
  [/^(ERR_SSL|ERR_TLS|EPROTO$)/, 'tls'],
  [/^(HPE_|HTTPParserError|UND_ERR_HEADERS_OVERFLOW)/, 'malformed'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH|UND_ERR_INFO|ERR_HTTP2)/, 'reset'],
  [/^PRIVATE_ADDRESS$/, 'private-address'],
  [/^PROXY$/, 'proxy'],
];

export function failureFrom(error: NodeJS.ErrnoException): Failure {
  const code = error.code ?? error.name;
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1];
  // Node's advice to use --use-system-ca does not apply: the system's roots are trusted already.
  const [detail] = error.message.split(/\n|; if the root CA is installed locally/);
  return { kind: 'failed', cause: cause ?? 'unreachable', detail: detail || code };
}

/** RFC 9110, 10.2.3. Digits come first, because `Date.parse('120')` is a valid date. */
export function retryAfterMs(response: Response, nowMs: number): number | null {
  const value = response.headers['retry-after']?.[0]?.trim() ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  if (!/^[a-z]{3}.*\d\d:\d\d:\d\d/i.test(value)) return null;
  // The asctime form names no zone, and the server's clock may differ from ours.
  const at = Date.parse(/GMT|UTC|[+-]\d{4}$/.test(value) ? value : `${value} GMT`);
  const serverNowMs = Date.parse(response.headers.date?.[0] ?? '') || nowMs;
  return Number.isNaN(at) ? null : Math.max(0, at - serverNowMs);
}
