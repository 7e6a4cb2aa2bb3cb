import { useRef, useState } from 'react';
import { formatScope, getScope, groupComparableAudits, hasScore, isPartial } from '../../src-shared/audit-scopes.ts';
import { type AuditRecord, type AuditSummary, isJudged, type Project } from '../../src-shared/projects.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { compact, count, day, difference, moment, total } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { roundUp } from '../ui/scale.ts';
import { useSize } from '../ui/use-size.ts';

const MARGIN = { left: 38, right: 8, top: 8, bottom: 22 };

interface Measure {
  title: string;
  /** Where the axis ends, if that is fixed. */
  top?: number;
  of(summary: AuditSummary): number | null;
}

const MEASURES: Measure[] = [
  { title: 'Health score', top: 100, of: ({ health }) => health },
  { title: 'Pages crawled', of: ({ pages }) => pages },
  { title: 'Tasks', of: ({ tasks }) => total(tasks) },
];

/** Audits stand evenly apart, since several in one afternoon would otherwise be one dot. */
function Trend({ measure, audits }: { measure: Measure; audits: AuditRecord[] }) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const points = audits.toReversed().flatMap((audit) => {
    const value = audit.summary && measure.of(audit.summary);
    return value === null ? [] : [{ audit, value }];
  });
  const [first, last] = [points[0], points.at(-1)];
  const fullPoints = points.filter(({ audit }) => !isPartial(audit));
  const [current, previous] = (fullPoints.length > 0 ? fullPoints : points).toReversed();
  const top = measure.top ?? roundUp(Math.max(1, ...points.map(({ value }) => value)));
  const x = (index: number) =>
    MARGIN.left + (index / Math.max(1, points.length - 1)) * (width - MARGIN.left - MARGIN.right);
  const y = (value: number) => MARGIN.top + (1 - value / top) * (height - MARGIN.top - MARGIN.bottom);

  return (
    <Card title={measure.title}>
      <p className="row">
        <strong className="trend-now">{current ? count(current.value) : '–'}</strong>
        {current && current !== last ? (
          <span className="muted">in the last full audit</span>
        ) : (
          current &&
          previous && <span className="muted">{difference(previous.value, current.value)} since the audit before</span>
        )}
      </p>
      <div ref={frame} className="trend-chart tone-note">
        <svg width={width} height={height} aria-label={`${measure.title} by audit`}>
          {[0, top].map((tick) => (
            <g key={tick}>
              <line x1={MARGIN.left} x2={width} y1={y(tick)} y2={y(tick)} />
              <text x={MARGIN.left - 10} y={y(tick) + 4} textAnchor="end">
                {compact(tick)}
              </text>
            </g>
          ))}
          <text x={MARGIN.left} y={height - 2}>
            {first && day(first.audit.startedAt)}
          </text>
          <text x={width} y={height - 2} textAnchor="end">
            {last && day(last.audit.startedAt)}
          </text>
          <polyline points={points.map(({ value }, index) => `${x(index)},${y(value)}`).join(' ')} />
          {points.map(({ audit, value }, index) => (
            <a key={audit.id} href={hrefs.audit(audit.id)}>
              <title>{`${moment(audit.startedAt)}: ${count(value)}`}</title>
              <circle className={isPartial(audit) ? 'partial' : undefined} cx={x(index)} cy={y(value)} r={4} />
            </a>
          ))}
        </svg>
      </div>
    </Card>
  );
}

/** Charts one series of comparable audits at a time. Migration tests say nothing about the site's health. */
function TrendCharts({ project }: { project: Project }) {
  const [chosenKey, setChosenKey] = useState<string>();
  const scored = project.audits.filter((audit) => hasScore(audit) && getScope(audit).kind !== 'migration');
  const allSeries = groupComparableAudits(scored).filter((series) => series.length > 1);
  const audits = allSeries.find(([audit]) => getScope(audit).key === chosenKey) ?? allSeries[0];
  if (!audits) return null;
  const scope = getScope(audits[0]);
  const otherCount = project.audits.filter(({ summary }) => summary).length - audits.length;
  return (
    <>
      {allSeries.length > 1 && (
        <div className="row">
          <select aria-label="Audits to chart" value={scope.key} onChange={({ target }) => setChosenKey(target.value)}>
            {allSeries.map((series) => (
              <option key={getScope(series[0]).key} value={getScope(series[0]).key}>
                {formatScope(getScope(series[0]))} · {counted(series.length, 'audit')}
              </option>
            ))}
          </select>
        </div>
      )}
      <div className="trends">
        {MEASURES.map((measure) => (
          <Trend key={measure.title} measure={measure} audits={audits} />
        ))}
      </div>
      {(otherCount > 0 || audits.some(isPartial)) && (
        <p className="muted small">
          {otherCount > 0 &&
            `The charts show the ${count(audits.length)} comparable audits of one kind: ${formatScope(scope)}. `}
          {audits.some(isPartial) && 'A hollow point is an audit of only part of the site.'}
        </p>
      )}
    </>
  );
}

export function Trends({ project }: { project: Project }) {
  const outdated = project.audits.filter((audit) => audit.summary && !isJudged(audit, project)).length;
  const rejudge = <Button onClick={() => call('projects.rejudge', { id: project.id })}>Apply the present rules</Button>;
  return (
    <>
      {outdated > 0 && (
        <Notice tone="note" actions={rejudge}>
          The figures of {counted(outdated, 'audit')} are from before the rules last changed.
        </Notice>
      )}
      <TrendCharts project={project} />
    </>
  );
}
