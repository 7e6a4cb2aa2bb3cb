import type { ReactNode } from 'react';
import type { TableView } from '../../src-shared/tables.ts';
import { counted } from '../../src-shared/words.ts';
import { ExportButton } from '../export/ExportButton.tsx';
import { setParams } from '../state/route.ts';
import { SearchBox } from '../ui/SearchBox.tsx';

interface Props {
  id: string;
  view: TableView;
  /** The earlier audit, for a view of changes. */
  base?: string;
  total: number | null | undefined;
  noun: string;
  /** Filters, shown before the search box. */
  children?: ReactNode;
}

/** The bar above a table. Its export holds exactly the rows of the view. */
export function TableTools({ id, view, base, total, noun, children }: Props) {
  return (
    <div className="toolbar">
      {children}
      <SearchBox
        label={`Search ${noun}s`}
        value={view.search ?? ''}
        onChange={(search) => setParams({ search: search || undefined })}
      />
      <output className="muted number">{typeof total === 'number' && counted(total, noun)}</output>
      <ExportButton id={id} view={view} base={base} disabled={!total} />
    </div>
  );
}
