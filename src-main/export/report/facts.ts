import type { Overview } from '../../../src-shared/audit.ts';
import type { ComparisonSummary } from '../../../src-shared/changes.ts';
import type { ReportOptions } from '../../../src-shared/report.ts';
import type { Site } from '../../analysis/site.ts';
import type { TaskBrief } from '../task-briefs.ts';
import type { Html } from './html.ts';

export interface Changes extends ComparisonSummary {
  /** When the earlier audit began. */
  since: string;
}

/** What every section may draw on. Figures are those of the segment, if there is one. */
export interface Facts {
  site: Site;
  /** As a client would call it. */
  siteName: string;
  segment: string | undefined;
  overview: Overview;
  tasks: TaskBrief[];
  changes: Changes | undefined;
  options: ReportOptions;
}

export interface Section {
  /** What it is for, in the contents. */
  about: string;
  /** Without it, there is always something to say. */
  applies?(facts: Facts): boolean | Promise<boolean>;
  write(facts: Facts): Html | Promise<Html>;
}
