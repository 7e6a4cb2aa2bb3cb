import { ChevronLeft, ChevronRight, Search } from 'lucide-react';
import { Button } from '../ui/Button.tsx';
import { runCommand } from './commands.ts';

const PALETTE_KEYS = navigator.userAgent.includes('Mac') ? '⌘K' : 'Ctrl K';

export function HistoryButtons() {
  return (
    <div className="history">
      <Button kind="quiet" icon={ChevronLeft} label="Back" onClick={() => runCommand('back')} />
      <Button kind="quiet" icon={ChevronRight} label="Forward" onClick={() => runCommand('forward')} />
    </div>
  );
}

export function PaletteButton() {
  return (
    <button
      type="button"
      className="palette-button"
      title="Search or run a command"
      onClick={() => runCommand('palette')}
    >
      <Search /> <span className="grow">Search</span> <kbd>{PALETTE_KEYS}</kbd>
    </button>
  );
}
