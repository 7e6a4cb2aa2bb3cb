import { FileUp, Play } from 'lucide-react';
import { bindCredentials, getTypedHost, selectCredentials } from '../../src-shared/credentials.ts';
import { type Credentials, type Fix, NO_CREDENTIALS, REMEDY_SETTINGS } from '../../src-shared/projects.ts';
import { call } from '../api/client.ts';
import { encodeTableFile, pickFile } from '../api/files.ts';
import { useAction } from '../api/use-action.ts';
import { EncodingNotice, needsEncoding } from '../remedies/EncodingNotice.tsx';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { CredentialFields } from '../settings/CredentialFields.tsx';
import { useFormDraft } from '../state/form-drafts.ts';
import { go, hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { Field, TextField, Toggle } from '../ui/fields.tsx';

interface MigrationDraft {
  file?: File;
  encoding?: string;
  site: string;
  asLive: boolean;
  checkExternal: boolean;
  credentials: Credentials;
}

const EMPTY_DRAFT: MigrationDraft = { site: '', asLive: false, checkExternal: true, credentials: NO_CREDENTIALS };

/** Starts a migration test, which is an audit of its own. `id` is the audit whose screen shows the form. */
export function MigrationForm({ id }: { id: string }) {
  const [draft, setDraft] = useFormDraft(`migration-test/${id}`, EMPTY_DRAFT);
  const { file, site, asLive, checkExternal, credentials } = draft;
  const start = useAction(
    async ({ remedies = [], credentials: given }: Fix = {}, encoding: string | undefined = draft.encoding) => {
      setDraft({ ...draft, encoding });
      const plan = await call('jobs.planMigration', {
        base64: await encodeTableFile(file as File),
        encoding,
        site: site.trim() || undefined,
      });
      const settings = Object.assign(
        { ...plan, asLive, checkExternal },
        ...remedies.map((remedy) => REMEDY_SETTINGS[remedy]),
      );
      const host = getTypedHost(plan.list?.[0] ?? '');
      const bound = bindCredentials(given ?? credentials, host);
      setDraft({ ...draft, encoding, credentials: bound });
      const started = await call('audits.start', { settings, access: selectCredentials(bound, host) });
      setDraft(undefined);
      go(hrefs.audit(started.id, 'jobs'));
    },
  );
  const updateDraft = (change: Partial<MigrationDraft>) => setDraft({ ...draft, ...change });
  /** The remedy of a refused start must not apply to another host. */
  function changeTarget(change: Partial<MigrationDraft>): void {
    updateDraft(change);
    start.reset();
  }
  return (
    <Card title="Test a migration" className="job-form">
      <p className="muted">
        Sitewalk requests each old URL, follows its redirects, and says where it ends and whether that is right. The
        test is kept as an audit of its own.
      </p>
      <Field label="Old URLs" hint="A text, CSV or XLSX file. A second column may give each one’s expected target.">
        {(control) => (
          <Button
            {...control}
            icon={FileUp}
            onClick={() =>
              pickFile('.csv,.tsv,.txt,.xlsx', (picked) => changeTarget({ file: picked, encoding: undefined }))
            }
          >
            {file?.name ?? 'Choose a file'}
          </Button>
        )}
      </Field>
      <TextField
        label="Request them on"
        hint="For a list of paths, or to try the rules on a staging server."
        placeholder="The list’s own hosts"
        value={site}
        onChange={(value) => changeTarget({ site: value })}
      />
      <Toggle
        label="As if it were live"
        hint="Sets that server’s site-wide noindex or Disallow: / aside."
        value={asLive}
        onChange={(value) => updateDraft({ asLive: value })}
      />
      <Toggle
        label="Follow redirects to any host"
        hint="When off, only to hosts that the list names."
        value={checkExternal}
        onChange={(value) => updateDraft({ checkExternal: value })}
      />
      <details>
        <summary>Credentials</summary>
        <CredentialFields
          address={site}
          credentials={credentials}
          onChange={(change) => updateDraft({ credentials: { ...credentials, ...change } })}
        />
      </details>
      {needsEncoding(start.problem) ? (
        <EncodingNotice problem={start.problem} onChoose={(encoding) => start.run({}, encoding)} />
      ) : (
        start.problem && <ProblemNotice tone="bad" title="Not started." problem={start.problem} onFix={start.run} />
      )}
      {!needsEncoding(start.problem) && (
        <div className="row">
          <Button kind="primary" icon={Play} disabled={!file} busy={start.pending} onClick={() => start.run()}>
            Start the test
          </Button>
        </div>
      )}
    </Card>
  );
}
