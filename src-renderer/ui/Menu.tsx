import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Check, type LucideIcon } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { toastError } from '../state/toasts.ts';

interface Props {
  /** The button that opens it. */
  trigger: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, align = 'end', children }: Props) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="overlay menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface ItemProps {
  icon?: LucideIcon;
  /** Shown muted at the far end. */
  hint?: string;
  /** Ticks the item that is in force. */
  current?: boolean;
  disabled?: boolean;
  /** A rejection is shown as a toast. */
  onSelect(): unknown;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, hint, current, disabled, onSelect, children }: ItemProps) {
  return (
    <Dropdown.Item className="item" disabled={disabled} onSelect={() => Promise.resolve(onSelect()).catch(toastError)}>
      {Icon && <Icon />}
      <span className="grow clip">{children}</span>
      {hint && <span className="muted small">{hint}</span>}
      {current && <Check aria-label="In use" />}
    </Dropdown.Item>
  );
}

/** A menu that opens at once at a point of the screen, as on a right click. The focus returns to where it was. */
export function PointMenu({ x, y, onClose, children }: { x: number; y: number; onClose(): void; children: ReactNode }) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Dropdown.Root open modal={false} onOpenChange={onClose}>
      <Dropdown.Trigger aria-label="Actions" tabIndex={-1} style={{ position: 'fixed', left: x, top: y }} />
      <Dropdown.Portal>
        <Dropdown.Content
          className="overlay menu"
          align="start"
          collisionPadding={8}
          onCloseAutoFocus={() => opener?.focus({ preventScroll: true })}
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuHeading({ children }: { children: ReactNode }) {
  return <Dropdown.Label className="menu-heading">{children}</Dropdown.Label>;
}

export function MenuSeparator() {
  return <Dropdown.Separator className="menu-separator" />;
}
