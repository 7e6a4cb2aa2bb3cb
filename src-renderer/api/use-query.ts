import { useEffect, useState } from 'react';
import type { Input, Method, Output } from '../../src-shared/contract.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import { call, problemOf, useConnection, useRevision } from './client.ts';

/** An `outdated` value stays on screen while its successor is fetched, so that the user keeps their place. */
export type Query<Value> =
  | { state: 'loading'; value?: undefined }
  | { state: 'failed'; value?: undefined; problem: Problem }
  | { state: 'ready'; value: Value; outdated?: boolean };

const LOADING = { state: 'loading' } as const;
const REVISABLE: Method[] = [
  'results.overview',
  'results.rows',
  'map.read',
  'map.mark',
  'map.trail',
  'map.card',
  'results.compare',
  'jobs.state',
  'jobs.redirects',
  'jobs.source',
  'exports.preview',
  'results.evidence',
  'results.references',
  'results.columns',
];

/** Asks again when the input or the results change, or the connection returns. A null input asks nothing. */
export function useQuery<M extends Method>(method: M, input: Input<M> | null): Query<Output<M>> {
  const key = input && JSON.stringify(input);
  const online = useConnection((connection) => connection === 'open');
  const revision = useRevision((count) => (REVISABLE.includes(method) ? count : 0));
  const [answer, setAnswer] = useState<{ key: string; revision: number; query: Query<Output<M>> } | null>(null);

  useEffect(() => {
    if (key === null) return setAnswer(null);
    if (!online) return;
    let wanted = true;
    const settle = (query: Query<Output<M>>) => wanted && setAnswer({ key, revision, query });
    call(method, JSON.parse(key)).then(
      (value) => settle({ state: 'ready', value }),
      (error) => settle({ state: 'failed', problem: problemOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [method, key, online, revision]);

  if (answer?.key !== key) return LOADING;
  return answer.query.state === 'ready' ? { ...answer.query, outdated: answer.revision !== revision } : answer.query;
}
