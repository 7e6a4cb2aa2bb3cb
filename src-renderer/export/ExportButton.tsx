import { TABLE_FORMATS } from '../../src-shared/api/exports.ts';
import type { TableView } from '../../src-shared/tables.ts';
import { call } from '../api/client.ts';
import { MenuItem } from '../ui/Menu.tsx';
import { ExportMenu } from './ExportMenu.tsx';
import { runExport } from './exporting.ts';

const FORMAT_NAMES = { csv: 'CSV', xlsx: 'Excel workbook', json: 'JSON' };

interface Props {
  id: string;
  view: TableView;
  /** The earlier audit, for a view of changes. */
  base?: string;
  disabled?: boolean;
  label?: string;
}

/** Exports exactly the rows of a view. */
export function ExportButton({ id, view, base, disabled, label = 'Export' }: Props) {
  const place = `${id} ${view.table} ${label}`;
  return (
    <ExportMenu place={place} label={label} disabled={disabled}>
      {TABLE_FORMATS.map((format) => (
        <MenuItem
          key={format}
          onSelect={() => runExport(place, (job) => call('exports.table', { id, view, base, format, ...job }))}
        >
          {FORMAT_NAMES[format]}
        </MenuItem>
      ))}
    </ExportMenu>
  );
}
