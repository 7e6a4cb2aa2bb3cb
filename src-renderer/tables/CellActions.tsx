import { Copy, ExternalLink, Funnel, FunnelX, PanelRight } from 'lucide-react';
import type { Filter, TableName } from '../../src-shared/tables.ts';
import { isWebUrl, openInBrowser } from '../state/browser.ts';
import { copy } from '../state/clipboard.ts';
import { showUrl } from '../state/route.ts';
import { MenuItem, MenuSeparator, PointMenu } from '../ui/Menu.tsx';
import type { CellMenu } from '../ui/Table.tsx';
import { type AnyRow, lookOf } from './columns.tsx';

interface Props extends CellMenu<AnyRow> {
  table: TableName;
  /** The row's own URL, for a cell that holds none. */
  rowUrl: string;
  onFilter(filter: Filter): void;
  onClose(): void;
}

export function CellActions({ table, row, column, rowUrl, onFilter, ...menu }: Props) {
  const { label, isUrl } = lookOf(table, column);
  const value = row[column] ?? null;
  const url = isUrl && value ? String(value) : rowUrl;
  const same: Filter = value === null ? { column, operator: 'empty' } : { column, operator: 'is', value };
  const other: Filter = value === null ? { column, operator: 'filled' } : { column, operator: 'is-not', value };
  return (
    <PointMenu {...menu}>
      <MenuItem icon={PanelRight} onSelect={() => showUrl(url)}>
        Show details
      </MenuItem>
      <MenuItem icon={ExternalLink} disabled={!isWebUrl(url)} onSelect={() => openInBrowser(url)}>
        Open in browser
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => copy(url, 'URL')}>
        Copy URL
      </MenuItem>
      {!isUrl && value !== null && (
        <MenuItem icon={Copy} hint={label} onSelect={() => copy(String(value), label)}>
          Copy this cell
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem icon={Funnel} hint={label} onSelect={() => onFilter(same)}>
        Only rows like this
      </MenuItem>
      <MenuItem icon={FunnelX} hint={label} onSelect={() => onFilter(other)}>
        Hide rows like this
      </MenuItem>
    </PointMenu>
  );
}
