import type { Progress } from '../../../src-shared/progress.ts';
import type { Settings } from '../../../src-shared/settings.ts';
import type { ServerSettings } from '../../../src-shared/team/queue.ts';
import { counted } from '../../../src-shared/words.ts';

type Caps = Pick<ServerSettings, 'maxPages' | 'maxMinutes'>;
type Limits = Pick<Settings, 'maxPages' | 'timeBudgetSeconds'>;

const lesser = (asked: number | null, cap: number | null) => (cap === null ? asked : Math.min(asked ?? cap, cap));

export const capped = (asked: Limits, { maxPages, maxMinutes }: Caps): Limits => ({
  maxPages: lesser(asked.maxPages, maxPages),
  timeBudgetSeconds: lesser(asked.timeBudgetSeconds, maxMinutes && maxMinutes * 60),
});

/** Tells the user of the caps that are tighter than their own limits. */
export function capNotes(asked: Limits, caps: Caps): string[] {
  const given = capped(asked, caps);
  const tighter = [
    given.maxPages !== asked.maxPages && counted(caps.maxPages ?? 0, 'page'),
    given.timeBudgetSeconds !== asked.timeBudgetSeconds && counted(caps.maxMinutes ?? 0, 'minute'),
  ].filter(Boolean);
  return tighter.length > 0 ? [`This server ends any one audit at ${tighter.join(' or ')}.`] : [];
}

/**
 * The cap that an audit has used up, over all its runs. Its own settings cannot be relied on when it resumes: the time
 * limit starts afresh with each run, and the audit may come from a file, or be older than the cap.
 */
export function spentCap(done: Pick<Progress, 'elapsedMs' | 'byKind'>, own: Limits, caps: Caps): string | null {
  const { maxPages, maxMinutes } = caps;
  if (maxMinutes !== null && done.elapsedMs >= maxMinutes * 60_000) return counted(maxMinutes, 'minute');
  if (maxPages === null || capped(own, caps).maxPages === own.maxPages) return null;
  return done.byKind.pages >= maxPages ? counted(maxPages, 'page') : null;
}
