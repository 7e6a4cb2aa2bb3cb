import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './labels.ts';

const ICONS = { good: CircleCheck, note: Info, plain: Info, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone: Tone;
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, title, actions, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <p>
        {title && <strong>{title} </strong>}
        {children}
      </p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
