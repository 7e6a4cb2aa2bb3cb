import '../findings/findings.css';
import './accepted.css';
import { BellOff, Undo2 } from 'lucide-react';
import type { Overview } from '../../src-shared/audit.ts';
import type { AcceptedRow } from '../../src-shared/tables.ts';
import { checkTitle, type ResultsProps } from '../audit/results.ts';
import { useRoute } from '../state/route.ts';
import { Clipped, TwoLines, UrlText } from '../tables/cells.tsx';
import { FilterChips } from '../tables/FilterChips.tsx';
import { RoutedTable } from '../tables/RoutedTable.tsx';
import { TableTools } from '../tables/TableTools.tsx';
import { useRows } from '../tables/use-rows.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { linesOf } from '../ui/format.ts';
import { categoryOf } from '../ui/labels.ts';
import type { Column } from '../ui/Table.tsx';
import { takeBack } from './acceptances.ts';

const columnsFor = ({ siteUrl, checks }: Overview): Column<AcceptedRow>[] => [
  {
    key: 'url',
    label: 'URL and evidence',
    width: 260,
    grow: true,
    cell: ({ url, evidence }) => (
      <TwoLines first={<UrlText url={url} siteUrl={siteUrl} />} second={linesOf(evidence)[0]} />
    ),
  },
  {
    key: 'check',
    label: 'Check and reason',
    width: 260,
    grow: true,
    cell: ({ check, reason }) => <TwoLines first={checkTitle(checks, check)} second={<Clipped text={reason} />} />,
  },
];

function Acceptances(results: ResultsProps) {
  return (
    <section className="check-list" aria-label="What this project accepts">
      <h2 className="acceptances-title">What this project accepts</h2>
      <ul className="acceptances">
        {results.project.rules.accepted.map(({ check, url, reason }) => (
          <li key={`${check} ${url}`} className="panel">
            <strong>
              {check.endsWith('/*')
                ? `Every check under ${categoryOf(check)}`
                : checkTitle(results.overview.checks, check)}
            </strong>
            {url === '*' ? <span>On every URL</span> : <code className="wrap">{url}</code>}
            <div className="row">
              <p className="muted wrap grow">{reason}</p>
              <Button kind="quiet" icon={Undo2} onClick={() => takeBack(results, { check, url })}>
                Take back
              </Button>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function AcceptedFindings({ id, overview, segment }: ResultsProps) {
  const { where = {}, search, sort } = useRoute((route) => route.params);
  const view = { table: 'accepted', segment, where, search, sort } as const;
  const rows = useRows(id, view);
  return (
    <div className="check-detail fill">
      <TableTools id={id} view={view} total={rows?.total} noun="finding">
        <FilterChips where={where} checks={overview.checks} />
      </TableTools>
      <RoutedTable label="Accepted findings" rows={rows} columns={columnsFor(overview)} />
    </div>
  );
}

export function AcceptedTab(props: ResultsProps) {
  if (props.project.rules.accepted.length === 0) {
    return (
      <Empty icon={BellOff} title="Nothing is accepted">
        <p>
          Where a finding is deliberate, press Accept beside it under Tasks or Findings. It is then listed here with
          your reason, in every audit of this project.
        </p>
      </Empty>
    );
  }
  return (
    <div className="findings">
      <Acceptances {...props} />
      <AcceptedFindings {...props} />
    </div>
  );
}
