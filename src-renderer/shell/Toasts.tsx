import { X } from 'lucide-react';
import { dismissToast, useToasts } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

export function Toasts() {
  const { toasts } = useToasts();
  return (
    <div className="toasts stack">
      {toasts.map(({ id, tone, text, undo }) => (
        <Notice
          key={id}
          tone={tone}
          actions={
            <>
              {undo && <Button onClick={() => undo().then(() => dismissToast(id))}>Undo</Button>}
              <Button kind="quiet" icon={X} label="Dismiss" onClick={() => dismissToast(id)} />
            </>
          }
        >
          {text}
        </Notice>
      ))}
    </div>
  );
}
