export const CHANGE_KINDS = ['new', 'fixed', 'not-checked', 'url-added', 'url-removed', 'field-changed'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** What differs between two audits. The rows themselves are the `changes` table. */
export interface ComparisonSummary {
  counts: Record<ChangeKind, number>;
  /** Pages that were indexable, and are now blocked, noindex or canonicalised. */
  newlyExcluded: number;
  health: { before: number | null; after: number | null };
  /** Checks whose findings changed, most urgent first. */
  checks: { check: string; title: string; new: number; fixed: number; notChecked: number }[];
}
