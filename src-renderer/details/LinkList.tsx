import { Unlink } from 'lucide-react';
import type { LinkRow } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import type { BrowseProps } from '../audit/results.ts';
import { hrefs, showUrl } from '../state/route.ts';
import { TWO_LINE_HEIGHT, TwoLines, UrlText } from '../tables/cells.tsx';
import { RowsTable } from '../tables/RowsTable.tsx';
import { useRows } from '../tables/use-rows.ts';
import { StatusBadge } from '../ui/Badge.tsx';
import { Empty } from '../ui/Empty.tsx';
import type { Column } from '../ui/Table.tsx';

const describe = ({ anchor, region, followed }: LinkRow) =>
  [anchor ? `“${anchor}”` : 'No anchor text', region, !followed && 'not followed'].filter(Boolean).join(' · ');

/** `listed` is the end of each link that is shown; `url` is the other end. */
export function LinkList({ id, siteUrl, url, listed }: BrowseProps & { url: string; listed: 'source' | 'target' }) {
  const inward = listed === 'source';
  const where = { [inward ? 'target' : 'source']: url };
  const rows = useRows(id, { table: 'links', where });
  const columns: Column<LinkRow>[] = [
    {
      key: listed,
      label: inward ? 'Linked from' : 'Links to',
      width: 200,
      grow: true,
      cell: (row) => <TwoLines first={<UrlText url={row[listed]} siteUrl={siteUrl} />} second={describe(row)} />,
    },
  ];
  if (!inward) columns.push({ key: 'status', label: 'Status', width: 124, cell: (row) => <StatusBadge {...row} /> });
  return (
    <>
      <RowsTable
        label={inward ? 'Inlinks' : 'Outlinks'}
        rows={rows}
        columns={columns}
        rowHeight={TWO_LINE_HEIGHT}
        empty={<Empty icon={Unlink} title={inward ? 'No crawled page links here' : 'No links were found on it'} />}
        onOpen={(row) => showUrl(row[listed])}
      />
      {rows?.total ? (
        <footer className="row">
          <span className="muted grow">{counted(rows.total, 'link')}</span>
          <a className="link" href={hrefs.audit(id, 'links', { where })}>
            Sort or export them
          </a>
        </footer>
      ) : null}
    </>
  );
}
