import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Failure, Loading } from '../ui/Empty.tsx';
import { Table, type TableProps } from '../ui/Table.tsx';
import type { RowSource } from './use-rows.ts';

interface Props<Row> extends Omit<TableProps<Row>, 'total' | 'rowAt' | 'onWindow' | 'contentKey'> {
  rows: RowSource<Row> | null;
  /** Replaces the usual words for a view without rows. */
  empty?: ReactNode;
}

/** A table of an audit's rows, with its loading, failed and empty states. */
export function RowsTable<Row>({ rows, empty, ...table }: Props<Row>) {
  if (!rows) return <Loading />;
  if (rows.problem) return <Failure message={rows.problem.message} />;
  if (!rows.total) return empty || <Empty icon={SearchX} title="Nothing matches" />;
  return (
    <Table
      {...table}
      busy={rows.outdated}
      contentKey={rows.key}
      total={rows.total}
      rowAt={rows.rowAt}
      onWindow={rows.onWindow}
    />
  );
}
