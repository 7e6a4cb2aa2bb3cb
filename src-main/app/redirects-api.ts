import { z } from 'zod';
import { MAX_ROWS_SHOWN } from '../../src-shared/api/jobs.ts';
import type { Api } from '../../src-shared/contract.ts';
import { isPath, isUrlOrPath } from '../../src-shared/import/addresses.ts';
import type { RedirectProposal } from '../../src-shared/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { save, writeContent } from '../export/destination.ts';
import { exportRows } from '../export/export-rows.ts';
import { saveLiveOrigin } from '../jobs/live-site.ts';
import { straighten } from '../jobs/redirect-chains.ts';
import { PROPOSAL_COLUMNS, proposeRedirects } from '../jobs/redirect-map.ts';
import { RULE_FILE_ENDINGS, writeRules } from '../jobs/redirect-rules.ts';
import { originNamed } from '../jobs/spelling.ts';
import { originOf } from '../page/references.ts';
import { openJsonFile, saveProperty } from '../store/json-file.ts';
import { readNotes } from '../store/notes.ts';
import { fileNameFor, type Services } from './services.ts';

type Move = { id: string; old: string; liveSite?: string | null };

/** By old URL: a path on the new site, another site's URL, or null for no redirect. */
const Corrections = z.object({ version: z.literal(1), targets: z.record(z.string(), z.string().nullable()) });

function corrected({ rows, targetOrigin }: RedirectProposal, targets: Record<string, string | null>) {
  return rows.map((row) => {
    const to = targets[row.from];
    return to === undefined
      ? row
      : { ...row, to: to && isPath(to) ? targetOrigin + to : to, confidence: 'chosen' as const };
  });
}

/** A redirect map: Sitewalk's proposal, under the user's corrections, which are kept beside the new site's audit. */
export function redirectsApi({
  host,
  projects,
  files,
  shelf,
  judgements,
  emit,
}: Services): Pick<Api, 'jobs.redirects' | 'jobs.correct' | 'jobs.saveRedirects'> {
  let last: { key: string; proposal: Promise<RedirectProposal> } | undefined;
  const stores = new Map<string, ReturnType<typeof openJsonFile<z.infer<typeof Corrections>>>>();

  function getProposal(id: string, old: string): Promise<RedirectProposal> {
    if (id === old) throw new UserError('Choose another audit as the old site.');
    // A resumed crawl changes an audit's summary.
    const key = JSON.stringify([projects.audit(id), projects.audit(old)]);
    if (last?.key === key) return last.proposal;
    const proposal = judgements.read(old, (before) =>
      judgements.read(id, (after) => proposeRedirects(before.site, after.site)),
    );
    last = { key, proposal };
    proposal.catch(() => {
      if (last?.proposal === proposal) last = undefined;
    });
    return proposal;
  }

  async function setLiveSite(id: string, liveSite: string | null): Promise<void> {
    const origin = liveSite === null ? undefined : originNamed(liveSite);
    const { liveSite: storedOrigin } = await judgements.read(id, ({ site }) => readNotes(site.db));
    if (origin === storedOrigin) return;
    await shelf.edit(id, (file) => saveLiveOrigin(file, origin));
    last = undefined;
    emit({ type: 'revised' });
  }

  async function open({ id, old, liveSite }: Move) {
    if (liveSite !== undefined) await setLiveSite(id, liveSite);
    const pendingProposal = getProposal(id, old);
    const store =
      stores.get(id) ?? openJsonFile(`${files.audit(id)}.redirects`, Corrections, { version: 1, targets: {} });
    stores.set(id, store);
    const [proposal, corrections] = await Promise.all([pendingProposal, store]);
    return { proposal, corrections, rows: corrected(proposal, corrections.data.targets) };
  }

  return {
    async 'jobs.redirects'({ show, search = '', ...move }) {
      const { proposal, rows } = await open(move);
      const isOpen = ({ to, confidence }: (typeof rows)[number]) => to === null && confidence !== 'chosen';
      const sought = search.trim().toLowerCase();
      const shown = rows.filter(
        (row) =>
          isOpen(row) === (show === 'open') && `${row.from} ${row.to ?? row.suggestion}`.toLowerCase().includes(sought),
      );
      const left = rows.filter(isOpen);
      return {
        ...proposal,
        rows: shown.slice(0, MAX_ROWS_SHOWN),
        total: shown.length,
        open: left.length,
        settled: rows.length - left.length,
      };
    },

    async 'jobs.correct'({ corrections: changes, reverted, ...move }) {
      const { proposal, corrections } = await open(move);
      const targets = { ...corrections.data.targets };
      for (const from of reverted) delete targets[from];
      // A target on the new site is stored as a path, so that one copied from staging follows the live origin too.
      const ownOrigins = [proposal.targetOrigin, originOf(projects.audit(move.id).siteUrl)];
      for (const { from, to } of changes) {
        if (to && !isUrlOrPath(to)) throw new UserError(`“${to}” is no URL, and no path that starts with /.`);
        const origin = ownOrigins.find((own) => to?.startsWith(`${own}/`));
        targets[from] = to && origin ? to.slice(origin.length) : to;
      }
      // A correction that closes a circle is refused now, and not when the rules are written.
      straighten(corrected(proposal, targets));
      await saveProperty(corrections, 'targets', targets);
    },

    async 'jobs.saveRedirects'({ format, ...move }) {
      const { rows } = await open(move);
      const nameFor = (ending: string) => fileNameFor(projects.audit(move.old), `-redirects${ending}`);
      if (format === 'csv' || format === 'xlsx' || format === 'json') {
        const table = { name: 'redirects', columns: PROPOSAL_COLUMNS, batches: [rows] };
        return { ...(await host.deliver(nameFor(`.${format}`), (path) => exportRows(table, path))), remarks: [] };
      }
      const { text, remarks } = writeRules(rows, format);
      const write = (path: string) => save([{ path, write: (draft) => writeContent(draft, [text]) }]);
      return { ...(await host.deliver(nameFor(RULE_FILE_ENDINGS[format]), write)), remarks };
    },
  };
}
