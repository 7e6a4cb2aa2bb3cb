import { z } from 'zod';
import type { Overview, References, RenderComparison, SitemapFile, Snapshot, UrlEvidence } from '../audit.ts';
import type { ComparisonSummary } from '../changes.ts';
import { type ColumnInfo, type RowPage, type Rows, SavedView, type TableName, TableView } from '../tables.ts';
import { credentials, nothing, one, oneSegment, oneUrl, oneView, text } from './fields.ts';

/** Reading an audit. */
export const resultsInputs = {
  'results.overview': oneSegment,
  'results.rows': oneView.extend({ offset: z.int().min(0), limit: z.int().min(1).max(1_000) }),
  'results.columns': one.extend({ table: TableView.shape.table }),
  'results.compare': oneSegment.extend({ base: z.uuid() }),
  'results.verify': one.extend({ task: text, credentials }),
  'results.cancelVerify': one.extend({ task: text }),
  'results.explain': oneUrl,
  'results.evidence': oneUrl,
  'results.references': oneUrl.extend({ inward: z.boolean() }),
  'results.sitemaps': one,
  /** Makes the first sort of all the links quick. */
  'results.prepareLinks': oneSegment,
  /** While an audit runs, its URLs and links are read as they were at the last call of this. */
  'results.snapshot': one,
  'results.views': nothing,
  'results.saveView': SavedView,
  'results.deleteView': z.object({ table: TableView.shape.table, name: text }),
  'results.robotsText': one,
  'results.rendering': oneUrl,
  'results.screenshot': oneUrl,
} as const;

export interface ResultsOutputs {
  'results.overview': Overview;
  'results.rows': RowPage<Rows[TableName]>;
  'results.columns': ColumnInfo[];
  'results.compare': ComparisonSummary;
  'results.explain': string;
  'results.evidence': UrlEvidence;
  'results.references': References;
  'results.sitemaps': SitemapFile[];
  'results.snapshot': Snapshot;
  'results.views': SavedView[];
  'results.saveView': SavedView[];
  'results.deleteView': SavedView[];
  'results.robotsText': string | null;
  'results.rendering': RenderComparison | null;
  'results.screenshot': { pngBase64: string };
}
