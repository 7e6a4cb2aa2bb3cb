import type { Overview } from '../../src-shared/audit.ts';
import type { ChangeKind } from '../../src-shared/changes.ts';
import type { ChangeRow } from '../../src-shared/tables.ts';
import { checkTitle, type ResultsProps } from '../audit/results.ts';
import { setParams, useRoute } from '../state/route.ts';
import { Clipped, TwoLines, UrlText } from '../tables/cells.tsx';
import { FilterChips } from '../tables/FilterChips.tsx';
import { RoutedTable } from '../tables/RoutedTable.tsx';
import { TableTools } from '../tables/TableTools.tsx';
import { useRows } from '../tables/use-rows.ts';
import { Badge } from '../ui/Badge.tsx';
import { shortUrlsIn, words } from '../ui/format.ts';
import type { Column } from '../ui/Table.tsx';
import { KINDS } from './change-kinds.ts';

function Values({ before, after, field, siteUrl }: ChangeRow & { siteUrl: string }) {
  // For a field, an absent value is itself the news.
  const line = (label: string, value: string | null) =>
    (value || field) && (
      <div className="clip small">
        <span className="change-when muted">{label}</span>
        {value ? <Clipped text={shortUrlsIn(value, siteUrl)} /> : <span className="muted">None</span>}
      </div>
    );
  return (
    <>
      {line('Before', before)}
      {line('Now', after)}
    </>
  );
}

const columnsFor = ({ siteUrl, checks }: Overview): Column<ChangeRow>[] => [
  {
    key: 'change',
    label: 'Change',
    width: 128,
    cell: ({ change }) => <Badge tone={KINDS[change].tone}>{KINDS[change].label}</Badge>,
  },
  {
    key: 'url',
    label: 'URL',
    width: 220,
    grow: true,
    cell: ({ url, check, field }) => (
      <TwoLines
        first={<UrlText url={url} siteUrl={siteUrl} />}
        second={check ? checkTitle(checks, check) : field && words(field)}
      />
    ),
  },
  {
    key: 'after',
    label: 'Before and now',
    width: 220,
    grow: true,
    cell: (row) => <Values {...row} siteUrl={siteUrl} />,
  },
];

export function ChangesTable({ id, overview, segment, base }: ResultsProps & { base: string }) {
  const { where = {}, search, sort } = useRoute((route) => route.params);
  const { change, ...others } = where;
  const view = { table: 'changes', segment, where, search, sort } as const;
  const rows = useRows(id, view, base);
  return (
    <div className="check-detail fill">
      <TableTools id={id} view={view} base={base} total={rows?.total} noun="change">
        <select
          aria-label="Kind of change"
          value={String(change ?? '')}
          onChange={({ target: { value } }) => setParams({ where: value ? { ...others, change: value } : others })}
        >
          <option value="">All changes</option>
          {(Object.keys(KINDS) as ChangeKind[]).map((kind) => (
            <option key={kind} value={kind}>
              {KINDS[kind].plural}
            </option>
          ))}
        </select>
        <FilterChips where={where} shown={{ change: null }} checks={overview.checks} />
      </TableTools>
      <RoutedTable label="Changes" rows={rows} columns={columnsFor(overview)} />
    </div>
  );
}
