// Migrations, traffic data, rehearsals and stored pages. Row keys are the column names of their exports.

export interface TrafficColumn {
  name: string;
  isWhole: boolean;
  /** As in the file. Absent, like `isAverage`, in an import that has no `averageBy`. */
  heading?: string;
  /** Rows of one page are averaged in this column, not added up. */
  isAverage?: boolean;
}

/** One imported file of traffic data. */
export interface TrafficImport {
  /** A later import of the same name replaces it. */
  name: string;
  /** Its columns of the URL table, in the order of each stored row's `metrics`. */
  columns: TrafficColumn[];
  /** The column that weighs tasks, by its heading in the file. */
  weighs: string;
  /** The column that weights the average of a page's rates, by its heading. Absent if the import kept no source rows. */
  averageBy?: string;
  /** Whether `weighs` counts clicks in search results, as against visits from anywhere. */
  isSearch: boolean;
  /** Rows of the file that name a page, and how many of those name a URL that the crawl met. */
  rows: number;
  matched: number;
}

/** Worst first. */
export const MIGRATION_VERDICTS = {
  loop: 'Redirects in a circle',
  broken: 'Ends in an error',
  'wrong-target': 'Leads elsewhere than expected',
  'not-redirected': 'Answers itself, where a redirect was expected',
  blocked: 'robots.txt hides the redirect from Google',
  'to-home': 'Leads to the home page, which Google treats as not found',
  'non-indexable': 'Ends on a page that cannot be indexed',
  temporary: 'A redirect on the way is not permanent',
  chain: 'Takes more than one redirect',
  'not-checked': 'Could not be followed to its end',
  ok: 'As it should be',
} as const;
export type MigrationVerdict = keyof typeof MIGRATION_VERDICTS;

export interface MigrationRow {
  url: string;
  verdict: MigrationVerdict;
  expected: string | null;
  /** Null if nothing was expected, or the end is not known. */
  matches: boolean | null;
  hops: number;
  final_url: string | null;
  /** Of the final URL. */
  status: number | null;
  indexability: string | null;
  /** Each answer on the way. */
  path: string | null;
}

export type Confidence = 'high' | 'medium' | 'low' | 'none';

export interface ProposedRedirect {
  from: string;
  /** Filled in only where the match is sure, or the user has chosen. */
  to: string | null;
  confidence: Confidence | 'chosen';
  /** The best match, however doubtful. */
  suggestion: string | null;
  runner_up: string | null;
  /** What the match rests on. */
  basis: string;
}

export interface RedirectProposal {
  rows: ProposedRedirect[];
  /** Pages that keep their address, and so need no redirect. */
  unchanged: number;
  /** Where the targets lie. */
  targetOrigin: string;
  /** Why pages may be missing from either side. */
  warnings: string[];
}

export const RULE_FORMATS = ['nginx', 'apache', 'netlify'] as const;
export type RuleFormat = (typeof RULE_FORMATS)[number];

export const REHEARSAL_EFFECTS = {
  blocked: 'Newly blocked',
  'cut-off': 'Cut off from the start page',
  opened: 'No longer blocked',
  'still-blocked': 'Still blocked',
} as const;
export type RehearsalEffect = keyof typeof REHEARSAL_EFFECTS;

export interface RehearsalRow {
  effect: RehearsalEffect;
  url: string;
  kind: 'page' | 'resource';
  rule: string | null;
  indexability: string | null;
  inlinks: number;
  in_sitemap: boolean;
}

export interface Rehearsal {
  counts: Record<RehearsalEffect, { pages: number; resources: number }>;
  /** What the stored audit cannot tell. */
  warnings: string[];
}

/** A stored page, and the places in it that findings are about. */
export interface PageSource {
  html: string;
  /** It is the DOM that Chrome built, not the HTML as served. */
  isRendered: boolean;
  /** In order, and not overlapping. */
  marks: { start: number; end: number; checks: string[] }[];
}
