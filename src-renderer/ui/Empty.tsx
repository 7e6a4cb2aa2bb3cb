import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '../api/use-query.ts';

export function Empty({ icon: Icon, title, children }: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty loading" role="status" aria-label="Loading">
      <LoaderCircle className="spin" />
    </div>
  );
}

export function Failure({ message }: { message: string }) {
  return (
    <Empty icon={CircleAlert} title="This cannot be shown">
      <p role="alert">{message}</p>
    </Empty>
  );
}

/** Shows the wait or the failure of a query, and its children once there is a value. */
export function Loaded<Value>({ query, children }: { query: Query<Value>; children: (value: Value) => ReactNode }) {
  if (query.state === 'loading') return <Loading />;
  return query.state === 'failed' ? <Failure message={query.problem.message} /> : children(query.value);
}
