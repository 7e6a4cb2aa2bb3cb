import type { Database } from '../store/database.ts';
import type { HealthChecker } from './health-checker.ts';
import type { Ledger } from './ledger.ts';
import type { Line } from './line.ts';

const SLOW_MS = 800;
/** This many slow pages are timed alone, which may turn up a quick one to serve as a control. */
const ALONE = 3;

/**
 * Times every slow page again, since the crawl's own load may have slowed it. Several go together only while a quick
 * page, sent after them, stays quick: it would not if they made each other wait.
 */
export async function retimeSlowPages(
  db: Database,
  line: Line,
  ledger: Ledger,
  healthChecker: HealthChecker,
): Promise<void> {
  const slow = await db.all<{ id: number; url: string }>(`
    SELECT id, url FROM responses JOIN urls USING (id) SEMI JOIN pages USING (id) ANTI JOIN retimings USING (id)
    WHERE internal AND ttfb_ms > ${SLOW_MS} ORDER BY id`);
  const time = async (url: string) => {
    const result = await line.page(url);
    return result.kind === 'response' && result.status === 200 ? result.ttfbMs : null;
  };
  let mayOverlap = true;
  for (let at = 0; at < slow.length;) {
    const wave = slow.slice(at, at + (mayOverlap && at >= ALONE ? Math.max(1, line.scheduler.pacing.threads - 1) : 1));
    const { fastest } = healthChecker;
    const control = wave.length > 1 && fastest && fastest.ttfbMs < SLOW_MS ? [fastest] : [];
    const times = await Promise.all([...wave, ...control].map(({ url }) => time(url)));
    if (control.some(({ ttfbMs }) => (times.at(-1) ?? Number.POSITIVE_INFINITY) > ttfbMs * 2 + 100)) {
      mayOverlap = false;
      continue;
    }
    // If none answers, the site has other trouble, and these pages stay unjudged.
    if (times.every((ttfbMs) => ttfbMs === null) && (await healthChecker.check()).kind !== 'up') return;
    for (const [index, { id, url }] of wave.entries()) {
      const ttfbMs = times[index] ?? null;
      ledger.writer.add('retimings', [id, ttfbMs && Math.round(ttfbMs)]);
      if (ttfbMs !== null) healthChecker.add(url, ttfbMs);
    }
    at += wave.length;
  }
}
