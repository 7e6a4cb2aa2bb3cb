import './export.css';
import { FileDown, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { count } from '../ui/format.ts';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { useExports, useSemicolons } from './exporting.ts';

/** Shows its children, or in their stead the export that was started at that place. */
export function UnlessExporting({ place, children }: { place: string; children: ReactNode }) {
  const running = useExports((all) => all[place]);
  if (!running) return children;
  const { ticket, done, total } = running;
  return (
    <div className="exporting row" title={total > 0 ? `${count(done)} of ${count(total)} rows` : undefined}>
      <progress aria-label="Export" max={total || 1} value={total > 0 ? done : undefined} />
      {total > 0 && <span className="muted small number">{Math.floor((100 * done) / total)}%</span>}
      <Button kind="quiet" icon={X} label="Cancel the export" onClick={() => call('exports.cancel', { ticket })} />
    </div>
  );
}

interface Props {
  place: string;
  label: string;
  disabled?: boolean;
  /** An item for each thing that can be exported. */
  children: ReactNode;
}

export function ExportMenu({ place, label, disabled, children }: Props) {
  const { semicolons } = useSemicolons();
  return (
    <UnlessExporting place={place}>
      <Menu
        trigger={
          <Button icon={FileDown} disabled={disabled}>
            {label}
          </Button>
        }
      >
        {children}
        <MenuSeparator />
        <MenuItem hint={semicolons ? 'On' : 'Off'} onSelect={() => useSemicolons.setState({ semicolons: !semicolons })}>
          Semicolons in CSV
        </MenuItem>
      </Menu>
    </UnlessExporting>
  );
}
