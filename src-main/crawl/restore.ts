import { isHtmlType } from '../fetch/result.ts';
import type { Database } from '../store/database.ts';
import { latest } from '../store/schema.ts';
import { isPage } from './admission.ts';
import { type Entry, Need } from './frontier.ts';
import type { HealthChecker } from './health-checker.ts';
import type { Ledger } from './ledger.ts';
import type { RobotsFile } from './robots-file.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import type { Scope } from './scope.ts';
import { getOutcome } from './traps/trap-detector.ts';

interface StoredEntry extends Entry {
  status: number | null;
  type: string | null;
  error: string | null;
  isRead: boolean;
}

interface StoredResponse {
  id: number;
  status: number;
  ttfbMs: number;
  /** Null unless a page was parsed. */
  textHash: number | null;
  textShape: number;
  /** A `NoveltyRecord` as JSON; empty for a page that was stored without one. */
  novelty: string | null;
  foundIds: number[] | null;
}

/** Rebuilds the crawl's memory from the audit file. Whatever was wanted and has no answer is queued again. */
export async function restore(
  db: Database,
  ledger: Ledger,
  robots: RobotsKeeper,
  healthChecker: HealthChecker,
  scope: Scope,
): Promise<void> {
  const { frontier, admission, trapDetector } = ledger;
  // A robots.txt that could not be read gets another chance.
  const files = await db.all<RobotsFile>(`FROM ${latest('robots', 'origin')} WHERE state IN ('read', 'missing')`);
  for (const file of files) robots.adopt(file);
  for await (const rows of db.batches<{ url: string; internal: boolean }>(
    'SELECT url, internal FROM urls ORDER BY id',
  )) {
    for (const { url, internal } of rows) {
      frontier.add(url, internal);
      if (internal) scope.followMove(url);
    }
  }
  for (const id of await db.ids('SELECT id FROM listed')) admission.vouchedFor.add(id);

  const entries = db.batches<StoredEntry>(`
    SELECT f.*, status, content_type AS type, error, p.id IS NOT NULL AS isRead
    FROM ${latest('frontier', 'id')} f LEFT JOIN responses USING (id) LEFT JOIN pages p USING (id) ORDER BY id`);
  for await (const rows of entries) {
    for (const { status, type, error, isRead, ...entry } of rows) {
      frontier.restore(entry);
      if (status === null) frontier.reconsider(entry.id);
      else {
        frontier.finish(entry.id, status === 200 && isHtmlType(type ?? '') && !isRead && error === null);
        admission.count(frontier.job(entry.id));
      }
    }
  }

  // The first element of `facts`, which is much quicker to cut out than to parse.
  const responses = db.batches<StoredResponse>(`
    SELECT id, status, ttfb_ms AS ttfbMs, text_hash AS textHash, text_shape AS textShape, foundIds,
      regexp_extract(facts, '^\\{"novelty":(\\[[^\\]]*\\])', 1) AS novelty
    FROM responses r JOIN urls USING (id) LEFT JOIN pages USING (id)
    LEFT JOIN (SELECT parent AS id, list(id) AS foundIds FROM ${latest('frontier', 'id')} WHERE need = ${Need.page} GROUP BY parent) USING (id)
    WHERE internal ORDER BY r.rowid`);
  for await (const rows of responses) {
    for (const { id, status, ttfbMs, textHash, textShape, novelty, foundIds } of rows) {
      const job = frontier.job(id);
      if (!isPage(job)) continue;
      if (!admission.vouchedFor.has(id)) trapDetector.restoreRequest(job);
      let outcome = getOutcome(status);
      if (textHash !== null) {
        outcome = novelty
          ? trapDetector.restoreNovelty(JSON.parse(novelty))
          : trapDetector.estimateNovelty(job, textHash, textShape);
        healthChecker.add(job.url, ttfbMs);
      }
      trapDetector.recordOutcome(job, outcome, foundIds ?? []);
    }
  }
  ledger.collectAliases();
}
