import type { CheckResult, Severity } from './checks.ts';
import type { StatusCounts } from './progress.ts';
import type { Rules } from './rules.ts';
import type { Settings } from './settings.ts';
import type { Problem } from './user-error.ts';

/** Why the last run of a crawl ended. Every ending but `finished` and `blocked` leaves work that can be resumed. */
export type Ending =
  | { kind: 'finished' }
  /** No page could be read. The problem names the cause, such as robots.txt or an error at the start URL. */
  | ({ kind: 'blocked' } & Problem)
  | { kind: 'time-budget' }
  | { kind: 'stopped' }
  | { kind: 'paused' }
  /** An outage, too many failures or a lost login. */
  | ({ kind: 'safeguard' } & Problem)
  /** The process was killed, or the file could not be written. */
  | { kind: 'interrupted' };

/** Why a URL that the crawl met was not requested. */
export const SKIP_REASONS = {
  robots: 'robots.txt disallows it',
  'robots-sitewalk': 'robots.txt closes it to Sitewalk, though not to Google',
  'robots-unreachable': 'the robots.txt of its host could not be read',
  nofollow: 'every link to it is nofollow',
  excluded: 'it matches an exclude pattern',
  'not-included': 'it matches no include pattern',
  section: 'it is outside the audited section',
  action: 'it looks like a link that acts, such as log out or delete',
  trap: 'it belongs to a crawl trap',
  'too-long': 'its address is too long',
  'redirect-limit': 'it lies beyond too many redirects',
  'depth-limit': 'it lies beyond the depth limit',
  'page-limit': 'the page limit was reached',
  'external-off': 'external links were not checked',
  'resources-off': 'resources were not checked',
  'host-busy': 'its host stopped answering, or asked for a long wait',
  'private-address': 'it is a private or local address',
  'not-followed': 'only pages that are not crawled further refer to it',
  queued: 'the crawl ended before its turn',
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;

/** Ends a sentence about so many URLs. Most reasons speak of a single one. */
export const becauseOf = (reason: SkipReason, count: number): string =>
  `${count > 1 && /\bits?\b/.test(SKIP_REASONS[reason]) ? ', each' : ''} because ${SKIP_REASONS[reason]}`;

export interface Coverage {
  /** The statement itself: what was crawled, what was not and why, and the load put on the server. */
  sentences: string[];
  /** Whether links were followed over the whole site, to the end. */
  complete: boolean;
  skipped: { reason: SkipReason; count: number }[];
}

/** What a finding takes from the health score: from its page's 100, or if it is about the whole site, from the average. */
export const HEALTH_COSTS = {
  page: { critical: 60, high: 20, medium: 8, low: 2 },
  site: { critical: 40, high: 10, medium: 3, low: 1 },
} as const satisfies Record<string, Partial<Record<Severity, number>>>;

/** Where each band of time to first byte begins, in milliseconds. */
export const RESPONSE_BANDS = [0, 100, 200, 500, 1_000, 2_000] as const;

export interface Overview {
  /** Where the start address finally landed. */
  siteUrl: string;
  settings: Omit<Settings, 'list' | 'expected'>;
  startedAt: string;
  elapsedMs: number;
  ending: Ending;
  /** Resuming needs the credentials again, since the file does not hold them. */
  usedCredentials: boolean;
  /** Fetched URLs, but for `urls`, which counts every URL met. `indexable` counts internal HTML pages. */
  totals: { urls: number; pages: number; indexable: number; resources: number; external: number };
  /** These three count internal pages; the first and last, only fetched ones. */
  byStatus: StatusCounts;
  byIndexability: Record<string, number>;
  byDepth: { depth: number | null; count: number }[];
  /** How many fetched pages lie in each of the `RESPONSE_BANDS`. */
  byResponseTime: number[];
  /** The whole catalogue, most urgent first. */
  checks: CheckResult[];
  /** From 0 to 100; null if no page was read. */
  health: number | null;
  /** How many tasks there are of each severity. */
  tasks: Record<Severity, number>;
  /** What the audit was last judged by. */
  rules: Rules;
  coverage: Coverage;
  /** Something to offer the user, such as running again with Chrome. */
  advice: Problem | null;
}

export interface RobotsVerdict {
  url: string;
  allowed: boolean;
  /** The deciding rule with its line number, or why none applied. */
  rule: string;
}

/** What is known of a URL beyond its row. */
export interface UrlEvidence {
  /** From the URL to where its redirects end, or to the first one met twice. Empty if it does not redirect. */
  chain: { url: string; status: number | null; error: string | null }[];
  /** Null for an external URL, and for one that gave no answer. */
  headers: Record<string, string[]> | null;
  /** The items as JSON-LD, whatever their syntax on the page. */
  structuredData: Record<string, unknown>[];
  jsonLdErrors: string[];
  hreflang: { code: string; url: string; status: number | null; inSitemap: boolean }[];
  lang: string | null;
  openGraph: Record<string, string>;
  sitemaps: string[];
}

/** References other than links: to a canonical, an image, a script and the like. */
export interface References {
  total: number;
  /** The first of them. */
  rows: { url: string; kind: string; status: number | null }[];
}

export interface SitemapFile {
  url: string;
  /** Why it was not read, or null. */
  fault: string | null;
  urls: number;
  /** How many sitemaps it lists, if it is an index. */
  children: number;
}

/** What a running crawl had stored at one moment. */
export interface Snapshot {
  takenAt: string;
  siteUrl: string;
}

/** One page as served and as rendered. */
export interface RenderComparison {
  fields: { name: string; raw: string; rendered: string }[];
  linksAdded: string[];
  scriptErrors: string[];
}
