import { useState } from 'react';
import type { ProposedRedirect } from '../../src-shared/jobs.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/fields.tsx';

interface TargetProps {
  row: ProposedRedirect;
  onChoose(to: string | null): Promise<void>;
  onClose(): void;
}

export function TargetDialog({ row, onChoose, onClose }: TargetProps) {
  const [to, setTo] = useState(row.to ?? (row.confidence === 'chosen' ? null : row.suggestion) ?? '');
  const others = [row.suggestion, row.runner_up].filter((url) => url !== null && url !== to) as string[];
  return (
    <Dialog
      title="Where should it lead?"
      confirm="Save"
      onConfirm={() => onChoose(to.trim() || null)}
      onClose={onClose}
    >
      <p className="wrap">{row.from}</p>
      <TextField
        wide
        label="Target"
        hint="A URL, or a path on the new site. Leave it empty for no redirect."
        value={to}
        onChange={setTo}
      />
      {others.map((url) => (
        <Button key={url} kind="quiet" onClick={() => setTo(url)}>
          <span className="clip">Use {url}</span>
        </Button>
      ))}
    </Dialog>
  );
}

interface LiveSiteProps {
  site: string;
  /** Stores the address, or with null removes it. Rejects an address that cannot be used. */
  onSave(site: string | null): Promise<unknown>;
  onClose(): void;
}

export function LiveSiteDialog({ site, onSave, onClose }: LiveSiteProps) {
  const [typed, setTyped] = useState(site);
  return (
    <Dialog
      title="Where will the new site be?"
      confirm="Use this"
      onConfirm={() => onSave(typed.trim() || null)}
      onClose={onClose}
    >
      <TextField
        wide
        label="Address"
        hint="If you audited a staging copy, give the live site’s address. It is stored with this audit."
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  );
}
