import type { Problem } from '../../src-shared/user-error.ts';
import { statusOf } from '../fetch/result.ts';
import { type Clock, sleep } from '../lib/clock.ts';
import type { Health, Symptoms } from './health-checker.ts';
import type { RequestScheduler } from './request-scheduler.ts';
import { isFailureStatus, Safeguard, type Tally } from './safeguard.ts';
import type { Attempt } from './visitor.ts';

interface PendingFailure {
  attempt: Attempt;
  /** Where the safeguard counted its failures, so that they can be discounted. */
  tallies: Tally[];
}

export interface VerifierDependencies {
  clock: Clock;
  signal: AbortSignal;
  scheduler: RequestScheduler;
  checkHealth(symptoms: Symptoms): Promise<Health>;
  isCachedFailure(url: string): Promise<boolean>;
  /** The previous run of this crawl ended in an outage. */
  followsOutage: boolean;
  retry(attempt: Attempt): Promise<Attempt>;
  /** Stores an attempt that needs no further verification. */
  record(attempt: Attempt): void;
  /** Resolves when no other request to the site is in flight. */
  waitUntilIdle(): Promise<void>;
}

/** Verification is due at any of these. */
const DUE = { streakLength: 6, pendingCount: 25, silenceMs: 8_000, ageMs: 60_000 };
/** After any recovery, a failure may be chance, and must repeat in this many rounds. */
const ROUNDS_UNDER_LOAD = 3;
const MAX_ROUNDS = 12;
const FIRST_GAP_MS = 250;
const MAX_GAP_MS = 1_000;

const isIncompleteRendering = ({ error }: Attempt) => error === 'render-timeout' || error === 'request-failed';
const isTimeout = ({ error }: Attempt) => error === 'timeout' || error === 'render-timeout';

/** For a rendered page whose own request failed, the status of that request. */
const getFailureStatus = ({ result, requestFailures }: Attempt) => requestFailures?.[0]?.status ?? statusOf(result);

const isFailure = (attempt: Attempt) =>
  attempt.error === 'bot-wall' ||
  isIncompleteRendering(attempt) ||
  (attempt.error !== 'private-address' && isFailureStatus(statusOf(attempt.result)));

/**
 * Buffers failed requests and retries them while no other request is in flight. A failure is stored only if it repeats
 * and the health checks before and after the retry pass.
 */
export class FailureVerifier {
  readonly safeguard = new Safeguard();
  private pending: PendingFailure[] = [];
  /** Failures from an outage that has not paused the crawl, retried at the end of the crawl. */
  private deferred: PendingFailure[] = [];
  private oldestPendingAt = 0;
  /** Consecutive failures while the governor is slowing the crawl. */
  private streakLength = 0;
  private lastPageAt: number;
  private hasSeenOutage: boolean;

  constructor(private readonly dependencies: VerifierDependencies) {
    this.lastPageAt = this.now;
    this.hasSeenOutage = dependencies.followsOutage;
  }

  get pendingCount(): number {
    return this.pending.length + this.deferred.length;
  }

  get isDue(): boolean {
    if (this.isPastThreshold) return true;
    if (this.pending.length === 0) return false;
    return (
      this.streakLength >= DUE.streakLength ||
      this.pending.length >= DUE.pendingCount ||
      this.now - this.lastPageAt > DUE.silenceMs ||
      this.now - this.oldestPendingAt > DUE.ageMs
    );
  }

  /** Takes every attempt at an internal URL, and records it now or after verification. */
  submit(attempt: Attempt): void {
    const failure = { attempt, tallies: [] };
    const needsRetry = this.countAttempt(failure);
    this.streakLength = needsRetry ? this.streakLength + Number(this.dependencies.scheduler.governor.isSlowing) : 0;
    if (!needsRetry) this.recordSuccess(attempt);
    else if (this.pending.push(failure) === 1) this.oldestPendingAt = this.now;
  }

  /** Returns why the crawl must pause, or null. `isLast`: the frontier is empty. */
  async verify(isLast: boolean): Promise<Problem | null> {
    const { scheduler } = this.dependencies;
    if (isLast) this.pending = this.pending.concat(this.deferred.splice(0));
    scheduler.isGoverned = false;
    const health = await this.retryInRounds(Math.min(scheduler.governor.gapMs, FIRST_GAP_MS));
    scheduler.isGoverned = true;
    this.lastPageAt = this.now;
    this.streakLength = 0;
    const problem = this.getPauseReason(health) ?? this.getThresholdProblem();
    if (problem) return problem;
    for (const failure of this.pending.splice(0)) {
      if (!isLast) this.deferred.push(failure);
      else this.dependencies.record({ ...failure.attempt, parsed: null, error: 'unconfirmed' });
    }
    return null;
  }

  /** Why `health` must pause the crawl under the current settings, or null. */
  getPauseReason(health: Health): Problem | null {
    if (health.kind === 'logged-out') {
      const message = 'The login has ended: pages that worked now turn Sitewalk away. Log in again, then resume.';
      return { message, remedy: { kind: 'give-credentials' } };
    }
    if (health.kind === 'up' || this.thresholdPercent === null) return null;
    return { message: `The site is down or is turning Sitewalk away, or this computer is offline: ${health.symptom}.` };
  }

  private get now(): number {
    return this.dependencies.clock.getTimeMs();
  }

  private get thresholdPercent(): number | null {
    return this.dependencies.scheduler.pacing.safeguardPercent;
  }

  private get isPastThreshold(): boolean {
    return this.safeguard.isPast(this.thresholdPercent, this.now);
  }

  private getThresholdProblem(): Problem | null {
    if (!this.isPastThreshold) return null;
    const percent = Math.round(this.safeguard.failurePercent(this.now));
    return {
      message: `${percent}% of the responses of the last 5 minutes were failures; the safeguard is set to ${this.thresholdPercent}%.`,
    };
  }

  private async checkHealth(): Promise<Health> {
    if (this.pending.length === 0) return { kind: 'up', hadTransientFailure: false };
    const attempts = this.pending.map(({ attempt }) => attempt);
    const failures = attempts.filter(
      (attempt) => isFailure(attempt) || attempt.requestFailures || statusOf(attempt.result) >= 500,
    );
    const health = await this.dependencies.checkHealth({
      statuses: new Set(failures.map(getFailureStatus)),
      requestFailures: attempts.flatMap(({ requestFailures = [] }) => requestFailures),
    });
    this.hasSeenOutage ||= health.kind !== 'up' || health.hadTransientFailure;
    return health;
  }

  /** Retries until every pending failure has recovered or is confirmed, or a health check fails. */
  private async retryInRounds(firstGapMs: number): Promise<Health> {
    let health = await this.checkHealth();
    if (health.kind === 'up') await this.dependencies.waitUntilIdle();
    let isUnderLoad = health.kind === 'up' && health.hadTransientFailure;
    let stableRoundCount = 0;
    let gapMs = firstGapMs;
    for (let round = 0; health.kind === 'up' && this.pending.length > 0; round++) {
      const initialCount = this.pending.length;
      await this.retryPending(round, gapMs);
      health = await this.checkHealth();
      if (health.kind !== 'up') break;
      const recoveredCount = initialCount - this.pending.length;
      if (recoveredCount > 0 || health.hadTransientFailure) {
        isUnderLoad = true;
        stableRoundCount = 0;
        // Many recoveries and still past the threshold: the site fails at random, and more rounds only add load.
        if (recoveredCount * 5 >= initialCount && this.isPastThreshold) break;
      } else stableRoundCount++;
      // A rate limit clears with time alone.
      const isThrottled = this.pending.some(({ attempt }) => getFailureStatus(attempt) === 429);
      if (stableRoundCount >= (isUnderLoad || isThrottled ? ROUNDS_UNDER_LOAD : 1)) {
        await this.confirmPending(isUnderLoad, isThrottled);
        break;
      }
      if (round >= MAX_ROUNDS) health = { kind: 'down', symptom: 'its pages failed on and off' };
      if (isThrottled && this.isPastThreshold) break;
      gapMs = Math.min(MAX_GAP_MS, gapMs * 2 || 50);
    }
    return health;
  }

  /** Counts the attempt for the safeguard, and returns whether it needs a retry. */
  private countAttempt({ attempt, tallies }: PendingFailure): boolean {
    const hasFailed = isFailure(attempt);
    const status = hasFailed ? getFailureStatus(attempt) : statusOf(attempt.result);
    const tally = this.safeguard.record(status, hasFailed, this.now);
    if (hasFailed && status !== 429) tallies.push(tally);
    return hasFailed || status >= 500 || status === 408 || attempt.isInDoubt;
  }

  private recordSuccess(attempt: Attempt): void {
    if (attempt.parsed?.page) this.lastPageAt = this.now;
    this.dependencies.record(attempt);
  }

  /**
   * Retries one URL at a time. Timeouts cost the whole limit each, so all but the first go in batches, which halve with
   * each round. The first shows whether they time out without concurrent load too.
   */
  private async retryPending(round: number, gapMs: number): Promise<void> {
    const { clock, signal, scheduler, retry } = this.dependencies;
    const timeouts = this.pending.filter(({ attempt }) => isTimeout(attempt));
    const batches = [...this.pending.filter(({ attempt }) => !isTimeout(attempt)), ...timeouts.splice(0, 1)].map(
      (failure) => [failure],
    );
    while (timeouts.length > 0) batches.push(timeouts.splice(0, Math.max(1, scheduler.pacing.threads >> round)));
    const recovered = new Set<PendingFailure>();
    const retryFailure = async (failure: PendingFailure) => {
      const previous = failure.attempt;
      failure.attempt = await retry(previous);
      if (this.countAttempt(failure)) return;
      if (isFailure(previous)) this.slowDownFor(getFailureStatus(previous));
      recovered.add(failure);
      this.recordSuccess(failure.attempt);
    };
    for (const batch of batches) {
      if (gapMs > 0) await sleep(clock, gapMs, signal);
      await Promise.all(batch.map(retryFailure));
    }
    this.pending = this.pending.filter((failure) => !recovered.has(failure));
  }

  /** A failure that recovered was caused by the crawl's load, whatever its `status`. */
  private slowDownFor(status: number): void {
    const { governor, pacing, isOverloadByStatus } = this.dependencies.scheduler;
    isOverloadByStatus.set(status, true);
    if (pacing.governor && !governor.isSlowing) governor.slowDown(pacing.threads, this.now);
  }

  /** Stores the pending failures, except server errors that a cache has kept from an outage, which stay pending. */
  private async confirmPending(isUnderLoad: boolean, isThrottled: boolean): Promise<void> {
    const { scheduler, record, isCachedFailure } = this.dependencies;
    for (const { attempt, tallies } of this.pending.splice(0)) {
      for (const tally of tallies) this.safeguard.excuse(tally);
      if (this.hasSeenOutage && statusOf(attempt.result) >= 500 && (await isCachedFailure(attempt.job.url))) {
        this.pending.push({ attempt, tallies: [] });
        continue;
      }
      const status = getFailureStatus(attempt);
      const isSubresourceTimeout = status === 0 && attempt.requestFailures;
      if (!isUnderLoad && status !== 429 && !isSubresourceTimeout) scheduler.isOverloadByStatus.set(status, false);
      record(attempt);
    }
    if (!isUnderLoad && !isThrottled) scheduler.governor.release();
  }
}
