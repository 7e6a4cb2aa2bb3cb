import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type MouseEvent, useState } from 'react';
import { toastError } from '../state/toasts.ts';

interface Props extends Omit<ComponentProps<'button'>, 'onClick'> {
  kind?: 'primary' | 'plain' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  busy?: boolean;
  /** While a returned promise is pending the button is busy, and a rejection is shown as a toast. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
}

export function Button({ kind = 'plain', icon, label, busy, onClick, children, disabled, ...rest }: Props) {
  const [waiting, setWaiting] = useState(false);
  const spinning = busy || waiting;
  const Icon = spinning ? LoaderCircle : icon;

  function click(event: MouseEvent<HTMLButtonElement>): void {
    const result = onClick?.(event);
    if (!(result instanceof Promise)) return;
    setWaiting(true);
    void result.catch(toastError).finally(() => setWaiting(false));
  }

  return (
    <button
      type="button"
      className={`button ${kind}${children ? '' : ' square'}`}
      aria-label={label}
      title={label}
      disabled={disabled || spinning}
      onClick={click}
      {...rest}
    >
      {Icon && <Icon className={spinning ? 'spin' : undefined} />}
      {children}
    </button>
  );
}
