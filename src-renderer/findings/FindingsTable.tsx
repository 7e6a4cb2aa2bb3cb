import { BellOff } from 'lucide-react';
import { useState } from 'react';
import type { FindingRow } from '../../src-shared/tables.ts';
import { AcceptDialog } from '../accepted/AcceptDialog.tsx';
import { checkTitle, type ResultsProps } from '../audit/results.ts';
import { browseUrl, useRoute, type Where } from '../state/route.ts';
import { TwoLines, UrlText } from '../tables/cells.tsx';
import { RoutedTable } from '../tables/RoutedTable.tsx';
import { TableTools } from '../tables/TableTools.tsx';
import { useRows } from '../tables/use-rows.ts';
import { Badge } from '../ui/Badge.tsx';
import { linesOf, shortUrlsIn } from '../ui/format.ts';
import type { Column } from '../ui/Table.tsx';

interface Props extends ResultsProps {
  where: Where;
  /** Whether the rows are of several checks, so that each must name its own. */
  mixed?: boolean;
}

/** The findings of a check or of a task, each of which can be accepted. */
export function FindingsTable({ where, mixed, ...results }: Props) {
  const { id, overview, segment } = results;
  const { search, sort } = useRoute((route) => route.params);
  const [accepting, setAccepting] = useState<FindingRow | null>(null);
  const view = { table: 'findings', segment, where, search, sort } as const;
  const rows = useRows(id, view);

  function cell(row: FindingRow) {
    const [first, ...others] = linesOf(shortUrlsIn(row.evidence, overview.siteUrl));
    const second = [mixed && checkTitle(overview.checks, row.check), first].filter(Boolean).join(' · ');
    return (
      <div className="row">
        <div className="grow">
          <TwoLines
            first={<UrlText url={row.url} siteUrl={overview.siteUrl} />}
            second={<span title={second}>{second}</span>}
          />
        </div>
        {others.length > 0 && <Badge>{others.length} more</Badge>}
        <button
          type="button"
          className="button quiet row-action"
          onClick={(event) => {
            event.stopPropagation();
            setAccepting(row);
          }}
        >
          <BellOff /> Accept
        </button>
      </div>
    );
  }
  const columns: Column<FindingRow>[] = [{ key: 'url', label: 'URL and evidence', width: 300, grow: true, cell }];

  return (
    <>
      <TableTools id={id} view={view} total={rows?.total} noun={mixed ? 'finding' : 'URL'} />
      <RoutedTable label="Affected URLs" rows={rows} columns={columns} onOpen={(row) => browseUrl(row.url)} />
      {accepting && <AcceptDialog {...results} finding={accepting} onClose={() => setAccepting(null)} />}
    </>
  );
}
