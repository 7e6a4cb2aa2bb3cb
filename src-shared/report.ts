import { z } from 'zod';

/** In the order of the report. The cover and the contents are always there; a section with nothing to say is not. */
export const REPORT_SECTIONS = {
  summary: 'Summary',
  notes: 'Notes',
  changes: 'What changed',
  migration: 'Migration test',
  traffic: 'Traffic at risk',
  tasks: 'What to fix',
  charts: 'The site in figures',
  map: 'Crawl map',
  passed: 'What passed',
  accepted: 'Accepted findings',
  coverage: 'What the audit covered',
} as const;
export type SectionName = keyof typeof REPORT_SECTIONS;
export const SECTION_NAMES = Object.keys(REPORT_SECTIONS) as SectionName[];

export const PAPERS = ['a4', 'letter'] as const;
export const MAX_LOGO_BYTES = 2_000_000;
export const MAX_NOTES = 50_000;
export const MAX_NAME = 100;
export const USUAL_COLOUR = '#14453d';

export const Colour = z.string().regex(/^#[\da-f]{6}$/i);

const Party = z
  .object({
    name: z.string().max(MAX_NAME).default(''),
    colour: Colour.nullable().default(null),
    /** The bytes of an image, in base64. */
    logo: z
      .string()
      .max(Math.ceil(MAX_LOGO_BYTES / 3) * 4)
      .nullable()
      .default(null),
  })
  .prefault({});
export type Party = z.infer<typeof Party>;

/** All that the consultant decides about a report, beside which audit and segment it is of. */
export const ReportOptions = z.object({
  consultant: Party,
  client: Party,
  paper: z.enum(PAPERS).default('a4'),
  omitted: z.array(z.enum(SECTION_NAMES)).default([]),
  notes: z.string().max(MAX_NOTES).default(''),
});
export type ReportOptions = z.infer<typeof ReportOptions>;

export interface ReportPreview {
  /** Holds no script, and refers to nothing outside itself. */
  body: string;
  css: string;
}
