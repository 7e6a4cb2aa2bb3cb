import { useState } from 'react';
import type { FindingRow } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { checkTitle, type ResultsProps } from '../audit/results.ts';
import { toast } from '../state/toasts.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { shortUrl } from '../ui/format.ts';
import { categoryOf } from '../ui/labels.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { accept } from './acceptances.ts';

/** Paths, where they will do, since they outlast a move to HTTPS or to `www`. */
function patternsFor(url: string, siteUrl: string) {
  const own = shortUrl(url, siteUrl);
  const folder = own.replace(/\?.*/, '').replace(/[^/]+\/?$/, '');
  const hasFolder = folder !== '/' && !folder.endsWith('//');
  return [
    { label: 'This URL', value: own },
    ...(hasFolder ? [{ label: 'Its folder', value: `${folder}*` }] : []),
    { label: 'Every URL', value: '*' },
  ];
}

export function AcceptDialog({
  finding,
  onClose,
  ...results
}: ResultsProps & { finding: FindingRow; onClose(): void }) {
  const { checks, siteUrl } = results.overview;
  const [check, setCheck] = useState<string>(finding.check);
  const [url, setUrl] = useState(shortUrl(finding.url, siteUrl));
  const [reason, setReason] = useState('');
  const scopes = {
    [finding.check]: checkTitle(checks, finding.check),
    [finding.check.replace(/\/.*/, '/*')]: `Every check under ${categoryOf(finding.check)}`,
  };

  async function confirm(): Promise<void> {
    if (!url.trim()) throw new UserError('Give a URL or a pattern.');
    if (!reason.trim()) throw new UserError('Give a reason, so that the next reader knows why this was left.');
    await accept(results, { check, url: url.trim(), reason });
    toast('good', 'Accepted for this project');
  }

  return (
    <Dialog title="Accept this finding" confirm="Accept for this project" onConfirm={confirm} onClose={onClose}>
      <p className="muted">
        All that the check finds on these URLs, now or later, is left out of tasks and the health score and listed under
        Accepted.
      </p>
      <SelectField wide label="Check" options={scopes} value={check} onChange={setCheck} />
      <TextField
        wide
        label="URL or pattern"
        hint="A path or a full URL, in which * stands for anything."
        value={url}
        onChange={setUrl}
      />
      <div>
        <Segmented label="Usual patterns" value={url} options={patternsFor(finding.url, siteUrl)} onChange={setUrl} />
      </div>
      <TextField wide label="Reason" placeholder="The client wants it this way" value={reason} onChange={setReason} />
    </Dialog>
  );
}
