import type { Category, CheckResult } from './checks.ts';
import { capitalised } from './words.ts';

// How results read, on the screen and in the client's report alike.

export const affectedBy = ({ outcome }: CheckResult): number => (outcome.kind === 'ran' ? outcome.affected : 0);

export const acceptedBy = ({ outcome }: CheckResult): number => (outcome.kind === 'ran' && outcome.accepted) || 0;

/** Only a check that ran can have passed, and not by having its findings accepted. */
export function groupChecks(checks: CheckResult[]) {
  return {
    found: checks.filter((check) => affectedBy(check) > 0),
    accepted: checks.filter((check) => affectedBy(check) === 0 && acceptedBy(check) > 0),
    passed: checks.filter((check) => check.outcome.kind === 'ran' && affectedBy(check) + acceptedBy(check) === 0),
    notRun: checks.filter(({ outcome }) => outcome.kind !== 'ran'),
  };
}

export function healthTone(health: number | null): 'good' | 'warn' | 'bad' | 'plain' {
  if (health === null) return 'plain';
  if (health >= 80) return 'good';
  return health >= 50 ? 'warn' : 'bad';
}

const CATEGORY_NAMES: Partial<Record<Category, string>> = {
  urls: 'URLs',
  robots: 'robots.txt',
  'ai-search': 'AI search',
};

export const categoryName = (category: Category): string =>
  CATEGORY_NAMES[category] ?? capitalised(category.replace('-', ' '));
