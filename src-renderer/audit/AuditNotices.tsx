import type { Overview } from '../../src-shared/audit.ts';
import type { AuditRecord, AuditState, Fix } from '../../src-shared/projects.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import type { Action } from '../api/use-action.ts';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { QueueNotices } from '../team/QueueNotices.tsx';
import { STATES } from './StateBadge.tsx';

const PARTIAL = 'The results cover only what was crawled';

function explain(state: AuditState): (Problem & { title: string }) | null {
  switch (state.kind) {
    case 'running':
    case 'finished':
      return null;
    case 'blocked':
      return { ...state, title: 'No page could be read.' };
    case 'safeguard':
      return { ...state, title: 'The safeguard paused this crawl.' };
    case 'failed':
      return { ...state, title: 'The crawl could not go on.' };
    case 'paused':
      return { title: 'Paused.', message: `No request is being sent. ${PARTIAL} so far.` };
    case 'interrupted':
      return { title: 'Sitewalk was closed in mid-crawl.', message: `${PARTIAL} until then.` };
    case 'stopped':
      return { title: 'This crawl was stopped early.', message: `${PARTIAL}.` };
    case 'time-budget':
      return { title: 'This crawl reached its time limit.', message: `${PARTIAL}.` };
  }
}

interface Props {
  audit: AuditRecord;
  advice: Overview['advice'] | undefined;
  resume: Action<[Fix]>;
  repeat: Action<[Fix]>;
}

/** Above every tab, so that a partial audit is never taken for a whole one. */
export function AuditNotices({ audit: { id, state }, advice, resume, repeat }: Props) {
  const ending = explain(state);
  // Only a login can be mended in place; any other remedy changes what is audited.
  const mend = (fix: Fix) => (state.kind === 'safeguard' && !fix.remedies && !fix.address ? resume : repeat).run(fix);
  const repeatsEnding = advice?.remedy !== undefined && advice.remedy.kind === ending?.remedy?.kind;
  return (
    <div className="audit-notices stack">
      <QueueNotices id={id} />
      {ending && <ProblemNotice tone={STATES[state.kind].tone} title={ending.title} problem={ending} onFix={mend} />}
      {advice && !repeatsEnding && <ProblemNotice tone="warn" problem={advice} onFix={repeat.run} />}
      {resume.problem && <ProblemNotice tone="bad" title="Not resumed." problem={resume.problem} onFix={resume.run} />}
      {repeat.problem && <ProblemNotice tone="bad" title="Not started." problem={repeat.problem} onFix={repeat.run} />}
    </div>
  );
}
