import { ShieldCheck } from 'lucide-react';
import { getStartAddress } from '../../src-shared/credentials.ts';
import { USER_AGENTS } from '../../src-shared/defaults.ts';
import { changeAccess, changeSettings } from '../start/draft.ts';
import { SelectField, TextField, Toggle } from '../ui/fields.tsx';
import { useDraftFields } from './bind.ts';
import { CredentialFields } from './CredentialFields.tsx';
import { AGENT_NAMES, presetOf } from './user-agents.ts';

export function AccessGroup() {
  const { settings, access, setting, secret } = useDraftFields();
  const preset = presetOf(settings.userAgent);
  return (
    <>
      <p className="muted row">
        <ShieldCheck /> Credentials go only to the host you typed, and never into an audit file or an export.
      </p>
      <CredentialFields credentials={access} address={getStartAddress(settings)} onChange={changeAccess} />
      <Toggle
        {...setting('followActions')}
        label="Follow links that act"
        hint="With credentials, links that log out, add to a cart or delete are otherwise skipped."
      />
      <SelectField
        label="User agent"
        hint={preset === 'custom' ? 'How the crawler names itself.' : settings.userAgent}
        options={AGENT_NAMES}
        value={preset}
        onChange={(chosen) => changeSettings({ userAgent: chosen === 'custom' ? '' : USER_AGENTS[chosen] })}
      />
      {preset === 'custom' && <TextField {...setting('userAgent')} wide label="Custom user agent" />}
      <Toggle
        {...setting('trustCertificate')}
        label="Accept an invalid certificate"
        hint="For a staging site with a self-signed one. Other hosts are still verified."
      />
      <TextField
        {...secret('proxy')}
        label="Proxy"
        hint="Every request goes through it."
        placeholder="http://proxy:8080"
      />
    </>
  );
}
