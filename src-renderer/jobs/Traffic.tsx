import { Import, TrendingUp } from 'lucide-react';
import { useState } from 'react';
import type { JobsState } from '../../src-shared/api/jobs.ts';
import { affectedBy } from '../../src-shared/outcomes.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { encodeTableFile, pickFile } from '../api/files.ts';
import { useAction } from '../api/use-action.ts';
import type { ResultsProps } from '../audit/results.ts';
import { EncodingNotice, needsEncoding } from '../remedies/EncodingNotice.tsx';
import { useFormDraft } from '../state/form-drafts.ts';
import { go, hrefs } from '../state/route.ts';
import { Explorer } from '../tables/Explorer.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { count } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { Stat } from '../ui/Stat.tsx';
import { TrafficImportRow } from './TrafficImportRow.tsx';

const RISKS = {
  'traffic/broken': 'Broken',
  'traffic/non-indexable': 'Closed to search',
  'traffic/excluded': 'Otherwise not indexable',
  'traffic/orphan': 'Orphaned',
  'traffic/not-met': 'Not met in the crawl',
};

/** A file, with the answers that the user has given about it so far. */
interface Upload {
  file: File;
  encoding?: string;
  decimalMark?: '.' | ',';
}

export function Traffic({ id, overview, segment, state }: ResultsProps & { state: JobsState }) {
  const [upload, setUpload] = useState<Upload>();
  const [remarks, setRemarks] = useFormDraft<string[]>(`traffic/${id}/remarks`, []);
  const importing = useAction(async (next: Upload) => {
    setUpload(next);
    setRemarks([]);
    const { file, ...options } = next;
    const base64 = await encodeTableFile(file);
    setRemarks((await call('jobs.importTraffic', { id, name: file.name, base64, ...options })).remarks);
  });
  const pick = (
    <Button
      kind={state.traffic.length > 0 ? 'plain' : 'primary'}
      icon={Import}
      busy={importing.pending}
      onClick={() => pickFile('.csv,.tsv,.txt,.xlsx,.zip', (file) => importing.run({ file }))}
    >
      Import a file
    </Button>
  );
  const { problem } = importing;
  const marks = upload && problem?.remedy?.kind === 'name-decimal-mark' && (
    <>
      <Button onClick={() => importing.run({ ...upload, decimalMark: '.' })}>Decimals have a point</Button>
      <Button onClick={() => importing.run({ ...upload, decimalMark: ',' })}>Decimals have a comma</Button>
    </>
  );
  const failure =
    upload && needsEncoding(problem) ? (
      <EncodingNotice problem={problem} onChoose={(encoding) => importing.run({ ...upload, encoding })} />
    ) : (
      problem && (
        <Notice tone="bad" title="Not imported." actions={marks}>
          {problem.message}
        </Notice>
      )
    );

  if (state.traffic.length === 0) {
    return (
      <Empty icon={TrendingUp} title="See which faults cost traffic">
        <p>
          Import the pages export of Search Console or GA4, or any CSV or XLSX with a column of URLs or paths. Its
          numbers become columns, weigh the order of tasks, and show which visited pages are broken, not indexable or
          orphaned.
        </p>
        {pick}
        {failure}
      </Empty>
    );
  }

  async function fetchUnmet(): Promise<void> {
    await call('jobs.queueUnmet', { id });
    await call('audits.resume', { id });
    go(hrefs.audit(id));
  }

  return (
    <>
      <div className="job-head stack">
        <ul className="job-list">
          {state.traffic.map((imported) => (
            <TrafficImportRow key={imported.name} id={id} imported={imported} />
          ))}
        </ul>
        {failure}
        {remarks.length > 0 && <Notice tone="note">{remarks.join(' ')}</Notice>}
        <div className="stats">
          {Object.entries(RISKS).map(([check, label]) => {
            const result = overview.checks.find((known) => known.id === check);
            const value = result?.outcome.kind === 'ran' ? count(affectedBy(result)) : '–';
            const note = result?.outcome.kind === 'skipped' ? `Not checked: ${result.outcome.reason}` : undefined;
            return (
              <Stat key={check} label={label} value={value} note={note} href={hrefs.audit(id, 'findings', { check })} />
            );
          })}
        </div>
      </div>
      <Explorer
        id={id}
        siteUrl={overview.siteUrl}
        segment={segment}
        table="traffic"
        label="Traffic"
        noun="row"
        columns={['url', 'visits', 'status', 'indexability', 'depth', 'inlinks', 'source']}
      >
        {pick}
        {state.unmet > 0 && (
          <Button title="Requests them from the site, at this audit’s pace" onClick={fetchUnmet}>
            Fetch {counted(state.unmet, 'URL')} not met
          </Button>
        )}
      </Explorer>
    </>
  );
}
