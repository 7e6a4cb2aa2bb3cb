import { describeResult } from '../crawl/robots-file.ts';
import type { RequestFailure } from '../crawl/visitor.ts';
import { type FetchResult, statusOf } from '../fetch/result.ts';
import { withoutQuery } from '../page/references.ts';

/** A request for a script, a style sheet or data, on which the content of a rendered page may depend. */
export interface PageRequest {
  url: string;
  method: string;
  type: 'script' | 'style' | 'data';
  endpoint: string;
  isInternal: boolean;
  startedAt: number;
  /** Absent while it is pending. */
  result?: FetchResult;
}

export interface FailedRequest extends RequestFailure, Pick<PageRequest, 'type' | 'isInternal'> {
  isTimeout: boolean;
}

export interface RequestOutcomes {
  failures: FailedRequest[];
  /** Requests that answered after the render timeout, if the page's content changed with them. */
  lateRequests: FailedRequest[];
  /** Data endpoints of which every request succeeded, each with the URL of a GET request if there was one. */
  workingEndpoints: Map<string, string | null>;
}

/** A poll that has been pending for less than this is only the next in its series. */
const MIN_PENDING_POLL_MS = 1_000;

/** Many APIs answer an anonymous visitor so. They are failures only from an endpoint that has worked. */
const DENIAL_STATUSES = new Set([401, 403]);

export function isFailedResult(result: FetchResult): boolean {
  const status = statusOf(result);
  return status === 0 || status === 429 || status >= 500;
}

export const hasSucceeded = ({ result }: PageRequest): boolean => result !== undefined && !isFailedResult(result);

/** The requests that a page is waiting for at `now`. */
export function getPendingRequests(requests: PageRequest[], now: number): PageRequest[] {
  const answeredPaths = new Set(requests.filter(hasSucceeded).map(({ url }) => withoutQuery(url)));
  return requests.filter(
    ({ url, result, startedAt }) =>
      !result && (now - startedAt >= MIN_PENDING_POLL_MS || !answeredPaths.has(withoutQuery(url))),
  );
}

function describeRequest(request: PageRequest, result: FetchResult | undefined, timeoutSeconds: number): FailedRequest {
  const { url, method, type, endpoint, isInternal } = request;
  const isTimeout = !result || (result.kind === 'failed' && result.cause === 'timeout');
  const outcome = isTimeout
    ? `was still pending at the render timeout of ${timeoutSeconds} s`
    : `failed: ${describeResult(result)}`;
  const description = `its ${method === 'GET' ? '' : `${method} `}request for ${url} ${outcome}`;
  return { endpoint, type, isInternal, isTimeout, description, status: result ? statusOf(result) : 0 };
}

export function summariseRequests(
  requests: PageRequest[],
  lateRequests: PageRequest[],
  now: number,
  timeoutSeconds: number,
  hasWorked: (endpoint: string) => boolean,
): RequestOutcomes {
  const failed = [
    ...requests.filter(
      ({ result, endpoint }) =>
        result && (isFailedResult(result) || (DENIAL_STATUSES.has(statusOf(result)) && hasWorked(endpoint))),
    ),
    ...getPendingRequests(requests, now),
  ];
  const failingEndpoints = new Set([...failed, ...lateRequests].map(({ endpoint }) => endpoint));
  const workingEndpoints = new Map<string, string | null>();
  for (const { url, method, type, endpoint, result } of requests) {
    if (type !== 'data' || !result || statusOf(result) >= 400 || failingEndpoints.has(endpoint)) continue;
    workingEndpoints.set(endpoint, method === 'GET' ? url : (workingEndpoints.get(endpoint) ?? null));
  }
  return {
    failures: failed.map((request) => describeRequest(request, request.result, timeoutSeconds)),
    lateRequests: lateRequests.map((request) => describeRequest(request, undefined, timeoutSeconds)),
    workingEndpoints,
  };
}
