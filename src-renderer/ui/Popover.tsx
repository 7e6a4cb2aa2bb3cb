import * as Radix from '@radix-ui/react-popover';
import { type ReactElement, type ReactNode, useState } from 'react';

interface Props {
  label: string;
  /** The button that opens it. */
  trigger: ReactElement;
  align?: 'start' | 'end';
  /** A function is given the means to close it. */
  children: ReactNode | ((close: () => void) => ReactNode);
}

/** A small form or explanation beside its button. */
export function Popover({ label, trigger, align = 'start', children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="overlay popover" aria-label={label} align={align} sideOffset={4} collisionPadding={8}>
          {typeof children === 'function' ? children(() => setOpen(false)) : children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
