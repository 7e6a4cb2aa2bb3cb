import { join } from 'node:path';
import { z } from 'zod';
import { DEFAULTS } from '../../../src-shared/defaults.ts';
import { Caller } from '../../../src-shared/roles.ts';
import { PacingChange } from '../../../src-shared/settings.ts';
import type { FailedStart, Placement, QueueView, Wait } from '../../../src-shared/team/queue.ts';
import { type Problem, UserError } from '../../../src-shared/user-error.ts';
import { counted } from '../../../src-shared/words.ts';
import { openJsonFile } from '../../store/json-file.ts';
import { problemOf } from '../dispatcher.ts';
import type { Host } from '../host.ts';
import { type Budget, decide, freeThreads, headroomWarning, refusalOf, roomBeside } from './budget.ts';

const MAX_WAITING = 500;
const MAX_FAILURES = 20;
/** An audit that keeps taking the server down with it must not be resumed for ever. */
const MAX_CRASHES = 3;

const Order = z.object({
  id: z.uuid(),
  site: z.string(),
  sample: z.boolean().default(false),
  threads: z.int().min(1),
  chrome: z.boolean(),
  by: Caller,
  scheduled: z.boolean().default(false),
  /** For an audit that resumes. */
  pacing: PacingChange.default({}),
  notes: z.array(z.string()).default([]),
});
export type Order = z.input<typeof Order>;

const Job = Order.extend({
  queuedAt: z.iso.datetime(),
  running: z.boolean().default(false),
  /** Somebody has paused or stopped it, so a restart must not bring it back. */
  halted: z.boolean().default(false),
  overtaken: z.int().default(0),
  crashes: z.int().default(0),
});
export type Job = z.infer<typeof Job>;

const Failure = z.object({ id: z.uuid(), site: z.string(), at: z.iso.datetime(), problem: z.custom<Problem>() });
const Stored = z.object({ version: z.literal(1), jobs: z.array(Job), failures: z.array(Failure) });

export interface QueueHooks {
  budget(): Budget;
  /** Resolves once the audit runs. It holds its threads until `ended` is called. */
  begin(job: Job): Promise<void>;
  /** For a start that nobody was waiting on. */
  failed(failure: FailedStart): void;
  /** The queue has no more use for what was stored for this audit. */
  dropped(id: string): Promise<void>;
  announce(view: QueueView): void;
}

/** Every audit that runs or waits to. It is saved with each change, so that a restart carries on. */
export async function openQueue({ dataDir, local }: Host, hooks: QueueHooks) {
  const file = await openJsonFile(join(dataDir, 'queue.json'), Stored, { version: 1, jobs: [], failures: [] });
  const { data } = file;
  const running = () => data.jobs.filter((job) => job.running);
  const waiting = () => data.jobs.filter((job) => !job.running);
  const find = (id: string) => data.jobs.find((job) => job.id === id);
  const most = (chrome: boolean) => roomBeside(hooks.budget(), [], chrome);
  /** On the desktop, quitting is the user's own way to pause. */
  const outlivesRestart = (job: Job) => !local && !job.halted && !job.sample;
  const starts = new Map<Job, Promise<unknown>>();
  let waits = new Map<Job, Wait | null>();
  let isOpen = false;

  function view(): QueueView {
    const budget = hooks.budget();
    const { capacity, reserved, concurrent } = budget;
    const audits = [...running(), ...waiting()].map((job) => {
      const { id, site, threads, chrome, by, scheduled, queuedAt, notes } = job;
      const wait = job.running ? null : (waits.get(job) ?? { reason: 'Sitewalk is closing.', fitsNow: 0 });
      return { id, site, threads, chrome, by: by.name, scheduled, queuedAt, notes, wait };
    });
    const [free, warning] = [freeThreads(budget, running()), headroomWarning(budget, running())];
    return { capacity, reserved, concurrent, free, warning, audits, failures: data.failures };
  }

  function save(): Promise<void> {
    hooks.announce(view());
    return file.write().catch(console.error);
  }

  function drop(job: Job): void {
    data.jobs = data.jobs.filter((other) => other !== job);
  }

  function fail(job: Pick<Job, 'id' | 'site'>, problem: Problem): void {
    const failure = { id: job.id, site: job.site, at: new Date().toISOString(), problem };
    data.failures.unshift(failure);
    for (const { id } of data.failures.splice(MAX_FAILURES)) hooks.dropped(id).catch(console.error);
    hooks.failed(failure);
  }

  function lower(job: Job): void {
    const threads = most(job.chrome);
    if (job.threads <= threads) return;
    const given = counted(threads, job.chrome ? 'Chrome instance' : 'thread');
    job.notes.push(`It uses ${given} in place of ${job.threads}, which is all that fits on this server.`);
    job.threads = threads;
  }

  async function start(job: Job, isAwaited: boolean): Promise<void> {
    try {
      await hooks.begin(job);
      // From here on the audit's file knows its pace.
      job.pacing = {};
    } catch (error) {
      job.running = false;
      if (isAwaited || isOpen || job.halted) drop(job);
      if (job.halted) await hooks.dropped(job.id);
      else if (!isAwaited && isOpen) fail(job, problemOf(error));
      await advance();
      if (isAwaited) throw error;
    }
  }

  /** Starts what fits. If `awaited` is among it, the promise is that of its start. */
  async function advance(awaited?: Job): Promise<void> {
    let own: Promise<void> | undefined;
    if (isOpen) {
      const line = waiting();
      for (const job of line) lower(job);
      const verdicts = decide(hooks.budget(), running(), line);
      waits = new Map(line.map((job, place) => [job, verdicts[place] ?? null]));
      for (const [place, job] of line.entries()) {
        if (verdicts[place]) continue;
        for (const ahead of line.slice(0, place)) if (!ahead.running) ahead.overtaken++;
        job.running = true;
        // Deferred, so that a start that fails at once does not change the line under this loop.
        const begun = Promise.resolve().then(() => start(job, job === awaited));
        starts.set(
          job,
          begun.catch(() => undefined).then(() => starts.delete(job)),
        );
        if (job === awaited) own = begun;
      }
    }
    await Promise.all([own, save()]);
  }

  function waiter(id: string): Job {
    const job = find(id);
    if (!job || job.running) throw new UserError('This audit is no longer waiting.');
    return job;
  }

  function refuseIfHopeless(demand: Pick<Job, 'threads' | 'chrome'>): void {
    const refusal = refusalOf(hooks.budget(), demand);
    if (refusal) throw new UserError(refusal);
  }

  /** Takes out a waiting audit, or forgets a failed start. */
  async function remove(id: string): Promise<void> {
    if (data.failures.some((failure) => failure.id === id)) {
      data.failures = data.failures.filter((failure) => failure.id !== id);
    } else drop(waiter(id));
    await Promise.all([advance(), hooks.dropped(id)]);
  }

  return {
    view,
    remove,
    has: (id: string) => find(id) !== undefined,
    isWaiting: (id: string) => find(id)?.running === false,

    /** A waiting job, and its index among the waiting ones. */
    findWaiting(id: string): { job: Job; index: number } | undefined {
      const job = find(id);
      return job?.running === false ? { job, index: waiting().indexOf(job) } : undefined;
    },

    /** Puts back a job that `remove` took out, at `index` among the waiting ones. */
    insert(job: Job, index: number): Promise<void> {
      if (find(job.id)) throw new UserError('This audit is running or waiting already.');
      data.jobs = [...running(), ...waiting().toSpliced(index, 0, job)];
      return advance();
    },

    /**
     * Removes the matching waiting jobs and failures in one step, so that none starts in another's place. Calls `halt`
     * for each matching job that runs, and resolves when none of them is still starting.
     */
    async removeAll(matches: (job: Pick<Job, 'id' | 'site'>) => boolean, halt: (id: string) => void): Promise<void> {
      const removed = [...waiting(), ...data.failures].filter(matches);
      const halted = running().filter(matches);
      data.jobs = data.jobs.filter((job) => job.running || !matches(job));
      data.failures = data.failures.filter((failure) => !matches(failure));
      for (const job of halted) {
        job.halted = true;
        halt(job.id);
      }
      await Promise.all([
        advance(),
        ...removed.map(({ id }) => hooks.dropped(id)),
        ...halted.map((job) => starts.get(job)),
      ]);
    },

    /** Changes the pacing that a waiting job resumes with. */
    setPacing(id: string, pacing: PacingChange): Promise<void> {
      const job = waiter(id);
      const { threads = job.threads } = pacing;
      if (threads > job.threads) refuseIfHopeless({ ...job, threads });
      Object.assign(job, { threads, pacing: { ...job.pacing, ...pacing } });
      return advance();
    },

    /** After the budget has changed. */
    reconsider: () => advance(),

    /** Takes up what the last process left. */
    open(): Promise<void> {
      for (const job of running()) {
        job.running = false;
        if (!outlivesRestart(job)) drop(job);
        else if (++job.crashes >= MAX_CRASHES) {
          drop(job);
          fail(job, { message: `The server went down ${MAX_CRASHES} times during this audit, so it was not resumed.` });
        }
      }
      isOpen = true;
      return advance();
    },

    /** `mayLower`: the user did not choose the threads just now, so too many are lowered and not refused. */
    async submit(order: Order, mayLower = order.threads === DEFAULTS.threads): Promise<Placement> {
      if (!isOpen) throw new UserError('Sitewalk is closing.');
      if (find(order.id)) throw new UserError('This audit is running or waiting already.');
      if (waiting().length >= MAX_WAITING) throw new UserError(`The queue is full: ${MAX_WAITING} audits are waiting.`);
      if (!mayLower) refuseIfHopeless(order);
      const job = Job.parse({ ...order, queuedAt: new Date().toISOString() });
      data.jobs.push(job);
      data.failures = data.failures.filter(({ id }) => id !== job.id);
      const advanced = advance(job.scheduled ? undefined : job);
      const wait = job.running ? null : (waits.get(job) ?? null);
      const warning = wait ? null : headroomWarning(hooks.budget(), running());
      await advanced;
      return { id: job.id, wait, warnings: [...job.notes, ...(warning ? [warning] : [])] };
    },

    /** Lists a scheduled audit that did not even get into the queue. */
    failedBefore(audit: Pick<Job, 'id' | 'site'>, problem: Problem): Promise<void> {
      fail(audit, problem);
      return save();
    },

    /** Frees its threads. One that was paused only for a restart keeps its place. */
    ended(id: string, wasPaused: boolean): void {
      const job = find(id);
      if (!job) return;
      if (!isOpen && wasPaused && outlivesRestart(job)) Object.assign(job, { running: false, crashes: 0 });
      else drop(job);
      void advance();
    },

    /** Ends an audit's wait, or notes that its run is being ended on purpose. */
    async withdraw(id: string): Promise<void> {
      const job = find(id);
      if (!job) return;
      if (!job.running) return remove(id);
      job.halted = true;
      await save();
    },

    /** Of a running audit or a waiting one. */
    setThreads(id: string, threads: number): Promise<void> {
      const job = find(id) ?? waiter(id);
      if (threads > job.threads) {
        refuseIfHopeless({ ...job, threads });
        const others = running().filter((other) => other !== job);
        const room = Math.max(job.threads, roomBeside(hooks.budget(), others, job.chrome));
        if (job.running && threads > room) {
          throw new UserError(`Beside the other audits, this one can have at most ${counted(room, 'thread')}.`);
        }
      }
      job.threads = threads;
      return advance();
    },

    move(id: string, to: number): Promise<void> {
      const job = waiter(id);
      drop(job);
      data.jobs = [...running(), ...waiting().toSpliced(to, 0, job)];
      return advance();
    },

    /** Starts nothing more, and waits while `pauseAll` ends what runs. */
    async close(pauseAll: () => Promise<void>): Promise<void> {
      if (!isOpen) return;
      isOpen = false;
      await pauseAll();
      await Promise.all(starts.values());
      await save();
    },
  };
}
export type Queue = Awaited<ReturnType<typeof openQueue>>;
