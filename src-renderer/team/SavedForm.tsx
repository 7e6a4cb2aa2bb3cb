import { type ReactNode, useRef } from 'react';
import { useAction } from '../api/use-action.ts';
import { toast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { NumberScope } from '../ui/NumberField.tsx';

interface Props {
  name: string;
  isChanged: boolean;
  onSave(): Promise<unknown>;
  /** Beside the button that saves. */
  actions?: ReactNode;
  children: ReactNode;
}

/** Fields that take effect together, when they are saved. */
export function SavedForm({ name, isChanged, onSave, actions, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const save = useAction(async () => {
    if (!form.current?.reportValidity()) return;
    await onSave();
    toast('good', 'Saved');
  });
  return (
    <>
      <form ref={form} className="page team-page saved-form" onSubmit={(event) => event.preventDefault()}>
        <NumberScope value={name}>{children}</NumberScope>
      </form>
      <footer className="save-bar row">
        <Button kind={isChanged ? 'primary' : 'plain'} busy={save.pending} onClick={save.run}>
          Save
        </Button>
        {actions}
        {save.problem && (
          <Notice tone="bad" title="Not saved.">
            {save.problem.message}
          </Notice>
        )}
      </footer>
    </>
  );
}
