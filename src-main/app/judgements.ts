import { isDeepStrictEqual } from 'node:util';
import { isJudged } from '../../src-shared/projects.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Comparison } from './compare.ts';
import { rejudge } from './judge.ts';
import type { Projects } from './projects.ts';
import type { Results } from './results.ts';
import type { ResultsShelf } from './results-shelf.ts';

/** Sees that an audit is judged by its project's present rules before anything is read from it. */
export function createJudgements(projects: Projects, shelf: ResultsShelf) {
  const judging = new Map<string, Promise<void>>();
  const overviewOf = (id: string) => shelf.read(id, (results) => results.overview());

  async function judge(id: string): Promise<void> {
    const { rules, revision } = projects.ownerOf(id);
    let overview = await overviewOf(id);
    if (!isDeepStrictEqual(overview.rules, rules)) {
      await shelf.edit(id, (file) => rejudge(file, rules));
      overview = await overviewOf(id);
    }
    const { totals, health, tasks, coverage } = overview;
    const summary = { pages: totals.pages, health, tasks, complete: coverage.complete, revision };
    await projects.update(id, { summary });
  }

  async function bringUpToDate(id: string): Promise<void> {
    // The rules may change again while it is being judged.
    while (!isJudged(projects.audit(id), projects.ownerOf(id))) {
      if (!judging.has(id))
        judging.set(
          id,
          judge(id).finally(() => judging.delete(id)),
        );
      await judging.get(id);
    }
  }

  return {
    bringUpToDate,

    async read<Value>(id: string, query: (results: Results) => Promise<Value>): Promise<Value> {
      await bringUpToDate(id);
      return shelf.read(id, query);
    },

    /** Audits of one project are judged alike, so that a changed rule never reads as a changed site. */
    async compare<Value>(
      older: string | undefined,
      newer: string,
      query: (comparison: Comparison) => Promise<Value>,
    ): Promise<Value> {
      if (!older || older === newer) {
        throw new UserError('Choose another audit to compare with.');
      }
      await bringUpToDate(older);
      await bringUpToDate(newer);
      return shelf.compare(older, newer, query);
    },
  };
}
export type Judgements = ReturnType<typeof createJudgements>;
