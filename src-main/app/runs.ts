import type { AppEvent } from '../../src-shared/contract.ts';
import { advance, type Live, LOG_LENGTH } from '../../src-shared/live.ts';
import type { AuditState } from '../../src-shared/projects.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import type { AuditRun } from './audit-run.ts';
import type { Judgements } from './judgements.ts';
import type { Projects } from './projects.ts';
import type { ResultsShelf } from './results-shelf.ts';

const UPDATE_MS = 100;

/** Endings that the user did not bring about, and may be away for. */
function newsOf(state: AuditState): { what: string; message: string; urgent: boolean } | null {
  switch (state.kind) {
    case 'safeguard':
      return { what: 'was paused', message: state.message, urgent: true };
    case 'failed':
      return { what: 'failed', message: state.message, urgent: true };
    case 'blocked':
      return { what: 'read no page', message: state.message, urgent: true };
    case 'finished':
    case 'time-budget':
      return { what: 'is ready', message: 'Open Sitewalk to see what it found.', urgent: false };
    default:
      return null;
  }
}

interface Launch {
  begin(shutdown: AbortSignal): Promise<AuditRun>;
  /** Marks the audit as running. */
  record(run: AuditRun): Promise<void>;
  /** Called in the turn in which the audit's record takes its ending. */
  ended(state: AuditState): void;
}

/** Follows each running audit: streams its progress, and records how it ended. */
export function createRuns(
  projects: Projects,
  shelf: ResultsShelf,
  judgements: Judgements,
  emit: (event: AppEvent) => void,
) {
  const running = new Map<string, AuditRun>();
  const lives = new Map<string, Live>();
  /** Each lasts from the request to start until the ending is saved. */
  const lifetimes = new Map<string, Promise<unknown>>();
  const shutdown = new AbortController();

  function report(id: string, run: AuditRun): void {
    const update = { progress: run.progress(), log: run.takeLog().slice(-LOG_LENGTH) };
    lives.set(id, advance(lives.get(id), update));
    emit({ type: 'progress', id, ...update });
  }

  function pause(id: string, run: AuditRun): void {
    if (projects.audit(id).sample) run.stop();
    else run.pause();
  }

  async function follow(id: string, run: AuditRun, release: () => void, ended: Launch['ended']): Promise<void> {
    const timer = setInterval(() => report(id, run), UPDATE_MS);
    const state = await run.done.catch((error: unknown) => ({ kind: 'failed', message: messageOf(error) }) as const);
    clearInterval(timer);
    report(id, run);
    release();
    const news = newsOf(state);
    if (news) {
      const { what, ...rest } = news;
      emit({ type: 'alert', id, title: `The audit of ${new URL(run.siteUrl).host} ${what}`, ...rest });
    }
    // A file that cannot be read says so when the user opens it.
    await judgements.bringUpToDate(id).catch(() => undefined);
    running.delete(id);
    const saved = projects.update(id, { state });
    ended(state);
    await saved;
  }

  return {
    /** Takes the audit's file and starts a run on it. The queue sees that no audit is launched twice. */
    async launch(id: string, { begin, record, ended }: Launch): Promise<void> {
      if (shutdown.signal.aborted) throw new UserError('Sitewalk is closing.');
      const started = shelf.take(id).then(async (release) => {
        const run = await begin(shutdown.signal).catch((error: unknown) => {
          release();
          throw error;
        });
        running.set(id, run);
        // The run is followed to its end even if the workspace could not be written.
        const recorded = record(run).catch(console.error);
        report(id, run);
        if (shutdown.signal.aborted) pause(id, run);
        return { recorded, followed: follow(id, run, release, ended).catch(console.error) };
      });
      const lifetime: Promise<unknown> = started
        .then(
          ({ followed }) => followed,
          () => undefined,
        )
        .then(() => lifetimes.get(id) === lifetime && lifetimes.delete(id));
      lifetimes.set(id, lifetime);
      await (await started).recorded;
    },

    get: (id: string) => running.get(id),
    live: (id: string) => lives.get(id) ?? null,

    pause(id: string): void {
      const run = running.get(id);
      if (run) pause(id, run);
    },

    /** Ends the run, if there is one, and drops what is remembered of it. */
    async forget(id: string): Promise<void> {
      running.get(id)?.stop();
      await lifetimes.get(id);
      lives.delete(id);
    },

    async pauseAll(): Promise<void> {
      shutdown.abort();
      for (const [id, run] of running) pause(id, run);
      await Promise.all(lifetimes.values());
    },
  };
}
export type Runs = ReturnType<typeof createRuns>;
