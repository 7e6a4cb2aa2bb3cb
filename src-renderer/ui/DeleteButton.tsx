import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';

interface Props {
  noun: string;
  warning: string;
  onDelete(): Promise<unknown>;
}

export function DeleteButton({ noun, warning, onDelete }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button kind="quiet" icon={Trash2} label={`Delete ${noun}`} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog
          title={`Delete this ${noun}?`}
          confirm="Delete"
          danger
          onConfirm={onDelete}
          onClose={() => setAsking(false)}
        >
          <p>{warning} This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}
