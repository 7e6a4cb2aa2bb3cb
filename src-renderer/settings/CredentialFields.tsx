import { getTypedHost, isBoundElsewhere } from '../../src-shared/credentials.ts';
import { type Credentials, NO_CREDENTIALS } from '../../src-shared/projects.ts';
import { SignInButton } from '../jobs/SignInButton.tsx';
import { Button } from '../ui/Button.tsx';
import { LinesField, TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/Notice.tsx';

function parseHeader(line: string): Credentials['headers'][number] {
  const [name = '', ...value] = line.split(':');
  return { name: name.trim(), value: value.join(':').trim() };
}

function faultInHeaders(lines: string[]): string {
  const index = lines.findIndex((line) => !/^[^\s:]+\s*:/.test(line));
  return index < 0 ? '' : `Header ${index + 1} is not in the form “Name: value”.`;
}

interface Props {
  credentials: Credentials;
  /** The address that the credentials are entered for, and where signing in starts. */
  address?: string;
  onChange(change: Partial<Credentials>): void;
}

/** Says that the entered credentials belong to another host than `host`, and offers to move them there. */
export function BoundCredentialsNotice({ credentials, host, onChange }: Omit<Props, 'address'> & { host: string }) {
  if (!host || !isBoundElsewhere(credentials, host)) return null;
  return (
    <Notice tone="note" actions={<Button onClick={() => onChange({ host })}>Use them for this site</Button>}>
      The credentials that you entered for {credentials.host} are not sent to {host}.
    </Notice>
  );
}

/** Shows only the credentials of the host in `address`, and binds what is entered to that host. */
export function CredentialFields({ credentials, address, onChange: setCredentials }: Props) {
  const host = getTypedHost(address ?? '');
  const isHidden = isBoundElsewhere(credentials, host);
  const { basicAuth, cookies, headers } = isHidden ? NO_CREDENTIALS : credentials;
  const onChange = (change: Partial<Credentials>) =>
    setCredentials({ ...(isHidden && NO_CREDENTIALS), ...change, host });
  const { user = '', password = '' } = basicAuth ?? {};
  const setLogin = (login: { user: string; password: string }) =>
    onChange({ basicAuth: login.user || login.password ? login : null });
  return (
    <>
      <TextField
        label="User name"
        hint="For basic authentication."
        value={user}
        onChange={(user) => setLogin({ user, password })}
      />
      <TextField
        label="Password"
        hint="Goes with the user name."
        secret
        value={password}
        onChange={(password) => setLogin({ user, password })}
      />
      <TextField
        label="Cookies"
        hint="Copy the Cookie header from a browser that is logged in."
        placeholder="session=abc123; consent=yes"
        wide
        value={cookies}
        onChange={(cookies) => onChange({ cookies })}
      />
      {address !== undefined && <SignInButton address={address} onLogin={onChange} />}
      <LinesField
        label="Headers"
        hint="One a line."
        placeholder="Authorization: Bearer abc123"
        check={faultInHeaders}
        value={headers.map(({ name, value }) => `${name}: ${value}`)}
        onChange={(lines) => onChange({ headers: lines.map(parseHeader) })}
      />
    </>
  );
}
