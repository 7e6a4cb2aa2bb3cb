import type { CheckInfo } from '../../src-shared/checks.ts';
import type { Circumstances, Site } from '../analysis/site.ts';
import type { Mark, PageFacts } from '../page/facts.ts';

export interface Finding {
  url: string;
  evidence: string;
}

/** An internal HTML page that is no redirect. */
export interface Page extends PageFacts {
  url: string;
  textHash: number;
  /** Its content comes by script, and it was not rendered, so nothing is known of that content. */
  isShell: boolean;
}

/** Returns what the audit lacks, as a phrase, or null if the check can run. */
export type Condition = (site: Site) => string | null | Promise<string | null>;

/** A condition that makes no query, and so can be asked before there is a report. */
export type Precondition = (site: Site) => string | null;

interface Described extends CheckInfo {
  needs?: Condition[];
}

/** Judges each page by its own facts, and returns a line of evidence for each instance. */
export interface PageCheck extends CheckInfo {
  needs?: Precondition[];
  /** Indexable pages alone, unless this says otherwise. */
  appliesTo?: 'every-page';
  /** The same line on several pages is the same thing, such as one image, so tasks group by it. */
  recurs?: boolean;
  find: (page: Page, site: Circumstances) => string[];
}

/**
 * A query over `report` and `links` that gives `id` and `line`: a URL, and one instance on it. For a fault in a
 * reference it also gives `subject`, the target's URL, and may give `region`; tasks group by those.
 */
export interface QueryCheck extends Described {
  sql: string | ((site: Site) => string);
}

export interface SiteCheck extends Described {
  inspect(site: Site): Finding[] | Promise<Finding[]>;
}

export type Check = PageCheck | QueryCheck | SiteCheck;

const NONE: string[] = [];

export const when = (isFaulty: unknown, evidence: string): string[] => (isFaulty ? [evidence] : NONE);

/** The instances that the extractor noted. */
export const marked =
  (mark: Mark, word: (instance: string) => string = String) =>
  ({ marks }: Page): string[] =>
    marks[mark]?.map(word) ?? NONE;

export const quote = (text: string): string => `“${text}”`;
