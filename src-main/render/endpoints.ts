import { LRUCache } from 'lru-cache';
import { getTopDirectory, originOf, pathAndQueryOf, withoutQuery } from '../page/references.ts';

const MAX_ENDPOINTS = 200;
const MAX_CONTROL_PAGES = 3;

const getSegments = (url: string) => withoutQuery(pathAndQueryOf(url)).split('/').filter(Boolean);

/** The URL pattern that a request of `pageUrl` shares with the same request of other pages: ids and slugs become `*`. */
export function getEndpoint(url: string, pageUrl: string): string {
  const segments = getSegments(url);
  const pageSlug = getSegments(pageUrl).at(-1);
  const isVariable = (segment: string, index: number) =>
    index > 0 &&
    (/\d/.test(segment.replace(/^v\d+$/, '')) ||
      segment.split('.', 1)[0] === pageSlug ||
      (index >= 2 && index === segments.length - 1));
  return `${originOf(url)}/${segments.map((segment, index) => (isVariable(segment, index) ? '*' : segment)).join('/')}`;
}

/** What the rendered pages of one audit have shown about the endpoints that they request. */
export class EndpointRegistry {
  /** The latest pages for which every request to the endpoint succeeded. */
  private readonly workingPages = new LRUCache<string, string[]>({ max: MAX_ENDPOINTS });
  /** Endpoints that complete pages do without: long polls, and requests that always fail. */
  private readonly optionalEndpoints = new LRUCache<string, true>({ max: MAX_ENDPOINTS });
  private readonly failedRenderings = new LRUCache<string, true>({ max: 10 * MAX_ENDPOINTS });

  get controls(): [endpoint: string, pageUrl: string][] {
    return [...this.workingPages].map(([endpoint, pageUrls]) => [endpoint, pageUrls[0] as string]);
  }

  hasWorked(endpoint: string): boolean {
    return this.workingPages.has(endpoint);
  }

  isOptional(endpoint: string): boolean {
    return this.optionalEndpoints.has(endpoint) && !this.hasWorked(endpoint);
  }

  getControl(failingEndpoint: string): { endpoint: string; pageUrls: string[] } | undefined {
    const endpoint = this.hasWorked(failingEndpoint)
      ? failingEndpoint
      : this.workingPages.keys().find((known) => getTopDirectory(known) === getTopDirectory(failingEndpoint));
    return endpoint === undefined ? undefined : { endpoint, pageUrls: this.workingPages.get(endpoint) ?? [] };
  }

  recordSuccess(endpoint: string, pageUrl: string): void {
    const pageUrls = new Set([pageUrl, ...(this.workingPages.get(endpoint) ?? [])]);
    this.workingPages.set(endpoint, [...pageUrls].slice(0, MAX_CONTROL_PAGES));
  }

  /** The endpoint stayed open on a page that has its content without it. */
  recordLongPoll(endpoint: string): void {
    this.optionalEndpoints.set(endpoint, true);
  }

  /**
   * The endpoint failed on a page that has its content without it. Only the failure verifier renders a page twice,
   * after a health check, so a second failure for `pageUrl` is the endpoint's own.
   */
  recordFailure(endpoint: string, pageUrl: string): void {
    const key = `${endpoint} ${pageUrl}`;
    if (this.failedRenderings.has(key)) this.optionalEndpoints.set(endpoint, true);
    else this.failedRenderings.set(key, true);
  }
}
