import { BellOff, CircleAlert, CircleCheck, CircleDashed } from 'lucide-react';
import type { CheckInfo, CheckResult } from '../../src-shared/checks.ts';
import { acceptedBy, affectedBy } from '../../src-shared/outcomes.ts';
import { capitalised, counted } from '../../src-shared/words.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs } from '../state/route.ts';
import { Badge, SeverityBadge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { count } from '../ui/format.ts';
import { categoryOf } from '../ui/labels.ts';
import { FindingsTable } from './FindingsTable.tsx';

type Props = ResultsProps & { check: CheckResult };

export function CheckWords({ check: { why, fix } }: { check: CheckInfo }) {
  return (
    <div className="check-words">
      <div>
        <h3>Why it matters</h3>
        <p>{why}</p>
      </div>
      <div>
        <h3>How to fix it</h3>
        <p>{fix}</p>
      </div>
    </div>
  );
}

function Outcome(props: Props) {
  const { outcome } = props.check;
  if (outcome.kind === 'ran') {
    if (outcome.affected > 0) return <FindingsTable {...props} where={{ check: props.check.id }} />;
    if (outcome.accepted) {
      return (
        <Empty icon={BellOff} title="Found, and accepted">
          <p>This check found a fault on {counted(outcome.accepted, 'URL')}, which the project accepts.</p>
        </Empty>
      );
    }
    return (
      <Empty icon={CircleCheck} title="Passed">
        <p>This check ran on what was crawled, and found nothing{props.segment && ' in this segment'}.</p>
      </Empty>
    );
  }
  const skipped = outcome.kind === 'skipped';
  return (
    <Empty icon={skipped ? CircleDashed : CircleAlert} title={skipped ? 'Not run' : 'Not run: the check itself failed'}>
      <p>{capitalised(skipped ? outcome.reason : outcome.message).replace(/\.?$/, '.')}</p>
      <p>Not run is not passed: this audit says nothing about this fault.</p>
    </Empty>
  );
}

export function CheckDetail(props: Props) {
  const { id, title, severity, outcome } = props.check;
  const accepted = acceptedBy(props.check);
  return (
    <section className="check-detail fill" aria-label={title}>
      <header className="stack">
        <div className="row">
          <h2>{title}</h2>
          {affectedBy(props.check) > 0 && <SeverityBadge severity={severity} />}
          {outcome.kind !== 'ran' && <Badge>Not run</Badge>}
          {accepted > 0 && (
            <a className="chip" href={hrefs.audit(props.id, 'accepted', { where: { check: id } })}>
              {count(accepted)} accepted
            </a>
          )}
          <span className="muted small grow number" title={id}>
            {categoryOf(id)}
          </span>
        </div>
        <CheckWords check={props.check} />
      </header>
      <Outcome {...props} />
    </section>
  );
}
