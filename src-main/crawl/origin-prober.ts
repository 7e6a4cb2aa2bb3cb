import { randomUUID } from 'node:crypto';
import { isBotWall } from '../fetch/bot-wall.ts';
import { type FetchResult, statusOf } from '../fetch/result.ts';
import { originOf } from '../page/references.ts';
import { describeResult } from './robots-file.ts';
import { isFailureStatus } from './safeguard.ts';

export interface ProbeClient {
  fetchPage(url: string, options?: { ttfbLimitMs?: number; method?: 'OPTIONS' }): Promise<FetchResult>;
  /** Whether `url` is internal, and neither robots.txt nor an exclude pattern bars it. */
  isAllowed(url: string): boolean;
}

type OriginOutage = { kind: 'down'; symptom: string };
type Retry<Outage> = (check: () => Promise<OriginOutage | null>) => Promise<Outage | null>;

const GATEWAY_STATUSES = new Set([502, 503, 504]);

export const describeFailure = (result: FetchResult): string =>
  isBotWall(result) ? 'a firewall’s challenge answered instead' : describeResult(result);

export const createMissingUrl = (origin: string): string => `${origin}/sitewalk-probe-${randomUUID()}`;

const addUniqueQuery = (url: string) => `${url}${url.includes('?') ? '&' : '?'}sitewalk-probe=${randomUUID()}`;

const createOutage = (result: FetchResult): OriginOutage => ({
  kind: 'down',
  symptom: `a page that worked still loads, perhaps from a cache, but when a request had to reach the server, ${describeFailure(result)}`,
});

/**
 * Detects an outage of the origin server behind a cache. A URL that worked may be a cache hit, and no response header
 * reliably says so, so the probes are requests that no cache can answer.
 */
export class OriginProber<Outage> {
  /** Origins that have answered a missing URL without a failure. Others may fail on every unknown URL, as S3 does. */
  readonly baselineOrigins: Set<string>;

  constructor(
    private readonly client: ProbeClient,
    baselineOrigins: string[],
    private readonly retry: Retry<Outage>,
  ) {
    this.baselineOrigins = new Set(baselineOrigins);
  }

  /** Requests a URL of `origin` that cannot exist. Returns null if it is not allowed. */
  async fetchMissingUrl(origin: string): Promise<{ url: string; result: FetchResult; isFailure: boolean } | null> {
    const url = createMissingUrl(origin);
    if (!this.client.isAllowed(url)) return null;
    const result = await this.client.fetchPage(url);
    const isFailure = isBotWall(result) || isFailureStatus(statusOf(result)) || statusOf(result) >= 500;
    if (!isFailure) this.baselineOrigins.add(origin);
    return { url, result, isFailure };
  }

  /** Whether `failingUrl` works past a cache, which is then still serving an error that it stored in an outage. */
  async isCachedFailure(failingUrl: string): Promise<boolean> {
    const url = addUniqueQuery(failingUrl);
    return this.client.isAllowed(url) && statusOf(await this.client.fetchPage(url)) === 200;
  }

  /** `workingUrl` has just answered. `statuses` are those of the failures that an outage would explain. */
  async findOutage(workingUrl: string, statuses: Set<number>): Promise<Outage | null> {
    const origin = originOf(workingUrl);
    const checkMissingUrl = async () => {
      const probe = await this.fetchMissingUrl(origin);
      return probe?.isFailure ? createOutage(probe.result) : null;
    };
    const hasBaseline = this.baselineOrigins.has(origin);
    const outage = hasBaseline ? await this.retry(checkMissingUrl) : null;
    if (outage) return outage;
    const failsOnUnknownUrls = !hasBaseline && (await checkMissingUrl()) !== null;

    // A router can still answer 404 while its database is down, so the remaining probes use the working route.
    // They have no baseline, and count only if they fail with a status of the failures in question.
    const serverStatuses = new Set(
      statuses.values().filter((status) => status === 0 || status === 429 || status >= 500),
    );
    const probeRoute = (createUrl: () => string, expectedStatuses: Set<number>, method?: 'OPTIONS') =>
      this.retry(async () => {
        const url = createUrl();
        if (expectedStatuses.size === 0 || !this.client.isAllowed(url)) return null;
        const result = await this.client.fetchPage(url, { method });
        return expectedStatuses.has(statusOf(result)) ? createOutage(result) : null;
      });
    // For a cache key that ignores the query. RFC 9110, 9.3.7: OPTIONS is safe, and its response is never cached.
    // A healthy server may answer it with 500, 501 or a closed connection, so 500 needs the missing URL's failure too.
    const optionsStatuses = serverStatuses.intersection(
      failsOnUnknownUrls ? new Set([500, ...GATEWAY_STATUSES]) : GATEWAY_STATUSES,
    );
    return (
      (failsOnUnknownUrls ? null : await probeRoute(() => addUniqueQuery(workingUrl), serverStatuses)) ??
      probeRoute(() => workingUrl, optionsStatuses, 'OPTIONS')
    );
  }
}
