import { LogIn } from 'lucide-react';
import { useId } from 'react';
import type { Output } from '../../src-shared/contract.ts';
import { AUTOMATED_BROWSER_NOTICE } from '../../src-shared/credentials.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useWorkspace } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/fields.tsx';

/** Fills in the cookies of a login through a form. A server has no screen to open a window on. */
export function SignInButton({ address, onLogin }: { address: string; onLogin(login: Output<'jobs.signIn'>): void }) {
  const isLocal = useWorkspace(({ app }) => app?.local);
  const ticket = useId();
  const signIn = useAction(async () => onLogin(await call('jobs.signIn', { address, ticket })));
  if (!isLocal) return null;
  const step = signIn.pending
    ? 'Sign in in the browser window, then close it.'
    : address.trim()
      ? 'Opens a browser window, and takes its cookies for this site.'
      : 'Give the site’s address first.';
  const hint = `${step} ${AUTOMATED_BROWSER_NOTICE} In that case, paste your own browser’s cookies above.`;
  return (
    <Field label="Log in through a form" hint={hint} error={signIn.problem?.message} disabled={!address.trim()}>
      {(control) => (
        <Button
          {...control}
          icon={LogIn}
          onClick={() => void (signIn.pending ? call('jobs.finishSignIn', { ticket }) : signIn.run())}
        >
          {signIn.pending ? 'I have signed in' : 'Sign in…'}
        </Button>
      )}
    </Field>
  );
}
