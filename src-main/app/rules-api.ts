import { isDeepStrictEqual } from 'node:util';
import type { Api } from '../../src-shared/contract.ts';
import { catalogue, infoOf } from '../checks/catalogue.ts';
import { checkRules } from './judge.ts';
import type { Services } from './services.ts';

type RulesApi = Pick<Api, 'app.checks' | 'projects.setRules' | 'projects.rejudge'>;

/** How a project's audits are judged. */
export function rulesApi({ projects, judgements, emit }: Services): RulesApi {
  return {
    'app.checks': async () => catalogue().map(infoOf),

    async 'projects.setRules'({ id, rules }) {
      const checked = checkRules(rules);
      if (isDeepStrictEqual(checked, projects.project(id).rules)) return;
      await projects.setRules(id, checked);
      emit({ type: 'revised' });
    },

    async 'projects.rejudge'({ id }) {
      for (const audit of projects.project(id).audits) {
        if (audit.state.kind !== 'running') await judgements.bringUpToDate(audit.id);
      }
    },
  };
}
