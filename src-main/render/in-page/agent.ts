import type { Agent, Snapshot, StepRequest } from '../snapshot.ts';
import { Activity, nextFrames } from './activity.ts';
import { Clock, realTimeout } from './clock.ts';
import { measureMobile, oversizedImages } from './measure.ts';
import { serialise } from './serialise.ts';
import { State } from './state.ts';

// Runs in every page before the page's own scripts, and tells Sitewalk when the page has settled.

const POLL_MS = 10;
const OPAQUE_QUIET_MS = 600;
const REPORT_LIMIT_MS = 2_000;
const MAX_ERRORS = 10;

const state = new State();
const sleep = (ms: number) => new Promise((resolve) => realTimeout(resolve, ms));

function watch(): Agent {
  const clock = new Clock();
  const activity = new Activity();
  const errors = new Set<string>();
  const note = (message: string) => errors.size < MAX_ERRORS && errors.add(message.slice(0, 300));
  addEventListener('error', ({ message, filename, lineno }) => {
    if (message && !message.includes('ResizeObserver loop'))
      note(filename ? `${message} (${filename}:${lineno})` : message);
  });
  addEventListener(
    'unhandledrejection',
    ({ reason }) => reason instanceof Error && note(`Uncaught (in promise) ${reason}`),
  );
  let loadedAt: number | undefined;
  let busyAt = 0;
  addEventListener('load', () => (loadedAt = clock.now));

  async function hasSettled({ budgetMs, maySkip }: StepRequest): Promise<boolean> {
    loadedAt ??= clock.now;
    if (!(await activity.rest())) {
      busyAt = clock.now;
      if (activity.pending > 0) await sleep(1);
      return false;
    }
    const { nextDueAt } = clock;
    const hasTimer = nextDueAt <= loadedAt + budgetMs;
    const mayBeWorking = activity.isOpaque && clock.now - Math.max(busyAt, loadedAt) < OPAQUE_QUIET_MS;
    if (!hasTimer && !mayBeWorking) return true;
    if (maySkip && !mayBeWorking) clock.skipTo(nextDueAt);
    await sleep(maySkip && !mayBeWorking ? 0 : POLL_MS);
    return false;
  }

  async function snapshot({ isMobile }: StepRequest): Promise<Snapshot> {
    // What the page did last becomes a shift or a paint with the next frame, and its observers hear of it after that.
    if (agent.vitals) for (let round = 0; round < 2; round++) await nextFrames(REPORT_LIMIT_MS);
    const measured = {
      mobile: isMobile ? measureMobile() : null,
      oversizedImages: oversizedImages(),
      vitals: agent.vitals?.(),
    };
    return { ...measured, dom: serialise(), scriptErrors: [...errors] };
  }

  const agent: Agent = {
    step: async (request) => (request.isLast || (await hasSettled(request)) ? snapshot(request) : null),
    summariseContent: () => ({
      title: document.title,
      heading: document.querySelector('h1')?.textContent ?? '',
      // biome-ignore lint/performance/useDomNodeTextContent: textContent includes the source of inline scripts.
      textLength: (document.querySelector('main') ?? document.body)?.innerText.length ?? 0,
    }),
    suspendTimers: (isSuspended) => clock.setSuspended(isSuspended),
    freeze() {
      clock.freeze();
      state.isSealed = true;
      stop();
      return state.isUsed;
    },
  };
  return agent;
}

if (window === window.top) Object.defineProperty(window, '__sitewalk', { value: watch() });
