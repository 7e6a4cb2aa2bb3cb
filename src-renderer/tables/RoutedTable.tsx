import type { ComponentProps } from 'react';
import { setParams, showUrl, useRoute } from '../state/route.ts';
import { TWO_LINE_HEIGHT } from './cells.tsx';
import { RowsTable } from './RowsTable.tsx';

type Props<Row> = Pick<ComponentProps<typeof RowsTable<Row>>, 'label' | 'rows' | 'columns' | 'onOpen'>;

/** Two lines for each URL. The route holds its sort, and which URL is open. */
export function RoutedTable<Row extends { url: string }>(props: Props<Row>) {
  const { sort, url } = useRoute((route) => route.params);
  return (
    <RowsTable
      rowHeight={TWO_LINE_HEIGHT}
      sort={sort}
      onSort={(sort) => setParams({ sort })}
      onOpen={(row) => showUrl(row.url)}
      isOpen={(row) => row.url === url}
      {...props}
    />
  );
}
