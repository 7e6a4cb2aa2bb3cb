import { type ReactNode, useEffect, useRef } from 'react';
import { useAction } from '../api/use-action.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

interface Props {
  title: string;
  confirm: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the reason when it rejects. */
  onConfirm(): unknown;
  onClose(): void;
  children: ReactNode;
}

export function Dialog({ title, confirm, danger, onConfirm, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  const action = useAction(async () => {
    await onConfirm();
    close();
  });
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void action.run();
        }}
      >
        <h2>{title}</h2>
        {children}
        {action.problem && <Notice tone="bad">{action.problem.message}</Notice>}
        <footer className="row">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" kind={danger ? 'danger' : 'primary'} busy={action.pending}>
            {confirm}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
