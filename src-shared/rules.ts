import { z } from 'zod';
import { CATEGORIES, SEVERITIES } from './checks.ts';
import { THRESHOLDS, type ThresholdName, WORD_LISTS, type WordListName } from './thresholds.ts';

const text = z.string().trim().min(1).max(8_000);
const namesOf = <Name extends string>(table: Record<Name, unknown>) => z.enum(Object.keys(table) as [Name, ...Name[]]);

export const Acceptance = z.object({
  /** A check's id, or a whole category as `titles/*`. */
  check: text,
  /** A full URL or a path, in which `*` stands for anything. */
  url: text,
  reason: text,
});
export type Acceptance = z.infer<typeof Acceptance>;

/** How a project's audits are judged. Changing them needs no new crawl. */
export const Rules = z.strictObject({
  skipCategories: z.array(z.enum(CATEGORIES)).default([]),
  /** By check id. */
  severities: z.record(text, z.enum(SEVERITIES)).default({}),
  thresholds: z.partialRecord(namesOf<ThresholdName>(THRESHOLDS), z.number().min(0).max(1e9)).default({}),
  wordLists: z.partialRecord(namesOf<WordListName>(WORD_LISTS), z.array(text).max(500)).default({}),
  accepted: z.array(Acceptance).max(10_000).default([]),
  /** A pattern is a regular expression, as for include and exclude. Segments may overlap. */
  segments: z
    .array(z.object({ name: text.max(100), pattern: text }))
    .max(100)
    .default([]),
});
export type Rules = z.infer<typeof Rules>;
export type RulesInput = z.input<typeof Rules>;
