import { Queue } from '../queue.ts';

/**
 * A page is unproductive if it has no new text and leads to no new page. A URL is a suspect if it combines filters, or
 * if at least `minRun` unproductive pages in a row lead to it. A family of suspects is cut off once `allowance` of them
 * have yielded nothing, and any yield renews that. The less its pages look like content, the sooner it is given up.
 */
export const FAMILY_RULES = {
  filterPairs: { minRun: 0, allowance: 1_000 },
  filterCombinations: { minRun: 0, allowance: 300 },
  copies: { minRun: 3, allowance: 100 },
  calendar: { minRun: 3, allowance: 500 },
  emptyPager: { minRun: 3, allowance: 300 },
  growingUrls: { minRun: 8, allowance: 300 },
  pager: { minRun: 15, allowance: 1_500 },
  echoes: { minRun: 25, allowance: 1_000 },
  variants: { minRun: 100, allowance: 5_000 },
  frequentCopies: { minRun: 3, allowance: 1_000 },
} as const;
export type FamilyKind = keyof typeof FAMILY_RULES;

export interface Family {
  kind: FamilyKind;
  /** How many more suspects may be requested. */
  remaining: number;
  /** Whether it has yielded since `remaining` was last renewed. */
  hasYielded: boolean;
  deferredIds: Queue<number>;
}

export const createFamily = (kind: FamilyKind): Family => ({
  kind,
  remaining: FAMILY_RULES[kind].allowance,
  hasYielded: false,
  deferredIds: new Queue(),
});

export const isFilterKind = (kind: FamilyKind) => kind === 'filterPairs' || kind === 'filterCombinations';

export const canContinue = ({ deferredIds, hasYielded, remaining }: Family) =>
  deferredIds.length > 0 && (hasYielded || remaining > 0);

export function renewAllowance(family: Family): void {
  if (family.hasYielded) family.remaining = Math.max(family.remaining, FAMILY_RULES[family.kind].allowance);
  family.hasYielded = false;
}

export function creditFamily(family: Family): void {
  family.hasYielded = true;
  if (!isFilterKind(family.kind)) renewAllowance(family);
  // Filters that mostly yield never wait for the rest of the crawl.
  else family.remaining = Math.min(family.remaining + 1, FAMILY_RULES[family.kind].allowance);
}
