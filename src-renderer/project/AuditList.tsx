import { getAuditLabel } from '../../src-shared/audit-scopes.ts';
import { counted } from '../../src-shared/words.ts';
import './project.css';
import type { AuditRecord } from '../../src-shared/projects.ts';
import { StateBadge } from '../audit/StateBadge.tsx';
import { hrefs } from '../state/route.ts';
import { useLives } from '../state/workspace.ts';
import { SeverityTally } from '../ui/Badge.tsx';
import { count, moment } from '../ui/format.ts';

function PageCount({ audit }: { audit: AuditRecord }) {
  const crawled = useLives((lives) => lives[audit.id]?.progress.byKind.pages);
  const pages = audit.summary?.pages ?? crawled;
  return <span className="number muted">{pages !== undefined && counted(pages, 'page')}</span>;
}

/** An entry without a name is known by its date. */
export function AuditList({ entries }: { entries: { audit: AuditRecord; name?: string }[] }) {
  return (
    <div className="panel audit-list">
      {entries.map(({ audit, name }) => (
        <a key={audit.id} href={hrefs.audit(audit.id)}>
          <span>
            <strong className="clip">{name ?? moment(audit.startedAt)}</strong>
            <span className="clip muted small">
              {getAuditLabel(audit)} · {name ? moment(audit.startedAt) : audit.siteUrl}
            </span>
          </span>
          <span className="audit-tasks muted small" title="Tasks">
            {audit.summary && <SeverityTally counts={audit.summary.tasks} />}
          </span>
          <span className="number muted">
            {typeof audit.summary?.health === 'number' && `Health ${count(audit.summary.health)}`}
          </span>
          <PageCount audit={audit} />
          <StateBadge state={audit.state} />
        </a>
      ))}
    </div>
  );
}
