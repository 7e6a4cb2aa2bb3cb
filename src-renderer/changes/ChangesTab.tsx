import { findBaseAudit, getAuditLabel } from '../../src-shared/audit-scopes.ts';
import { auditsBefore } from '../../src-shared/projects.ts';
import { counted } from '../../src-shared/words.ts';
import '../findings/findings.css';
import './changes.css';
import { Equal, GitCompareArrows } from 'lucide-react';
import { CHANGE_KINDS, type ComparisonSummary } from '../../src-shared/changes.ts';
import type { AuditRecord } from '../../src-shared/projects.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { go, hrefs, useRoute, type Where } from '../state/route.ts';
import { useProjects } from '../state/workspace.ts';
import { Badge } from '../ui/Badge.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { count, difference, moment, total } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Stat } from '../ui/Stat.tsx';
import { ChangesTable } from './ChangesTable.tsx';
import { KINDS } from './change-kinds.ts';

interface Props {
  summary: ComparisonSummary;
  hrefOf(where: Where): string;
}

function Figures({ summary: { counts, health, newlyExcluded }, hrefOf }: Props) {
  const { before, after } = health;
  const seeThem = (
    <a className="button plain" href={hrefOf({ newly_excluded: true })}>
      See which
    </a>
  );
  return (
    <div className="changes-figures stack">
      {newlyExcluded > 0 && (
        <Notice tone="bad" title={`${counted(newlyExcluded, 'page')} can no longer be indexed.`} actions={seeThem}>
          Indexable in the earlier audit, and now blocked, noindex or canonicalised.
        </Notice>
      )}
      <div className="stats">
        <Stat
          label="Health score"
          value={after === null ? '–' : count(after)}
          note={before === null || after === null ? undefined : difference(before, after)}
        />
        {CHANGE_KINDS.map((change) => (
          <Stat key={change} label={KINDS[change].plural} value={count(counts[change])} href={hrefOf({ change })} />
        ))}
      </div>
    </div>
  );
}

function ChangedChecks({ summary, hrefOf }: Props) {
  const chosen = useRoute((route) => route.params.where?.check);
  return (
    <nav className="check-list changed-checks" aria-label="Checks that changed">
      <h2>By check</h2>
      <div className="check-groups">
        {summary.checks.map(({ check, title, fixed, notChecked, new: added }) => (
          <a key={check} className="item" href={hrefOf({ check })} aria-current={check === chosen}>
            {title}
            <span className="changed-counts">
              {added > 0 && <Badge tone={KINDS.new.tone}>{count(added)} new</Badge>}
              {fixed > 0 && <Badge tone={KINDS.fixed.tone}>{count(fixed)} fixed</Badge>}
              {notChecked > 0 && <Badge>{count(notChecked)} not checked</Badge>}
            </span>
          </a>
        ))}
        {summary.checks.length === 0 && <p className="muted item">No finding came or went.</p>}
      </div>
    </nav>
  );
}

const isAtRest = ({ state }: AuditRecord) => state.kind !== 'running';

export function ChangesTab(props: ResultsProps) {
  const { id, project, segment } = props;
  const asked = useRoute((route) => route.params.base);
  const earlier = auditsBefore(project, id).filter(isAtRest);
  const others = useProjects().filter((other) => other.id !== project.id && other.audits.some(isAtRest));
  const owner = others.find((other) => other.audits.some((audit) => audit.id === asked && isAtRest(audit)));
  const base = owner ? asked : (earlier.find((audit) => audit.id === asked) ?? findBaseAudit(project, id))?.id;
  const comparison = useQuery('results.compare', base ? { id, base, segment } : null);

  const options = (records: AuditRecord[]) =>
    records.map((audit) => (
      <option key={audit.id} value={audit.id}>
        {moment(audit.startedAt)} · {getAuditLabel(audit)}
        {audit.summary && ` · ${counted(audit.summary.pages, 'page')}`}
      </option>
    ));
  const picker = (
    <select
      aria-label="Earlier audit"
      value={base ?? ''}
      onChange={({ target }) => go(hrefs.audit(id, 'changes', { base: target.value }))}
    >
      {!base && (
        <option value="">{earlier.length > 0 ? 'Compare with another audit…' : 'Compare with another site…'}</option>
      )}
      {options(earlier)}
      {others.map((other) => (
        <optgroup key={other.id} label={other.name}>
          {options(other.audits.filter(isAtRest))}
        </optgroup>
      ))}
    </select>
  );

  if (!base) {
    return (
      <Empty
        icon={GitCompareArrows}
        title={`There is no earlier audit ${earlier.length > 0 ? 'of the same kind ' : ''}to compare with`}
      >
        <p>Audit this site again, and the later audit shows here what is new, fixed and changed.</p>
        {earlier.length + others.length > 0 && picker}
      </Empty>
    );
  }
  const hrefOf = (where: Where) => hrefs.audit(id, 'changes', { base, where });
  return (
    <>
      {owner && JSON.stringify(owner.rules) !== JSON.stringify(project.rules) && (
        <div className="audit-notices stack">
          <Notice tone="warn">
            The two projects have different rules, so a finding may come or go for that reason alone.
          </Notice>
        </div>
      )}
      <div className="changes-base row">
        <strong>Compared with{owner && ` ${owner.name},`}</strong>
        {picker}
        {Boolean(comparison.value?.counts['not-checked']) && (
          <p className="muted grow number">
            Not checked is not fixed: this audit did not reach the page, or did not run the check on it.
          </p>
        )}
      </div>
      <Loaded query={comparison}>
        {(summary) => (
          <>
            <Figures summary={summary} hrefOf={hrefOf} />
            {total(summary.counts) > 0 ? (
              <div className="findings changes">
                <ChangedChecks summary={summary} hrefOf={hrefOf} />
                <ChangesTable {...props} base={base} />
              </div>
            ) : (
              <Empty icon={Equal} title={segment ? 'Nothing changed in this segment' : 'Nothing changed'} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
