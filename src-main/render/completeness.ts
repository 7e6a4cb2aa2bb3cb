import type { Reading } from '../crawl/visitor.ts';
import type { Parsed } from '../page/pool.ts';
import type { EndpointRegistry } from './endpoints.ts';
import type { FailedRequest, RequestOutcomes } from './request-log.ts';

/** Below this word count, a page's content is taken to be missing because of a failed request. */
const MIN_WORDS = { alone: 20, withOtherEvidence: 50 };

/**
 * Decides whether a rendered page can be read despite its failed or late requests, and updates `endpoints`. An
 * incomplete page keeps its links and loses its facts, so that no content check reads it.
 */
export function assessCompleteness(
  pageUrl: string,
  parsed: Parsed,
  { failures, lateRequests, workingEndpoints }: RequestOutcomes,
  endpoints: EndpointRegistry,
): Reading {
  const wordCount = parsed.page?.words ?? Number.POSITIVE_INFINITY;
  const isEssential = ({ endpoint, type, isInternal, isTimeout }: FailedRequest) => {
    const hasWorked = endpoints.hasWorked(endpoint);
    if (isTimeout && isInternal && hasWorked) return true;
    const hasOtherEvidence = hasWorked || (isInternal && !parsed.page?.h1);
    return type !== 'style' && wordCount < (hasOtherEvidence ? MIN_WORDS.withOtherEvidence : MIN_WORDS.alone);
  };
  const essential = [...lateRequests, ...failures.filter(isEssential)];
  const [cause] = essential;
  if (cause) {
    return {
      parsed: { ...parsed, page: null },
      error: cause.isTimeout ? 'render-timeout' : 'request-failed',
      detail: cause.description.replace(/^i/, 'I'),
      requestFailures: essential,
    };
  }
  for (const endpoint of workingEndpoints.keys()) endpoints.recordSuccess(endpoint, pageUrl);
  for (const { endpoint, isTimeout } of failures) if (isTimeout) endpoints.recordLongPoll(endpoint);
  const doubtful = failures.filter(({ endpoint, isInternal }) => isInternal && !endpoints.isOptional(endpoint));
  for (const endpoint of new Set(doubtful.map((failure) => failure.endpoint)))
    endpoints.recordFailure(endpoint, pageUrl);
  return doubtful.length > 0 ? { parsed, isInDoubt: true, requestFailures: doubtful } : { parsed };
}
