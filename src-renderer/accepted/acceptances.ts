import type { Acceptance } from '../../src-shared/rules.ts';
import { call } from '../api/client.ts';
import type { ResultsProps } from '../audit/results.ts';

type Target = Pick<Acceptance, 'check' | 'url'>;

async function save({ id, project }: ResultsProps, dropped: Target, added: Acceptance[]): Promise<void> {
  const others = project.rules.accepted.filter(({ check, url }) => check !== dropped.check || url !== dropped.url);
  await call('projects.setRules', { id: project.id, rules: { ...project.rules, accepted: [...others, ...added] } });
  // Judging a large audit takes a while, during which the old figures must not look like the outcome.
  await call('results.overview', { id });
}

export const accept = (results: ResultsProps, acceptance: Acceptance) => save(results, acceptance, [acceptance]);
export const takeBack = (results: ResultsProps, acceptance: Target) => save(results, acceptance, []);
