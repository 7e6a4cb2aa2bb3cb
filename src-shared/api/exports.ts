import { z } from 'zod';
import { ReportOptions, type ReportPreview, type SectionName } from '../report.ts';
import { base64, type Delivery, one, oneSegment, oneView, text, ticket } from './fields.ts';

export const TABLE_FORMATS = ['csv', 'xlsx', 'json'] as const;

/** With a ticket, the export can be asked for its progress, and cancelled. */
const job = { ticket: ticket.optional() };
const semicolons = z.boolean().default(false);
/** `base` is the earlier audit, for what changed. */
const report = oneSegment.extend({ base: z.uuid().optional(), options: ReportOptions.prefault({}) });

/** Files for the user: tables, reports and sitemaps. */
export const exportsInputs = {
  'exports.table': oneView.extend({ ...job, format: z.enum(TABLE_FORMATS).default('csv'), semicolons }),
  'exports.everything': oneSegment.extend({ ...job, format: z.enum(['csv', 'xlsx']), semicolons }),
  'exports.sitemap': oneSegment.extend(job),
  'exports.report': report.extend({ ...job, format: z.enum(['pdf', 'html']) }),
  'exports.progress': z.object({ ticket }),
  'exports.cancel': z.object({ ticket }),
  'exports.ticket': oneSegment.extend({ task: text }),
  'exports.preview': report,
  'exports.reportOptions': one,
  'exports.saveReportOptions': one.extend({ options: ReportOptions }),
  'exports.checkLogo': z.object({ base64 }),
} as const;

/** In rows. */
export interface ExportProgress {
  done: number;
  total: number;
}

export interface ExportsOutputs {
  'exports.table': Delivery;
  'exports.everything': Delivery;
  'exports.sitemap': Delivery & { caveats?: string[] };
  'exports.report': Delivery;
  'exports.progress': ExportProgress | null;
  'exports.ticket': string;
  'exports.preview': ReportPreview & { /** The sections that have something to say. */ offered: SectionName[] };
  'exports.reportOptions': ReportOptions;
}
