import type { AccessInput, PacingChange } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { CURED_BY_EXCLUSION } from '../analysis/causes.ts';
import { linesAbout } from '../analysis/evidence-lines.ts';
import { openAudit } from '../store/audit-file.ts';
import { writeNotes } from '../store/notes.ts';
import { boundList } from '../store/sql.ts';
import { resumeAudit } from './audit-run.ts';

export interface Member {
  check: string;
  url: string;
  subject: string | null;
}

export interface Verdict extends Member {
  /** The evidence that still stands, or why nothing can be said; null if the fault is gone. */
  remains: string | null;
}

const NEEDS_PROBES = /^(redirects\/host-variants|response\/(catch-all|soft-404)|resources\/favicon|ai-search\/llms)/;

/** Makes the audit forget some URLs with their redirects, and what it knew of the host. Returns their ids, and which were indexable. */
async function forget(path: string, urls: string[], checks: string[], readsSitemaps: boolean) {
  const { db, notes } = await openAudit(path, 'READ_WRITE');
  try {
    const rows = await db.all<{ id: number; url: string; isIndexable: boolean }>(
      `WITH RECURSIVE wanted(id) AS (
         SELECT id FROM report WHERE url IN ${boundList('urls')}
         UNION SELECT redirect_to FROM wanted JOIN report USING (id) WHERE redirect_to IS NOT NULL)
       SELECT id, url, is_indexable AS isIndexable FROM wanted JOIN report USING (id)`,
      { urls: JSON.stringify(urls) },
    );
    const ids = [0, ...rows.map(({ id }) => id)];
    const { state } = notes;
    await db.transaction(async () => {
      for (const table of ['responses', 'pages', 'retimings'])
        await db.run(`DELETE FROM ${table} WHERE id IN (${ids})`);
      await db.run(`DELETE FROM links WHERE source IN (${ids}); DELETE FROM robots`);
      // Checks on the host's headers must go by the new answers alone.
      if (checks.some((check) => check.startsWith('security/'))) await db.run('UPDATE responses SET headers = NULL');
      if (readsSitemaps) await db.run('DELETE FROM sitemaps; DELETE FROM listed; DELETE FROM alternates');
      const probes = checks.some((check) => NEEDS_PROBES.test(check))
        ? null
        : (state.probes ?? { missingPage: null, liveHomes: [], hasFavicon: null, llms: null });
      await writeNotes(db, {
        state: { ...state, ending: { kind: 'paused' }, probes, sitemapsRead: !readsSitemaps, certificateFaults: [] },
      });
    });
    return { ids: new Set(ids), indexable: new Set(rows.filter((row) => row.isIndexable).map(({ url }) => url)) };
  } finally {
    db.close();
  }
}

/**
 * Fetches `urls` again into a scratch copy of an audit, and judges `members` there, so that a page is still compared
 * with all the others. `mayReadSitemaps` is off while only the targets are tried.
 */
export async function recheck(
  copy: { file: string; access?: AccessInput; pacing?: PacingChange; signal?: AbortSignal },
  urls: string[],
  members: Member[],
  mayReadSitemaps: boolean,
): Promise<Verdict[]> {
  const checks = [...new Set(members.map(({ check }) => check))];
  const { ids, indexable } = await forget(
    copy.file,
    urls,
    checks,
    mayReadSitemaps && checks.some((check) => /^(sitemaps|hreflang)\//.test(check)),
  );
  const run = await resumeAudit({ ...copy, recheck: { ids, checks } });
  if (copy.signal?.aborted) run.stop();
  copy.signal?.addEventListener('abort', run.stop);
  const ending = await run.done;
  if (copy.signal?.aborted) throw new UserError('The verification was cancelled.');
  if (ending.kind === 'safeguard') throw new UserError(`Nothing was verified. ${ending.message}`, ending.remedy);

  const { db, notes } = await openAudit(copy.file, 'READ_ONLY');
  try {
    const values = { urls: JSON.stringify([...new Set([...urls, ...members.map(({ url }) => url)])]) };
    const among = `url IN ${boundList('urls')}`;
    const standing = await db.all<Member & { evidence: string }>(
      `SELECT "check", url, subject, evidence FROM members JOIN findings USING ("check", url) WHERE ${among}`,
      values,
    );
    // A page that fails or cannot be read shows no fault, and is not fixed for that.
    const doubts = await db.all<{ url: string; doubt: string }>(
      `SELECT url, 'it could not be checked: ' || coalesce(outcome, 'not fetched, ' || not_crawled) AS doubt FROM report r WHERE ${among}
         AND EXISTS (FROM report last WHERE last.id = r.final AND (NOT last.is_judged OR last.status = 0 OR last.status >= 500 OR last.status IN (401, 403, 429) OR last.error IS NOT NULL))`,
      values,
    );
    const referred = await db.all<{ pair: string }>(
      `SELECT DISTINCT page.url || ' ' || target.url AS pair FROM links JOIN urls page ON page.id = source JOIN urls target ON target.id = target
       WHERE page.${among} AND target.url IN ${boundList('doubtful')}`,
      { ...values, doubtful: JSON.stringify(doubts.map(({ url }) => url)) },
    );
    const excluded = await db.all<{ url: string; indexability: string }>(
      `SELECT url, indexability FROM report WHERE ${among} AND indexability <> 'indexable'`,
      values,
    );
    const hidden = new Map(
      excluded
        .filter(({ url }) => indexable.has(url))
        .map(({ url, indexability }) => [url, `it could not be checked: the page is now ${indexability}`]),
    );
    const keyOf = ({ check, url, subject }: Member) => `${check} ${url} ${subject}`;
    const evidence = new Map(
      standing.map((row) => [keyOf(row), linesAbout(row.subject ? [row.subject] : [], row.evidence).join('\n')]),
    );
    const doubtOf = new Map(doubts.map(({ url, doubt }) => [url, doubt]));
    const pairs = new Set(referred.map(({ pair }) => pair));
    return members.map((member) => {
      const outcome = notes.checks?.find(({ id }) => id === member.check)?.outcome;
      const notRun =
        outcome?.kind === 'skipped'
          ? `it could not be checked: ${outcome.reason}`
          : outcome?.kind === 'crashed'
            ? outcome.message
            : undefined;
      const ofTarget = pairs.has(`${member.url} ${member.subject}`) ? doubtOf.get(member.subject ?? '') : undefined;
      const ofPage = CURED_BY_EXCLUSION.test(member.check) ? undefined : hidden.get(member.url);
      return {
        ...member,
        remains: evidence.get(keyOf(member)) ?? notRun ?? doubtOf.get(member.url) ?? ofTarget ?? ofPage ?? null,
      };
    });
  } finally {
    db.close();
  }
}
