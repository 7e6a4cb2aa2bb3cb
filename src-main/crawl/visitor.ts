import { isBotWall } from '../fetch/bot-wall.ts';
import type { Request } from '../fetch/client.ts';
import { type FetchResult, isHtmlType, type Response, statusOf } from '../fetch/result.ts';
import { type Sniffed, sniff } from '../fetch/sniff.ts';
import type { ReadJob } from '../page/jobs.ts';
import { LIMITS } from '../page/limits.ts';
import type { Parsed } from '../page/pool.ts';
import { PAGE_HEADERS } from '../page/read-page.ts';
import { type Job, Need } from './frontier.ts';
import type { HealthChecker } from './health-checker.ts';
import { keepPage, type Line } from './line.ts';
import type { Slot } from './request-scheduler.ts';

/** A request of a rendered page that failed, or outlasted the render timeout. */
export interface RequestFailure {
  /** The URL pattern that it shares with the same request of other pages. */
  endpoint: string;
  /** 0 for no response. */
  status: number;
  /** A clause such as "its request for URL answered 503". */
  description: string;
}

/** One try at a URL, not yet stored. */
export interface Attempt {
  job: Job;
  result: FetchResult;
  parsed: Parsed | null;
  /** Why the answer, if any, cannot be taken at face value. Stored and exported. */
  error: string | null;
  detail: string | null;
  /** It answered, but perhaps not as it would with a login, or with all its scripts. */
  isInDoubt: boolean;
  /** Why a rendered page is incomplete or in doubt. Never empty. */
  requestFailures?: RequestFailure[];
  sniffed?: Sniffed;
}

export type Read = (job: ReadJob) => Promise<Parsed>;
export type Reading = Partial<Pick<Attempt, 'parsed' | 'error' | 'detail' | 'isInDoubt' | 'requestFailures'>>;

/** Reads an internal HTML page in place of the plain parser. */
export interface PageReader {
  readPage(job: ReadJob, response: Response, read: Read): Promise<Reading>;
  /** An answer that a page's own request has already fetched. */
  answerFor(url: string): FetchResult | undefined;
  /** How many pages may be fetched and not yet read. */
  readonly capacity: number;
  /** Pages for which `endpoint`, or else another endpoint of its top directory, has worked. */
  getEndpointControl(endpoint: string): { endpoint: string; pageUrls: string[] } | undefined;
  /** Renders the page without cached data. `workingUrl` is a GET request to `endpoint` that succeeded. */
  testEndpoint(
    endpoint: string,
    pageUrl: string,
    page: Response,
  ): Promise<{ failure: RequestFailure | null; workingUrl: string | null }>;
  /** The controls as `[endpoint, pageUrl]`, which are stored for a resumed crawl. */
  endpointControls: [endpoint: string, pageUrl: string][];
  close(): Promise<void>;
}

// A script is kept only to learn its uncompressed size.
const keepResource: Request['keep'] = (status, type) =>
  status !== 200 ? keepPage(status, type) : /^text\/css$|script$/.test(type) ? LIMITS.pageBytes : 0;
const keepRefusal: Request['keep'] = (status, type) => (status === 200 ? 0 : keepPage(status, type));
const keepAll: Request['keep'] = (status, type) => keepPage(status, type) || keepResource(status, type);

const NO_BODY = new Uint8Array();

/** Fetches one URL and has it read. */
export class Visitor {
  constructor(
    private readonly line: Line,
    private readonly read: Read,
    private readonly healthChecker: HealthChecker,
    private readonly browser: PageReader | null,
  ) {}

  fetch({ url, internal, need }: Job, slot: Slot | null): Promise<FetchResult> {
    const keep = need === Need.page ? (internal ? keepAll : keepPage) : internal ? keepResource : keepRefusal;
    return this.line.send(url, slot, { keep });
  }

  async fetchInTurn(job: Job): Promise<FetchResult> {
    return this.fetch(job, await this.line.scheduler.acquireSlot(job.need === Need.resource ? 'resource' : 'page'));
  }

  async examine(job: Job, result: FetchResult): Promise<Attempt> {
    const attempt: Attempt = { job, result, parsed: null, error: null, detail: null, isInDoubt: false };
    if (result.kind === 'failed') return { ...attempt, error: result.cause, detail: result.detail };
    if (isBotWall(result)) return { ...attempt, error: 'bot-wall' };
    attempt.isInDoubt = job.internal && job.need === Need.page && this.healthChecker.suggestsLostLogin(result);
    if (statusOf(result) !== 200) return attempt;
    if (result.tooLarge) return { ...attempt, error: 'too-large', detail: `over ${LIMITS.pageBytes / 1e6} MB` };
    if (!isHtmlType(result.type)) attempt.sniffed = await sniff(result);
    const reading = await this.readBody(job, result);
    const isInDoubt = attempt.isInDoubt || reading.isInDoubt === true;
    return { ...attempt, ...reading, isInDoubt, error: reading.parsed?.error ?? reading.error ?? null };
  }

  private async readBody({ url, internal, need }: Job, response: Response): Promise<Reading> {
    const { body, type } = response;
    const headers: ReadJob['headers'] = { 'content-type': response.headers['content-type'] };
    for (const name of PAGE_HEADERS) if (response.headers[name]) headers[name] = response.headers[name];
    if (body && isHtmlType(type) && need === Need.page) {
      const job: ReadJob = { type: 'html', url, headers, body };
      return internal && this.browser
        ? this.browser.readPage(job, response, this.read)
        : { parsed: await this.read(job) };
    }
    if (body && type === 'text/css' && internal)
      return { parsed: await this.read({ type: 'css', url, headers, body }) };
    const declaresSomething = headers['x-robots-tag'] || (need !== Need.resource && headers.link);
    return internal && declaresSomething
      ? { parsed: await this.read({ type: 'file', url, headers, body: NO_BODY }) }
      : {};
  }
}
