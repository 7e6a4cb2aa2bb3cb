import { constants, copyFile, mkdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AccessInput, PacingChange } from '../../src-shared/settings.ts';
import type { TaskState } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { originOf } from '../page/references.ts';
import { checkpointAudit, commitToAudit } from '../store/audit-file.ts';
import { fileError } from '../store/files.ts';
import { createTemporaryPath } from '../store/temporary-files.ts';
import { type Member, recheck, type Verdict } from './recheck.ts';
import { openAnalysed } from './results.ts';

export interface Verification {
  state: TaskState;
  at: string;
  evidence: string;
}

/** Past this many pages, an even sample of half as many is fetched, so that it still takes seconds. */
const MAX_PAGES = 100;
/** A link from any page at all may decide these. */
const NEEDS_A_CRAWL =
  /^((sitemaps|traffic)\/orphan|indexability\/lift-block|links\/(deep|weak-inlinks|unreachable|single-inlink)|urls\/(crawl-trap|facet-explosion|repeating-path|tracking|session-id|site-search)|pagination\/(noindex|endless)|response\/crawler-refused)$/;

function sampleOf(urls: string[], wantsAll: boolean): string[] {
  if (wantsAll || urls.length <= MAX_PAGES) return urls;
  return Array.from(
    { length: MAX_PAGES / 2 },
    (_, index) => urls[Math.round((index * (urls.length - 1)) / (MAX_PAGES / 2 - 1))] as string,
  );
}

async function readTask(path: string, id: string) {
  const { db, notes } = await openAnalysed(path);
  try {
    const task = await db.one<{ checks: string; kind: string }>('SELECT checks, kind FROM tasks WHERE id = $id', {
      id,
    });
    if (!task) throw new UserError(`This audit has no task ${id}.`);
    if (notes.origin.isSample)
      throw new UserError('The sample site runs only while it is audited, so nothing can be verified.');
    if (notes.state.ending.kind === 'blocked' || NEEDS_A_CRAWL.test(task.checks.split(' ')[0] as string)) {
      throw new UserError('No few pages decide this task; audit the site again and compare the two audits.');
    }
    const members = await db.all<Member & { about: string; isCounted: boolean }>(
      'SELECT "check", url, subject, about, is_counted AS isCounted FROM members WHERE task = $id',
      { id },
    );
    // An address that nothing refers to any more may stay broken, unless a sitemap still lists it.
    const judged = members.filter(
      ({ isCounted, check }) => (isCounted || check.startsWith('sitemaps/')) && !NEEDS_A_CRAWL.test(check),
    );
    return { ...task, judged, origin: originOf(notes.origin.siteUrl) };
  } finally {
    db.close();
  }
}

const distinct = (urls: (string | null)[]) =>
  [...new Set(urls)].filter((url): url is string => url?.startsWith('http') === true);

function conclude(verdicts: Verdict[], total: number, isPooled: boolean): Omit<Verification, 'at'> {
  const pages = new Set(verdicts.map(({ url }) => url)).size;
  const faulty = verdicts.filter(({ remains }) => remains !== null);
  const left = new Set(faulty.map(({ url }) => url)).size;
  const scope = pages < total ? `a sample of ${pages} of ${counted(total, 'URL')}` : counted(pages, 'URL');
  if (left > 0) {
    const evidence = `Fetched ${scope} again: ${left} not fixed, such as ${faulty[0]?.url} (${faulty[0]?.remains?.split('\n')[0]}).`;
    const isSomeFixed =
      left < pages ||
      verdicts.some(
        ({ remains, subject }) => subject && remains === null && !faulty.some((other) => other.subject === subject),
      );
    return { state: isSomeFixed ? 'partly-fixed' : 'open', evidence };
  }
  // Separate cases have no shared cause, so a sample says nothing of the rest.
  if (isPooled && pages < total)
    return {
      state: 'partly-fixed',
      evidence: `Fetched ${scope} again: those are fixed, and the others were not checked.`,
    };
  return { state: 'fixed', evidence: `Fetched ${scope} again: the fault is gone.` };
}

/** Fetches again only what decides one task, and stores the result beside the original findings, which stay. */
export async function verifyTask(given: {
  file: string;
  task: string;
  access?: AccessInput;
  pacing?: PacingChange;
  all?: boolean;
  /** Stops the requests. Nothing is stored then. */
  signal?: AbortSignal;
}): Promise<Verification> {
  const { judged, kind, origin } = await readTask(given.file, given.task);
  // A write-ahead log would be missing from the copy.
  await checkpointAudit(given.file);
  const directory = createTemporaryPath(tmpdir(), 'verify');
  const copy = join(directory, 'copy.sitewalk');
  let result: Omit<Verification, 'at'> | undefined;
  try {
    await mkdir(directory, { mode: 0o700 })
      .then(() => copyFile(given.file, copy, constants.COPYFILE_FICLONE))
      .catch((error: unknown) => {
        throw fileError('write', `a temporary copy of the audit in ${tmpdir()}`, error);
      });
    const pages = distinct(judged.map(({ url }) => url));
    const targetsOf = (members: typeof judged) =>
      distinct(members.flatMap(({ subject, about, url }) => [subject, about === url ? null : about]));
    const targets = targetsOf(judged);
    // If the targets are well again, no page that refers to them need be asked.
    if (targets.length > 0 && targets.length < pages.length && targets.length <= MAX_PAGES) {
      const verdicts = await recheck({ ...given, file: copy }, targets, judged, false);
      const names = targets
        .slice(0, 3)
        .map((url) => url.replace(origin, ''))
        .join(', ');
      if (verdicts.every(({ remains }) => remains === null))
        result = {
          state: 'fixed',
          evidence: `Fetched ${names}${targets.length > 3 ? ' and more' : ''} again: the fault is gone.`,
        };
    }
    if (!result) {
      const sample = new Set(sampleOf(pages, given.all ?? false));
      const members = judged.filter(({ url }) => sample.has(url));
      result = conclude(
        await recheck({ ...given, file: copy }, [...sample, ...targetsOf(members)], members, true),
        pages.length,
        kind === 'rest',
      );
    }
  } finally {
    await rm(directory, { recursive: true, force: true });
  }

  const verification = { ...result, at: new Date().toISOString() };
  await commitToAudit(given.file, (db) =>
    db.append('verifications', [[given.task, verification.state, verification.at, verification.evidence]]),
  );
  return verification;
}
