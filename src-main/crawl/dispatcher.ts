import { type FetchResult, statusOf } from '../fetch/result.ts';
import { originOf } from '../page/references.ts';
import { type Job, Need } from './frontier.ts';
import type { Ledger } from './ledger.ts';
import type { Line } from './line.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import { isFailureStatus } from './safeguard.ts';
import type { Attempt, PageReader, Visitor } from './visitor.ts';

/** Fetched pages that may wait for a parser. */
const BACKLOG = 48;
/** Bodies in flight or waiting for a parser. Each is also copied to a worker and decoded there. */
const MAX_BACKLOG_BYTES = 50_000_000;

/** Starts visits to internal URLs, as long as the scheduler and the later stages have room. */
export class Dispatcher {
  /** Being fetched or read. */
  visits = 0;
  isHeldByComputer = false;
  /** Answers that came before their URL's turn. */
  readonly answers = new Map<string, FetchResult>();
  private readonly awaitingRobots = new Map<string, number[]>();
  private prefersResource = false;
  private unparsedBytes = 0;
  private pagesInFlight = 0;
  /** A decaying maximum of recent page sizes, reserved for each page in flight. */
  private expectedPageBytes = 0;

  constructor(
    private readonly line: Line,
    private readonly ledger: Ledger,
    private readonly robots: RobotsKeeper,
    private readonly visitor: Visitor,
    private readonly browser: PageReader | null,
    private readonly outlet: { admit(attempt: Attempt): void; spawn(work: Promise<void>): void },
  ) {}

  dispatch(): void {
    const capacity = this.browser?.capacity ?? this.line.scheduler.pacing.threads + BACKLOG;
    for (;;) {
      const backlogBytes = this.unparsedBytes + this.pagesInFlight * this.expectedPageBytes;
      this.isHeldByComputer = this.visits >= capacity || backlogBytes >= MAX_BACKLOG_BYTES || this.ledger.writer.isFull;
      if (this.isHeldByComputer) return;
      // Pages and resources take turns, so that neither starves.
      const { prefersResource } = this;
      if (!this.startOne(!prefersResource) && !this.startOne(prefersResource)) return;
    }
  }

  private startOne(isDocument: boolean): boolean {
    const { frontier } = this.ledger;
    const { scheduler } = this.line;
    const lane = isDocument ? 'document' : 'resource';
    const kind = isDocument ? 'page' : 'resource';
    const job = frontier.has(lane) && scheduler.hasCapacity(kind) && frontier.take(lane);
    if (!job) return false;
    this.prefersResource = isDocument;
    if (!this.robots.known(job.url)) this.awaitRobots(job);
    else {
      const answer = this.answers.get(job.url) ?? (isDocument ? undefined : this.browser?.answerFor(job.url));
      this.answers.delete(job.url);
      this.visits++;
      this.outlet.spawn(this.visit(job, answer ?? this.visitor.fetch(job, scheduler.takeSlot(kind))));
    }
    return true;
  }

  private async visit(job: Job, answer: FetchResult | Promise<FetchResult>): Promise<void> {
    const isPage = job.need === Need.page;
    this.pagesInFlight += Number(isPage);
    let result = await answer;
    const status = statusOf(result);
    // A plain "not found" is no sign of strain, so its one retry need not wait for calm.
    if (status >= 400 && status < 500 && !isFailureStatus(status)) result = await this.visitor.fetchInTurn(job);
    const bodyBytes = (result.kind === 'response' && result.body?.length) || 0;
    if (isPage) this.expectedPageBytes = Math.max(bodyBytes, Math.floor(this.expectedPageBytes * 0.9));
    this.pagesInFlight -= Number(isPage);
    this.unparsedBytes += bodyBytes;
    this.outlet.admit(await this.visitor.examine(job, result));
    this.unparsedBytes -= bodyBytes;
    this.visits--;
  }

  private awaitRobots({ id, url }: Job): void {
    const origin = originOf(url);
    const ids = this.awaitingRobots.get(origin) ?? [];
    this.awaitingRobots.set(origin, ids);
    if (ids.push(id) > 1) return;
    const requeue = () => {
      this.awaitingRobots.delete(origin);
      for (const waiting of ids) this.ledger.frontier.enqueue(waiting);
    };
    this.outlet.spawn(this.robots.load(url).then(requeue));
  }
}
