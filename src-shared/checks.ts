/** Most urgent first. `info` is for review and is no fault. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const isAtLeast = (severity: Severity, least: Severity): boolean =>
  SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);

export const CATEGORIES = [
  'response',
  'redirects',
  'links',
  'indexability',
  'canonical',
  'robots',
  'sitemaps',
  'titles',
  'descriptions',
  'headings',
  'content',
  'duplicates',
  'urls',
  'images',
  'resources',
  'hreflang',
  'structured-data',
  'social',
  'security',
  'performance',
  'mobile',
  'pagination',
  'rendering',
  'ai-search',
  'traffic',
  'accessibility',
] as const;
export type Category = (typeof CATEGORIES)[number];

export type CheckId = `${Category}/${string}`;

/** A task for the day of the launch, and no fault of a staging site. */
export const LAUNCH_REMINDER = 'indexability/lift-block';

export interface CheckInfo {
  id: CheckId;
  severity: Severity;
  title: string;
  why: string;
  fix: string;
}

/** A check that did not run must never be shown as passed. */
export type CheckOutcome =
  | { kind: 'ran'; affected: number; accepted?: number }
  | { kind: 'skipped'; reason: string }
  | { kind: 'crashed'; message: string };

export interface CheckResult extends CheckInfo {
  outcome: CheckOutcome;
}
