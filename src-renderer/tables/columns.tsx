import type { ReactNode } from 'react';
import { SKIP_REASONS, type SkipReason } from '../../src-shared/audit.ts';
import type { ColumnInfo, TableName } from '../../src-shared/tables.ts';
import { capitalised } from '../../src-shared/words.ts';
import { Badge, StatusBadge } from '../ui/Badge.tsx';
import { count, fileSize, milliseconds, precise, words } from '../ui/format.ts';
import type { Column } from '../ui/Table.tsx';
import { Clipped, UrlText } from './cells.tsx';

export type Cell = string | number | boolean | null;
export type AnyRow = Record<string, Cell>;

/** How a column is shown. One that is not described here, such as an extractor's, goes by its name and type. */
interface Look {
  label?: string;
  width?: number;
  grow?: true;
  isUrl?: true;
  /** The values that it can have, to choose from in a filter. */
  choices?: readonly string[];
  /** What its numbers count, if that is not how they are shown. */
  unit?: string;
  format?(value: number): string;
  cell?(value: Cell, row: AnyRow): ReactNode;
}

const address = (label: string, width = 240): Look => ({ label, width, isUrl: true });
const oneOf = (width: number, ...choices: string[]): Look => ({ width, choices });
const status = (label: string): Look => ({
  label,
  width: 108,
  cell: (value, { error }) => <StatusBadge status={value as number | null} error={error as string | null} />,
});
/** For a figure that most rows share, so that the others stand out. */
const quietWhen = (usual: Cell, text: (value: Cell) => string) => (value: Cell) =>
  value !== null && <span className={value === usual ? 'muted' : undefined}>{text(value)}</span>;
const yesOrNo = (value: Cell) => (value ? 'Yes' : 'No');

const OF_URLS: Record<string, Look> = {
  url: { ...address('URL', 260), grow: true },
  scope: oneOf(92, 'internal', 'external'),
  kind: oneOf(92, 'page', 'resource'),
  status: status('Status'),
  error: { width: 130 },
  indexability: {
    ...oneOf(
      116,
      'indexable',
      'noindex',
      'canonicalised',
      'redirect',
      'blocked',
      'client-error',
      'server-error',
      'no-response',
      'other-status',
    ),
    cell: quietWhen('indexable', (value) => words(String(value))),
  },
  depth: { width: 72 },
  found_on: address('Found on'),
  redirect_to: address('Redirects to'),
  final_url: address('Ends at'),
  canonical: address('Canonical'),
  content_type: { width: 150 },
  title: { width: 220, grow: true },
  description: { width: 320 },
  h1: { label: 'H1', width: 240 },
  robots: { width: 140 },
  words: { width: 76 },
  inlinks: { width: 80 },
  link_score: { width: 100 },
  ttfb_ms: { label: 'Response', width: 96, unit: 'ms', format: milliseconds },
  bytes: { label: 'Size', width: 92, unit: 'bytes', format: fileSize },
  in_sitemap: { width: 104 },
  rendered: { width: 96 },
  template: { width: 180 },
  title_length: { width: 108 },
  description_length: { width: 148 },
  not_crawled: {
    label: 'Why not crawled',
    width: 320,
    choices: Object.keys(SKIP_REASONS),
    cell: (value) => value && <Clipped text={capitalised(SKIP_REASONS[value as SkipReason] ?? String(value))} />,
  },
};

/** Apart from those, since an extractor may have any of these names. */
const OF_OTHERS: Record<string, Look> = {
  ...OF_URLS,
  expected: address('Expected'),
  sitemap: address('Sitemap', 180),
  'links source': { ...address('From', 200), grow: true },
  target: { ...address('To', 200), grow: true },
  anchor: { label: 'Anchor text', width: 180, grow: true },
  rel: { width: 110 },
  region: oneOf(104, 'main', 'navigation', 'header', 'footer', 'aside', 'body'),
  followed: { width: 96, cell: quietWhen(true, yesOrNo) },
  'resources type': oneOf(96, 'image', 'script', 'style', 'font', 'media', 'frame', 'document', 'other'),
  'resources inlinks': { label: 'Used by', width: 88 },
  compressed: { width: 116 },
  width: { width: 76, unit: 'pixels' },
  height: { width: 76, unit: 'pixels' },
  'redirects type': oneOf(108, 'permanent', 'temporary', 'in-page'),
  'redirects status': { ...status('Status'), width: 80 },
  'redirects final_url': { ...address('Ends at'), grow: true },
  final_status: {
    ...status('Final status'),
    width: 116,
    // Without that column, a loop cannot be told from a URL that was not fetched.
    cell: (value, { final_url }) => {
      if (final_url === null) return <Badge tone="bad">Loop</Badge>;
      return (value !== null || final_url) && <StatusBadge status={value as number | null} />;
    },
  },
  hops: { width: 68 },
  loops: { width: 76 },
  chain: { width: 420 },
  path: { width: 420 },
  verdict: { width: 140, cell: (value) => words(String(value)) },
};

/** False for a column of the URL table that was extracted or imported. */
export const isBuiltIn = (name: string): boolean => Object.hasOwn(OF_URLS, name);

export function lookOf(table: TableName, name: string): Look & { label: string } {
  const looks = table === 'urls' ? OF_URLS : OF_OTHERS;
  const key = [`${table} ${name}`, name].find((candidate) => Object.hasOwn(looks, candidate));
  return { label: words(name), ...(key && looks[key]) };
}

export function columnFor(table: TableName, { name, type }: ColumnInfo, siteUrl: string): Column<AnyRow> {
  const { label, width, grow, isUrl, choices, cell, format = type === 'real' ? precise : count } = lookOf(table, name);
  const plain = (value: Cell) => {
    if (value === null) return null;
    if (typeof value === 'number') return format(value);
    if (typeof value === 'boolean') return yesOrNo(value);
    if (isUrl) return <UrlText url={value} siteUrl={siteUrl} />;
    return choices ? words(value) : <Clipped text={value} />;
  };
  return {
    key: name,
    label,
    grow,
    width: width ?? Math.max(type === 'text' ? 200 : 84, 7 * label.length + 44),
    numeric: !cell && (type === 'integer' || type === 'real'),
    // The rows of the view before stay while this one loads, and may lack the column.
    cell: (row) => Object.hasOwn(row, name) && (cell ?? plain)(row[name] ?? null, row),
  };
}
