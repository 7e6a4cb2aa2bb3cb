import { UserError } from '../../src-shared/user-error.ts';
import { matchesSql } from '../store/sql.ts';
import type { Site } from './site.ts';

/** SQL for whether the URL in `column` lies in a segment. With no segment, every URL does. */
export function inSegment({ rules }: Pick<Site, 'rules'>, name: string | undefined, column = 'url'): string {
  if (name === undefined) return 'true';
  const segment = rules.segments.find((candidate) => candidate.name === name);
  if (segment) return matchesSql(column, segment.pattern);
  const known = rules.segments.map((candidate) => candidate.name).join(', ');
  throw new UserError(`This audit has no segment “${name}”${known ? `; it has ${known}` : ''}.`);
}
