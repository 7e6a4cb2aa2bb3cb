import { capitalised } from '../../src-shared/words.ts';
import './findings.css';
import { BellOff, ChevronRight, CircleCheck, CircleDashed, ListChecks } from 'lucide-react';
import { useState } from 'react';
import { type CheckResult, SEVERITIES } from '../../src-shared/checks.ts';
import { acceptedBy, affectedBy, groupChecks } from '../../src-shared/outcomes.ts';
import { matchesCheck, type ResultsProps } from '../audit/results.ts';
import { ExportButton } from '../export/ExportButton.tsx';
import { hrefs, useRoute } from '../state/route.ts';
import { Dot } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import { count } from '../ui/format.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { CheckDetail } from './CheckDetail.tsx';

function Mark({ check }: { check: CheckResult }) {
  if (affectedBy(check) > 0) return <Dot tone={check.severity} />;
  if (acceptedBy(check) > 0) return <BellOff className="muted" />;
  return check.outcome.kind === 'ran' ? <CircleCheck className="passed" /> : <CircleDashed className="muted" />;
}

export function FindingsTab(props: ResultsProps) {
  const { id, overview, segment } = props;
  const asked = useRoute((route) => route.params.check);
  const [filter, setFilter] = useState('');
  const { found, accepted, passed, notRun } = groupChecks(overview.checks);
  const selected = overview.checks.find((check) => check.id === asked) ?? found[0];
  const groups = [
    ...SEVERITIES.map((level) => ({
      name: capitalised(level),
      checks: found.filter(({ severity }) => severity === level),
      open: true,
    })),
    {
      name: 'Not run',
      checks: notRun,
      open: filter !== '' || notRun.some(({ outcome }) => outcome.kind === 'crashed'),
    },
    { name: 'Found, and accepted', checks: accepted, open: filter !== '' },
    { name: 'Passed', checks: passed, open: filter !== '' },
  ]
    .map((group) => ({ ...group, checks: group.checks.filter((check) => matchesCheck(check, filter)) }))
    .filter(({ checks }) => checks.length > 0);

  return (
    <div className="findings">
      <nav className="check-list" aria-label="Checks">
        <div className="row">
          <SearchBox label="Find a check" value={filter} onChange={setFilter} />
          <ExportButton
            id={id}
            view={{ table: 'findings', segment }}
            label="Export all"
            disabled={found.length === 0}
          />
        </div>
        <div className="check-groups">
          {groups.map(({ name, checks, open }) => (
            <details key={name} open={open || checks.some((check) => check === selected)}>
              <summary>
                <ChevronRight /> {name} <span>{checks.length}</span>
              </summary>
              {checks.map((check) => (
                <a
                  key={check.id}
                  className="item"
                  href={hrefs.audit(id, 'findings', { check: check.id })}
                  aria-current={check === selected}
                >
                  <Mark check={check} />
                  <span className="grow">{check.title}</span>
                  {affectedBy(check) > 0 && <span className="muted number">{count(affectedBy(check))}</span>}
                </a>
              ))}
            </details>
          ))}
          {groups.length === 0 && <p className="muted item">No check matches.</p>}
        </div>
      </nav>
      {selected ? (
        <CheckDetail key={selected.id} {...props} check={selected} />
      ) : (
        <Empty icon={ListChecks} title="The checks that ran found nothing">
          <p>
            {passed.length} passed and {notRun.length} did not run. Choose one to see what it looks for.
          </p>
        </Empty>
      )}
    </div>
  );
}
