import type { SkipReason } from '../../src-shared/audit.ts';
import { redirectTarget } from '../fetch/client.ts';
import { FAILURES, type FailureCause, type FetchResult } from '../fetch/result.ts';
import { pathAndQueryOf } from '../page/references.ts';
import { allows, MAX_ROBOTS_BYTES, OWN_AGENT, parseRobots, type RobotsTxt, type Rule, rulesFor } from './robots.ts';

/** What became of the request for one origin's robots.txt. Stored in the audit file. */
export interface RobotsFile {
  origin: string;
  /**
   * `missing` allows everything, `unreachable` nothing (RFC 9309, 2.3.1). `no-server`: the host itself is dead.
   * `elsewhere`: it redirects to a host that may not be asked, so its rules are unknown.
   */
  state: 'read' | 'missing' | 'unreachable' | 'no-server' | 'elsewhere';
  /** How it ended, as a phrase. */
  detail: string;
  cause: FailureCause | null;
  /** Up to one byte past what is parsed, which shows that there was more. */
  body: Uint8Array;
}

/** Fetches a URL, keeping up to `maxBytes` of a 2xx body. Null if the URL may not be requested. */
export type Get = (url: string, maxBytes: number) => Promise<FetchResult | null>;

const DEAD_HOST = new Set<FailureCause>([
  'dns',
  'dns-unavailable',
  'refused',
  'unreachable',
  'tls',
  'certificate',
  'incomplete-chain',
  'proxy',
  'private-address',
]);

export const describeResult = (result: FetchResult): string =>
  result.kind === 'response' ? `it answered ${result.status}` : FAILURES[result.cause];

/** Follows up to `maxHops` redirects. The result is a redirect still if there were more, and null if one was barred. */
export async function follow(get: Get, start: string, maxBytes: number, maxHops: number) {
  let url = start;
  for (let hops = 0; ; hops++) {
    const result = await get(url, maxBytes);
    const next = result?.kind === 'response' && hops < maxHops && redirectTarget(url, result);
    if (!next) return { url, result };
    url = next;
  }
}

export async function fetchRobots(get: Get, origin: string, address = `${origin}/robots.txt`): Promise<RobotsFile> {
  // Far more than is parsed is accepted, since Google ignores the excess and does not reject the file.
  const { url, result } = await follow(get, address, MAX_ROBOTS_BYTES * 50, 5);
  const file = { origin, cause: null, body: new Uint8Array() };
  if (!result) return { ...file, state: 'elsewhere', detail: `it redirects to ${url}, which is external` };
  const detail = describeResult(result);
  if (result.kind === 'failed') {
    const state = DEAD_HOST.has(result.cause) && url.startsWith(`${origin}/`) ? 'no-server' : 'unreachable';
    return {
      ...file,
      state,
      cause: result.cause,
      detail: result.cause === 'certificate' ? `${detail} (${result.detail})` : detail,
    };
  }
  if (result.status >= 500 || result.status === 429) return { ...file, state: 'unreachable', detail };
  if (result.status >= 300) return { ...file, state: 'missing', detail };
  if (result.tooLarge) return { ...file, state: 'unreachable', detail: 'it is too large to read' };
  return { ...file, state: 'read', detail, body: result.body?.subarray(0, MAX_ROBOTS_BYTES + 1) ?? file.body };
}

/** One origin's robots.txt, as it binds Sitewalk and Google. */
export class RobotsPolicy {
  readonly parsed: RobotsTxt;
  readonly google: Rule[];
  readonly own: Rule[];

  constructor(readonly file: RobotsFile) {
    this.parsed = parseRobots(file.body);
    this.google = rulesFor(this.parsed, 'googlebot');
    this.own = rulesFor(this.parsed, OWN_AGENT, 'googlebot');
  }

  /** Why Sitewalk may not request this URL, if it may not. */
  objection(url: string): SkipReason | null {
    if (this.file.state === 'unreachable' || this.file.state === 'elsewhere') return 'robots-unreachable';
    const path = pathAndQueryOf(url);
    if (allows(this.own, path)) return null;
    return allows(this.google, path) ? 'robots-sitewalk' : 'robots';
  }
}
