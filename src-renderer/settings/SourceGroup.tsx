import { FolderOpen } from 'lucide-react';
import { useState } from 'react';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { encodeTableFile, pickFile } from '../api/files.ts';
import { useAction } from '../api/use-action.ts';
import { EncodingNotice, needsEncoding } from '../remedies/EncodingNotice.tsx';
import { changeSettings } from '../start/draft.ts';
import { Button } from '../ui/Button.tsx';
import { SelectField } from '../ui/fields.tsx';
import { Notice } from '../ui/Notice.tsx';
import { UrlListField } from '../ui/UrlListField.tsx';
import { useDraftFields } from './bind.ts';

/** A text box with more lines than this makes typing lag. */
const MAX_EDITABLE_URLS = 5_000;

const SOURCE_HINTS = {
  links: 'Follows links from the start address, and reads the sitemaps too.',
  sitemaps: 'Verifies each URL that the sitemaps list, and crawls no further.',
  list: 'Verifies each URL of your list, and crawls no further.',
};

function UrlList() {
  const { settings, setting } = useDraftFields();
  const [file, setFile] = useState<File>();
  const open = useAction(async (picked: File, encoding?: string) => {
    setFile(picked);
    changeSettings({ list: await call('lists.read', { base64: await encodeTableFile(picked), encoding }) });
  });
  const { length } = settings.list;
  return (
    <div className="stack">
      {length <= MAX_EDITABLE_URLS && (
        <UrlListField
          {...setting('list')}
          label="URL list"
          hint="Paste one URL a line, or rows of a spreadsheet."
          placeholder="https://example.com/page"
          rows={9}
        />
      )}
      <div className="row">
        <Button icon={FolderOpen} busy={open.pending} onClick={() => pickFile('.txt,.csv,.tsv,.xlsx', open.run)}>
          Open a text, CSV or Excel file
        </Button>
        <span className="muted grow number">{counted(length, 'URL')}</span>
        {length > 0 && (
          <Button kind="quiet" onClick={() => changeSettings({ list: [] })}>
            Clear
          </Button>
        )}
      </div>
      {file && needsEncoding(open.problem) ? (
        <EncodingNotice problem={open.problem} onChoose={(encoding) => open.run(file, encoding)} />
      ) : (
        open.problem && <Notice tone="bad">{open.problem.message}</Notice>
      )}
    </div>
  );
}

export function SourceGroup() {
  const { settings, setting } = useDraftFields();
  return (
    <>
      <SelectField
        {...setting('source')}
        label="Find URLs by"
        hint={SOURCE_HINTS[settings.source]}
        options={{ links: 'Crawling the site', sitemaps: 'Sitemaps only', list: 'A list of URLs' }}
      />
      {settings.source === 'list' ? (
        <UrlList />
      ) : (
        <UrlListField
          allowsPaths
          {...setting('sitemaps')}
          label="Further sitemaps"
          hint="One a line. Those in robots.txt and /sitemap.xml are found without help."
          placeholder="https://example.com/sitemap-news.xml"
          rows={3}
        />
      )}
    </>
  );
}
