import { setTimeout as sleep } from 'node:timers/promises';
import { type FetchResult, retryAfterMs, statusOf } from '../fetch/result.ts';
import { originOf } from '../page/references.ts';
import type { Ledger } from './ledger.ts';
import type { Line } from './line.ts';
import { Queue } from './queue.ts';
import type { Attempt, Visitor } from './visitor.ts';

interface Host {
  queue: Queue<number>;
  workers: number;
  holdUntil: number;
  timeoutsInARow: number;
  isGivenUp: boolean;
}

const MAX_OPEN = 8;
const MAX_OPEN_PER_HOST = 2;
const MAX_HOLD_MS = 30_000;
const MAX_TIMEOUTS = 4;
const THROTTLED_MS = 1_000;

/** Checks URLs on other hosts, a few at a time and gently on each host. */
export class Externals {
  /** Waiting or under way. */
  active = 0;
  /** No answer came, which may be this computer's fault. */
  private unanswered: Attempt[] = [];
  private readonly retried = new Set<number>();
  private readonly hosts = new Map<string, Host>();
  private readonly ready = new Queue<Host>();
  private workers = 0;

  constructor(
    private readonly line: Line,
    private readonly ledger: Ledger,
    private readonly visitor: Visitor,
    private readonly spawn: (work: Promise<void>) => void,
  ) {}

  get waiting(): number {
    return this.unanswered.length;
  }

  dispatch(): void {
    const { frontier } = this.ledger;
    for (let job = frontier.take('external'); job; job = frontier.take('external')) {
      const origin = originOf(job.url);
      const host = this.hosts.get(origin) ?? {
        queue: new Queue(),
        workers: 0,
        holdUntil: 0,
        timeoutsInARow: 0,
        isGivenUp: false,
      };
      this.hosts.set(origin, host);
      host.queue.push(job.id);
      this.active++;
      if (host.workers >= MAX_OPEN_PER_HOST) continue;
      host.workers++;
      this.ready.push(host);
    }
    while (this.workers < MAX_OPEN && this.ready.length > 0) {
      this.workers++;
      this.spawn(this.work(this.ready.shift() as Host));
    }
  }

  /** Call when the site itself has just answered. `wasOffline`: it did not at some time since the last call. */
  settle(wasOffline: boolean): void {
    if (wasOffline) {
      this.retried.clear();
      for (const host of this.hosts.values()) Object.assign(host, { timeoutsInARow: 0, isGivenUp: false });
    }
    for (const attempt of this.unanswered.splice(0)) {
      const { id, url } = attempt.job;
      if (this.retried.has(id) || this.hosts.get(originOf(url))?.isGivenUp) this.ledger.record(attempt);
      else {
        this.retried.add(id);
        this.ledger.frontier.enqueue(id);
      }
    }
  }

  /** Checks one URL, then lets the next host have its turn. */
  private async work(host: Host): Promise<void> {
    const id = host.queue.shift();
    if (id !== undefined) {
      if (host.isGivenUp) this.ledger.frontier.skip(id, 'host-busy');
      else await this.check(host, id);
      this.active--;
    }
    this.workers--;
    if (host.queue.length > 0) this.ready.push(host);
    else host.workers--;
  }

  private async check(host: Host, id: number): Promise<void> {
    const job = this.ledger.frontier.job(id);
    const fetch = async () => {
      while (host.holdUntil > performance.now()) {
        await sleep(host.holdUntil - performance.now(), undefined, { signal: this.line.signal });
      }
      return this.heed(host, await this.visitor.fetch(job, null));
    };
    let result = await fetch();
    if (statusOf(result) >= 400 && !host.isGivenUp) result = await fetch();
    const attempt = await this.visitor.examine(job, result);
    if (result.kind === 'failed' && result.cause !== 'private-address') this.unanswered.push(attempt);
    else this.ledger.record(attempt);
  }

  private heed(host: Host, result: FetchResult): FetchResult {
    host.timeoutsInARow = result.kind === 'failed' && result.cause === 'timeout' ? host.timeoutsInARow + 1 : 0;
    let waitMs = 0;
    if (result.kind === 'response' && (result.status === 429 || result.status === 503)) {
      waitMs = retryAfterMs(result, Date.now()) ?? (result.status === 429 ? THROTTLED_MS : 0);
    }
    if (waitMs > MAX_HOLD_MS || host.timeoutsInARow >= MAX_TIMEOUTS) host.isGivenUp = true;
    else host.holdUntil = Math.max(host.holdUntil, performance.now() + waitMs);
    return result;
  }
}
