import { containsSecrets, selectCredentials } from '../../src-shared/credentials.ts';
import { BoundCredentialsNotice } from '../settings/CredentialFields.tsx';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { changeAccess, getStartHost, selectSourceAudit, useDraft, usePlan } from './draft.ts';

function SourceAuditNotice() {
  const source = useDraft(selectSourceAudit);
  const { access } = usePlan();
  if (!source) return null;
  const { host, usedCredentials, hasStoredLogin, hasStoredProxy } = source;
  const stored = [hasStoredLogin && 'login', hasStoredProxy && 'proxy'].filter(Boolean).join(' and ');
  const isMissing = usedCredentials && !hasStoredLogin && !containsSecrets(selectCredentials(access, host));
  if (!stored && !isMissing) return null;
  const discard = (
    <Button onClick={() => useDraft.setState({ source: null })}>{isMissing ? 'Leave them out' : 'Do not use'}</Button>
  );
  return (
    <Notice tone={isMissing ? 'warn' : 'note'} actions={discard}>
      {isMissing
        ? 'The earlier audit used credentials, which are not stored here. Enter them under Access.'
        : `This audit uses the ${stored} stored for ${host}.`}
    </Notice>
  );
}

/** Says which credentials the draft will use, or will not, where its fields do not show that. */
export function AccessNotices() {
  const { settings, access } = usePlan();
  return (
    <>
      <SourceAuditNotice />
      <BoundCredentialsNotice credentials={access} host={getStartHost(settings)} onChange={changeAccess} />
    </>
  );
}
