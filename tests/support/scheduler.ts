import { onTestFinished } from 'vitest';
import { RequestScheduler } from '../../src-main/crawl/request-scheduler.ts';
import type { Response } from '../../src-main/fetch/result.ts';
import type { Pacing } from '../../src-shared/settings.ts';
import { ManualClock } from './manual-clock.ts';

export function createScheduler(pacing: Partial<Pacing> = {}, clock = new ManualClock()) {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const defaults = { threads: 5, rate: 5, governor: true, obeyCrawlDelay: true, safeguardPercent: 50 };
  return { clock, controller, scheduler: new RequestScheduler({ ...defaults, ...pacing }, controller.signal, clock) };
}

export const createResponse = (fields: Partial<Response> = {}): Response => ({
  kind: 'response',
  status: 200,
  headers: {},
  type: 'text/html',
  body: null,
  opening: [],
  tooLarge: false,
  bytes: 0,
  received: 0,
  ttfbMs: 0,
  ...fields,
});
