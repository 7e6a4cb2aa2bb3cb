import type { Severity } from '../../src-shared/checks.ts';
import type { Site } from '../analysis/site.ts';
import type { AccessibilityViolation } from '../page/facts.ts';
import type { Check, PageCheck } from './check.ts';
import { rendering } from './conditions.ts';
import { FACTS_WITHOUT_STRUCTURED_DATA } from './queries.ts';
import { inBrowser } from './rendering.ts';

const SEVERITIES: Record<string, Severity> = { critical: 'high', serious: 'medium', moderate: 'low' };

/** Stands for all of axe-core's rules, until some are broken and take its place. */
export const anyAccessibilityRule: PageCheck = {
  id: 'accessibility/axe-core',
  severity: 'medium',
  title: 'Page breaks an accessibility rule',
  why: 'People who use a screen reader, a keyboard or magnification may be unable to use it.',
  fix: 'Each broken axe-core rule is reported as accessibility/<rule>, with its elements.',
  needs: [(site) => rendering(site) ?? (site.settings.accessibility ? null : 'accessibility was not tested')],
  find: inBrowser(({ violations = [] }) => violations.map(({ rule }) => rule)),
};

/** The check for one of axe-core's rules, without that rule's wording. */
export const ruleCheck = (id: string): PageCheck => ({
  ...anyAccessibilityRule,
  id: id as PageCheck['id'],
  find: inBrowser(
    ({ violations = [] }) => violations.find(({ rule }) => id === `accessibility/${rule}`)?.elements ?? [],
  ),
});

/** A check for each rule that some page breaks. */
export async function accessibilityChecks({ db, settings }: Site): Promise<Check[]> {
  if (!settings.accessibility) return [anyAccessibilityRule];
  const broken = await db.all<Omit<AccessibilityViolation, 'elements'>>(`
    SELECT v ->> 'rule' AS rule, min(v ->> 'impact') AS impact, min(v ->> 'help') AS help, min(v ->> 'description') AS description
    FROM (SELECT unnest(json_extract(${FACTS_WITHOUT_STRUCTURED_DATA}, '$.rendering.violations[*]')) AS v FROM pages) GROUP BY rule ORDER BY rule`);
  if (broken.length === 0) return [anyAccessibilityRule];
  return broken.map(({ rule, impact, help, description }) => ({
    ...ruleCheck(`accessibility/${rule}`),
    severity: SEVERITIES[impact] ?? 'info',
    title: help,
    fix: `${description}.`,
  }));
}
