import { useState } from 'react';
import { type Fix, NO_CREDENTIALS, type SettingRemedy } from '../../src-shared/projects.ts';
import type { Problem, Remedy } from '../../src-shared/user-error.ts';
import { call } from '../api/client.ts';
import { CredentialFields } from '../settings/CredentialFields.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import type { Tone } from '../ui/labels.ts';
import { Notice } from '../ui/Notice.tsx';

/** Tries the job again, with what the user changed. */
type OnFix = (fix: Fix) => unknown;

const SETTING_LABELS: Record<SettingRemedy, string> = {
  'ignore-robots': 'Ignore robots.txt and audit',
  'trust-certificate': 'Accept the certificate and audit',
  'use-chrome': 'Audit again with Chrome',
  'as-live': 'Audit as if it were live',
};

function CredentialsButton({ onFix }: { onFix: OnFix }) {
  const [asking, setAsking] = useState(false);
  const [credentials, setCredentials] = useState(NO_CREDENTIALS);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Enter credentials</Button>
      {asking && (
        <Dialog
          title="Credentials for this site"
          confirm="Continue"
          onConfirm={() => onFix({ credentials })}
          onClose={() => setAsking(false)}
        >
          <p className="muted">Fill in what the site needs. It is sent only to the host you typed.</p>
          <CredentialFields
            credentials={credentials}
            onChange={(change) => setCredentials({ ...credentials, ...change })}
          />
        </Dialog>
      )}
    </>
  );
}

export function RemedyButton({ remedy, onFix }: { remedy: Remedy; onFix: OnFix }) {
  switch (remedy.kind) {
    case 'audit-instead':
      return <Button onClick={() => onFix({ address: remedy.url })}>Audit {new URL(remedy.url).host} instead</Button>;
    case 'give-credentials':
      return <CredentialsButton onFix={onFix} />;
    case 'get-chrome':
      return <Button onClick={() => call('chrome.download', {}).then(() => onFix({}))}>Download Chrome</Button>;
    // The app gives each audit a new file, so there is never one to overwrite.
    case 'overwrite':
    // The forms that meet these have a field for the answer.
    case 'name-decimal-mark':
    case 'name-encoding':
    case 'name-site':
      return null;
    default:
      return <Button onClick={() => onFix({ remedies: [remedy.kind] })}>{SETTING_LABELS[remedy.kind]}</Button>;
  }
}

interface Props {
  tone: Tone;
  title?: string;
  problem: Problem;
  onFix: OnFix;
}

/** A problem, with a button for its remedy if it has one. */
export function ProblemNotice({ tone, title, problem: { message, remedy }, onFix }: Props) {
  return (
    <Notice tone={tone} title={title} actions={remedy && <RemedyButton remedy={remedy} onFix={onFix} />}>
      {message}
    </Notice>
  );
}
