import type { ReactNode } from 'react';

interface Props {
  title: string;
  about: string;
  action?: ReactNode;
  /** Tabs. */
  children?: ReactNode;
}

export function PageHead({ title, about, action, children }: Props) {
  return (
    <header className="page-head">
      <div className="row">
        <div className="grow">
          <h1>{title}</h1>
          <p className="muted">{about}</p>
        </div>
        {action}
      </div>
      {children}
    </header>
  );
}
