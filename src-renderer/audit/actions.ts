import { useRef } from 'react';
import type { Fix } from '../../src-shared/projects.ts';
import { call } from '../api/client.ts';
import { type Action, useAction } from '../api/use-action.ts';
import { go, hrefs } from '../state/route.ts';
import { assertValidNumbers } from '../ui/NumberField.tsx';

export const getPacingScope = (id: string): string => `pacing ${id}`;

export function useResume(id: string): Action<[Fix]> {
  return useAction(async ({ credentials }) => {
    assertValidNumbers(getPacingScope(id));
    await call('audits.resume', { id, credentials });
    go(hrefs.audit(id));
  });
}

/** `run` adds a remedy to those already accepted, since a site may need several; `afresh` forgets them. */
export type Repeat = Action<[Fix]> & { afresh(): Promise<void> };

/** Starts a new audit with the settings of this one. */
export function useRepeat(id: string, onStarted?: () => Promise<unknown>): Repeat {
  const accepted = useRef<Fix>({});
  const action = useAction(async (fix: Fix) => {
    const { remedies = [], credentials, address } = accepted.current;
    accepted.current = {
      remedies: [...remedies, ...(fix.remedies ?? [])],
      address: fix.address ?? address,
      credentials: fix.address ? undefined : (fix.credentials ?? credentials),
    };
    go(hrefs.audit((await call('audits.repeat', { id, ...accepted.current })).id));
    await onStarted?.();
  });

  function afresh(): Promise<void> {
    accepted.current = {};
    return action.run({});
  }
  return { ...action, afresh };
}
