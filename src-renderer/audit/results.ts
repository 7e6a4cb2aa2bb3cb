import type { Overview } from '../../src-shared/audit.ts';
import type { CheckInfo } from '../../src-shared/checks.ts';
import type { Project } from '../../src-shared/projects.ts';
import { categoryOf } from '../ui/labels.ts';

/** What the views that also work during a crawl are given. */
export interface BrowseProps {
  id: string;
  siteUrl: string;
  /** Absent while the crawl runs. */
  overview?: Overview;
  segment?: string;
}

/** What every view of an audit's results is given. */
export interface ResultsProps extends BrowseProps {
  project: Project;
  /** Of the chosen segment, if there is one. */
  overview: Overview;
  segment: string | undefined;
}

export const checkTitle = (checks: CheckInfo[], id: string): string =>
  checks.find((check) => check.id === id)?.title ?? id;

export const matchesCheck = ({ id, title }: CheckInfo, sought: string): boolean =>
  `${id} ${categoryOf(id)} ${title}`.toLowerCase().includes(sought.toLowerCase());
