import { messageOf } from '../../src-shared/user-error.ts';
import type { Circumstances } from '../analysis/site.ts';
import type { PageFacts } from '../page/facts.ts';
import { jsonForSql } from '../store/sql.ts';
import type { PageCheck } from './check.ts';

/** A page check, and its place in the list of all that are run. */
export type Numbered = [number: number, check: PageCheck];

export interface Verdicts {
  /** JSON for a list of `{number, line, ids}`. Most faults are in a template, so many pages share a line. */
  lines: string;
  crashes: [number: number, message: string][];
}

type PageLine = [id: number, url: string, isShell: boolean, textHash: number, facts: PageFacts];

/** `pages` has a line of JSON for each page. */
export function judgePages(checks: Numbered[], site: Circumstances, pages: string): Verdicts {
  const judges = checks.map(([number, check]) => ({ number, check, found: new Map<string, number[]>() }));
  const crashes = new Map<number, string>();
  for (const json of pages.split('\n')) {
    const [id, url, isShell, textHash, facts]: PageLine = JSON.parse(json);
    const page = Object.assign(facts, { url, isShell, textHash });
    for (const { number, check, found } of judges) {
      try {
        const lines = check.find(page, site);
        if (lines.length === 0) continue;
        const distinct = lines.length === 1 ? lines : [...new Set(lines)];
        for (const line of check.recurs ? distinct : [distinct.join('\n')])
          found.get(line)?.push(id) ?? found.set(line, [id]);
      } catch (error) {
        crashes.set(number, messageOf(error));
      }
    }
  }
  const rows = judges.flatMap(({ number, found }) => [...found].map(([line, ids]) => ({ number, line, ids })));
  return { lines: jsonForSql(rows), crashes: [...crashes] };
}
