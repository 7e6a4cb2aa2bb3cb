import type { Api, AppEvent, Method } from '../../src-shared/contract.ts';
import type { AuditRecord } from '../../src-shared/projects.ts';
import type { AuditFiles } from './audit-files.ts';
import type { Host } from './host.ts';
import type { Judgements } from './judgements.ts';
import type { Launcher } from './launcher.ts';
import type { Projects } from './projects.ts';
import type { ResultsShelf } from './results-shelf.ts';
import type { Runs } from './runs.ts';

export interface CoreServices {
  host: Host;
  projects: Projects;
  files: AuditFiles;
  shelf: ResultsShelf;
  judgements: Judgements;
  runs: Runs;
  emit(event: AppEvent): void;
}

/** What the parts of the API are built from. */
export interface Services extends CoreServices {
  launcher: Launcher;
}

export type ApiPart<Prefix extends string> = Pick<Api, Extract<Method, `${Prefix}.${string}`>>;

/** Such as `example.com-2027-01-31-urls.csv`: safe on every file system. */
export function fileNameFor({ sample, siteUrl, startedAt }: AuditRecord, ending: string): string {
  const site = sample ? 'sample-shop' : new URL(siteUrl).hostname;
  return `${site}-${startedAt.slice(0, 10)}${ending}`.replace(/[^\w.-]+/g, '-');
}
