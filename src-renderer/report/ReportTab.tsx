import { findBaseAudit, getAuditLabel } from '../../src-shared/audit-scopes.ts';
import { auditsBefore } from '../../src-shared/projects.ts';
import './report.css';
import { useRef, useState } from 'react';
import type { Output } from '../../src-shared/contract.ts';
import {
  MAX_NOTES,
  REPORT_SECTIONS,
  type ReportOptions,
  SECTION_NAMES,
  type SectionName,
  USUAL_COLOUR,
} from '../../src-shared/report.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { Failure, Loaded, Loading } from '../ui/Empty.tsx';
import { moment } from '../ui/format.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { PartyFields } from './PartyFields.tsx';
import { Preview } from './Preview.tsx';
import { ReportActions } from './ReportActions.tsx';
import { useReportOptions } from './use-report-options.ts';

const PAPERS = [
  { value: 'a4', label: 'A4' },
  { value: 'letter', label: 'Letter' },
] as const;

function Composer({ id, project, segment, stored }: ResultsProps & { stored: ReportOptions }) {
  const { options, settled, change } = useReportOptions(id, stored);
  const set = (fields: Partial<ReportOptions>) => change((now) => ({ ...now, ...fields }));
  const toggle = (name: SectionName) =>
    set({ omitted: SECTION_NAMES.filter((other) => options.omitted.includes(other) !== (other === name)) });

  const [edited, setEdited] = useState<string>();
  const showing = (part: string) => ({ onFocus: () => setEdited(part), onBlur: () => setEdited(undefined) });

  const earlier = auditsBefore(project, id).filter(({ summary }) => summary !== null);
  const [asked, setAsked] = useState(findBaseAudit(project, id, ({ summary }) => summary !== null)?.id);
  const base = earlier.find((audit) => audit.id === asked)?.id;

  const preview = useQuery('exports.preview', { id, segment, base, options: settled });
  // The last one stays while the next is made, so that the reader keeps their place.
  const shown = useRef<Output<'exports.preview'>>(undefined);
  shown.current = preview.value ?? shown.current;

  return (
    <div className="report-tab">
      <div className="report-options stack">
        <fieldset className="stack" aria-label="Cover" {...showing('.parties')}>
          <PartyFields
            title="Prepared by"
            hint="for all your reports"
            whose="Your"
            party={options.consultant}
            usualColour={USUAL_COLOUR}
            onChange={(fields) => change((now) => ({ ...now, consultant: { ...now.consultant, ...fields } }))}
          />
          <PartyFields
            title="Prepared for"
            hint="for this project"
            whose="Client’s"
            party={options.client}
            usualColour={options.consultant.colour ?? USUAL_COLOUR}
            onChange={(fields) => change((now) => ({ ...now, client: { ...now.client, ...fields } }))}
          />
        </fieldset>
        <div className="row">
          <h2 className="grow">Paper</h2>
          <Segmented label="Paper" value={options.paper} options={PAPERS} onChange={(paper) => set({ paper })} />
        </div>
        {earlier.length > 0 && (
          <div className="row">
            <h2 className="grow">Compare with</h2>
            <select aria-label="Compare with" value={base ?? ''} onChange={({ target }) => setAsked(target.value)}>
              {earlier.map((audit) => (
                <option key={audit.id} value={audit.id}>
                  {moment(audit.startedAt)} · {getAuditLabel(audit)}
                </option>
              ))}
              <option value="">No earlier audit</option>
            </select>
          </div>
        )}
        <fieldset aria-label="Sections">
          <h2>Sections</h2>
          <div className="report-sections">
            {shown.current?.offered.map((name) => (
              <label key={name} className="row">
                <input
                  type="checkbox"
                  aria-label={REPORT_SECTIONS[name]}
                  checked={!options.omitted.includes(name)}
                  onChange={() => toggle(name)}
                />
                {REPORT_SECTIONS[name]}
              </label>
            ))}
          </div>
        </fieldset>
        <fieldset aria-label="Notes" {...showing('#notes')}>
          <h2>
            Your notes <span className="muted small">for this audit</span>
          </h2>
          <textarea
            aria-label="Your notes"
            rows={6}
            maxLength={MAX_NOTES}
            placeholder="They follow the summary. Start a line with # for a heading, or - for a point."
            value={options.notes}
            onChange={({ target }) => set({ notes: target.value })}
          />
        </fieldset>
      </div>
      <div className="fill">
        <ReportActions request={{ id, segment, base, options }} />
        {preview.state === 'failed' ? (
          <Failure message={preview.problem.message} />
        ) : shown.current ? (
          <Preview {...shown.current} edited={edited} />
        ) : (
          <Loading />
        )}
      </div>
    </div>
  );
}

export function ReportTab(props: ResultsProps) {
  const stored = useQuery('exports.reportOptions', { id: props.id });
  return <Loaded query={stored}>{(value) => <Composer key={props.id} {...props} stored={value} />}</Loaded>;
}
