import { type AuditRecord, newestFirst } from '../../../src-shared/projects.ts';

export const ranItsCourse = ({ state }: Pick<AuditRecord, 'state'>): boolean =>
  state.kind === 'finished' || state.kind === 'time-budget';

const pagesOf = ({ summary }: AuditRecord) => summary?.pages ?? 0;

/** The audits to delete so that the last `keep` remain. Only those that ran their course count towards that. */
export function surplus(audits: AuditRecord[], keep: number): AuditRecord[] {
  const sorted = audits.toSorted(newestFirst);
  const counting = sorted.filter(ranItsCourse);
  const oldestKept = counting[keep - 1];
  if (!oldestKept) return [];
  // An audit of a maintenance page finishes too, and must not replace the last one that saw the site.
  const most = Math.max(...counting.map(pagesOf));
  const lastGood = counting.find((audit) => pagesOf(audit) * 2 > most);
  return sorted
    .slice(sorted.indexOf(oldestKept) + 1)
    .filter((audit) => audit !== lastGood && audit.state.kind !== 'running');
}
