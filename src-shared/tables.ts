import { z } from 'zod';
import type { SkipReason } from './audit.ts';
import type { ChangeKind } from './changes.ts';
import type { CheckId, Severity } from './checks.ts';
import type { MigrationRow } from './jobs.ts';

// Column names are those of the exports, which scripts depend on.

export interface UrlRow {
  url: string;
  scope: 'internal' | 'external';
  kind: 'page' | 'resource';
  /** 0 for no response, null if not fetched. */
  status: number | null;
  error: string | null;
  indexability: string | null;
  depth: number | null;
  found_on: string | null;
  redirect_to: string | null;
  content_type: string | null;
  title: string | null;
  description: string | null;
  h1: string | null;
  canonical: string | null;
  words: number | null;
  robots: string | null;
  final_url: string | null;
  inlinks: number;
  link_score: number | null;
  ttfb_ms: number | null;
  bytes: number | null;
  in_sitemap: boolean;
  rendered: boolean;
  not_crawled: SkipReason | null;
  /** The URL shape that names its template, such as `/products/*`. */
  template: string | null;
  /** A column for each extractor, under its name. */
  [extracted: string]: string | number | boolean | null;
}

export interface LinkRow {
  source: string;
  target: string;
  anchor: string | null;
  rel: string | null;
  region: 'header' | 'navigation' | 'main' | 'aside' | 'footer' | 'body';
  followed: boolean;
  status: number | null;
}

export interface ResourceRow
  extends Pick<
    UrlRow,
    'url' | 'scope' | 'status' | 'error' | 'content_type' | 'bytes' | 'ttfb_ms' | 'inlinks' | 'found_on' | 'not_crawled'
  > {
  /** What pages use it as, or else by its content type. */
  type: 'image' | 'script' | 'style' | 'font' | 'media' | 'frame' | 'document' | 'other' | null;
  compressed: boolean | null;
  width: number | null;
  height: number | null;
}

export interface RedirectRow
  extends Pick<
    UrlRow,
    'url' | 'scope' | 'status' | 'redirect_to' | 'final_url' | 'inlinks' | 'in_sitemap' | 'found_on'
  > {
  /** `in-page` is a refresh or a script. */
  type: 'permanent' | 'temporary' | 'in-page';
  final_status: number | null;
  hops: number;
  loops: boolean;
  /** Every hop with its answer. */
  chain: string;
}

/** One for each sitemap and URL that it lists. */
export interface SitemapRow
  extends Pick<UrlRow, 'url' | 'status' | 'indexability' | 'depth' | 'inlinks' | 'title' | 'not_crawled'> {
  sitemap: string;
}

export interface FindingRow {
  check: CheckId;
  severity: Severity;
  url: string;
  /** One instance a line. */
  evidence: string;
}

export type TaskState = 'open' | 'partly-fixed' | 'fixed';

export interface TaskRow {
  /** The same for the same cause in later audits. */
  id: string;
  title: string;
  severity: Severity;
  /** Check ids, separated by spaces; the first is the root of the others. */
  checks: string;
  cause: string;
  pages: number;
  state: TaskState;
  /** The URL that the task is about, or one of its pages. */
  example: string;
  verified_at: string | null;
  /** What the last verification saw. */
  verification: string | null;
}

export interface AcceptedRow extends FindingRow {
  reason: string;
}

export interface ChangeRow {
  change: ChangeKind;
  check: CheckId | null;
  url: string;
  field: string | null;
  before: string | null;
  after: string | null;
}

/** One for each imported file and URL in it. */
export interface TrafficRow extends Pick<UrlRow, 'url' | 'status' | 'indexability' | 'depth'> {
  source: string;
  visits: number | null;
  /** Whether the crawl met the URL. */
  matched: boolean;
  inlinks: number | null;
}

export interface Rows {
  tasks: TaskRow;
  accepted: AcceptedRow;
  changes: ChangeRow;
  migration: MigrationRow;
  traffic: TrafficRow;
  urls: UrlRow;
  links: LinkRow;
  resources: ResourceRow;
  redirects: RedirectRow;
  sitemaps: SitemapRow;
  findings: FindingRow;
}
export type TableName = keyof Rows;

export const TABLE_NAMES = [
  'urls',
  'links',
  'resources',
  'redirects',
  'sitemaps',
  'findings',
  'tasks',
  'accepted',
  'changes',
  'migration',
  'traffic',
] as const satisfies TableName[];

export type ColumnType = 'text' | 'integer' | 'real' | 'boolean';
export interface ColumnInfo {
  name: string;
  type: ColumnType;
}

const TEXT_OPERATORS = [
  'contains',
  'lacks',
  'is',
  'is-not',
  'starts-with',
  'ends-with',
  'matches',
  'empty',
  'filled',
] as const;
const NUMBER_OPERATORS = ['is', 'is-not', 'above', 'at-least', 'below', 'at-most', 'empty', 'filled'] as const;

/** What can be asked of a column of each type. */
export const OPERATORS = {
  text: TEXT_OPERATORS,
  integer: NUMBER_OPERATORS,
  real: NUMBER_OPERATORS,
  boolean: ['is', 'is-not', 'empty', 'filled'],
} as const;

/** `is`, `is-not` and `matches` mind the case of text. `is-not` and `lacks` keep rows without a value. */
export const Filter = z.object({
  column: z.string(),
  operator: z.enum([...TEXT_OPERATORS, ...NUMBER_OPERATORS]),
  value: z.union([z.string().max(16_000), z.number(), z.boolean()]).optional(),
});
export type Filter = z.infer<typeof Filter>;
export type Operator = Filter['operator'];

export const TableView = z.object({
  table: z.enum(TABLE_NAMES),
  /** The name of a segment, to which the rows are kept. A task's `pages` then counts within it. */
  segment: z.string().optional(),
  /** Column name to the value it must equal. URLs can also be asked whether they were `fetched` or are `indexable` pages or `in_task`, findings for their `task`, and changes whether they are `newly_excluded`. */
  where: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  /** Rows must meet all of these too. */
  filters: z.array(Filter).max(50).optional(),
  /** The only columns wanted, in order. */
  columns: z.array(z.string()).min(1).max(500).optional(),
  /** Text sought, whatever its case, in the chosen text columns, or else in the table's main ones. */
  search: z.string().max(2_000).optional(),
  sort: z.object({ column: z.string(), descending: z.boolean() }).optional(),
});
export type TableView = z.infer<typeof TableView>;

/** A view kept under a name, for every audit. */
export const SavedView = z.object({ name: z.string().trim().min(1).max(80), view: TableView.omit({ segment: true }) });
export type SavedView = z.infer<typeof SavedView>;

export interface RowPage<Row> {
  total: number;
  rows: Row[];
}
