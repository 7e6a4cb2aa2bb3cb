import type { Wait } from '../../../src-shared/team/queue.ts';
import { counted } from '../../../src-shared/words.ts';

export interface Budget {
  capacity: number;
  reserved: number;
  processors: number;
  concurrent: boolean;
  /** On the desktop, an audit that runs alone gets what it asks for. */
  sparesLoneAudit: boolean;
}

export interface Demand {
  threads: number;
  /** Whether each thread is a Chrome instance on this computer. */
  chrome: boolean;
}

export interface Waiter extends Demand {
  /** How many audits from behind it have started first. */
  overtaken: number;
}

/** Without a limit, a stream of small audits would keep a large one waiting for ever. */
export const MAX_OVERTAKEN = 3;

const threadsOf = (demands: Demand[]) => demands.reduce((sum, { threads }) => sum + threads, 0);

export const freeThreads = ({ capacity, reserved }: Budget, running: Demand[]): number =>
  Math.max(0, capacity - reserved - threadsOf(running));

const freeProcessors = ({ processors }: Budget, running: Demand[]) =>
  Math.max(0, processors - threadsOf(running.filter(({ chrome }) => chrome)));

/** The most threads that an audit may hold beside those running. */
export function roomBeside(budget: Budget, running: Demand[], chrome: boolean): number {
  if (budget.sparesLoneAudit && running.length === 0) return Number.POSITIVE_INFINITY;
  const free = freeThreads(budget, running);
  return chrome ? Math.min(free, freeProcessors(budget, running)) : free;
}

/** Why an audit could not run even alone, or null if it could. */
export function refusalOf(budget: Budget, { threads, chrome }: Demand): string | null {
  const most = roomBeside(budget, [], chrome);
  if (threads <= most) return null;
  const limit =
    most < freeThreads(budget, [])
      ? `this server runs at most ${counted(most, 'Chrome instance')}, one for each processor`
      : `this server has ${budget.capacity}, of which ${budget.reserved} ${budget.reserved === 1 ? 'is' : 'are'} reserved`;
  return `An audit of ${threads} threads can never fit: ${limit}. Ask for ${most} or fewer.`;
}

/** Why an audit cannot start beside those running, or null if it can. */
export function waitOf(budget: Budget, running: Demand[], { threads, chrome }: Demand): Wait | null {
  if (!budget.concurrent && running.length > 0) {
    return { reason: 'Another audit is running, and concurrent audits are switched off.', fitsNow: 0 };
  }
  const fitsNow = roomBeside(budget, running, chrome);
  if (threads <= fitsNow) return null;
  const needs = counted(threads, fitsNow < freeThreads(budget, running) ? 'Chrome instance' : 'thread');
  return { reason: `It needs ${needs}, and ${fitsNow || 'none'} would fit now.`, fitsNow };
}

/** For each waiting audit, in order: why it goes on waiting, or null if it starts now. A small one may pass a large one. */
export function decide(budget: Budget, running: Demand[], waiting: Waiter[]): (Wait | null)[] {
  const started = [...running];
  let passesLeft = Number.POSITIVE_INFINITY;
  return waiting.map((waiter) => {
    const wait = waitOf(budget, started, waiter);
    if (passesLeft <= 0 && (!wait || wait.fitsNow > 0)) {
      return { reason: 'The free threads are being kept for an audit ahead of it.', fitsNow: 0 };
    }
    if (wait) passesLeft = Math.min(passesLeft, MAX_OVERTAKEN - waiter.overtaken);
    else {
      started.push(waiter);
      passesLeft--;
    }
    return wait;
  });
}

export function headroomWarning(budget: Budget, running: Demand[]): string | null {
  if (!budget.concurrent || running.length === 0 || freeThreads(budget, running) > 0) return null;
  return 'No headroom is left: every thread for crawling is in use, so the next audit will wait.';
}
