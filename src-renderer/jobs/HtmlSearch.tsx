import { FileCode, Search } from 'lucide-react';
import { useState } from 'react';
import type { Extractor } from '../../src-shared/settings.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import type { ResultsProps } from '../audit/results.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { hrefs } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { Empty } from '../ui/Empty.tsx';
import { SelectField, TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/Notice.tsx';

const KINDS = {
  search: { label: 'Text', hint: 'Counts how often it occurs in the HTML, whatever its case.', example: 'GTM-' },
  css: {
    label: 'CSS selector',
    hint: 'Takes the text of what matches, or with @name at the end that attribute.',
    example: '.price',
  },
  regex: { label: 'Regular expression', hint: 'Takes the matches, or their first group.', example: '"sku":"(\\w+)"' },
} as const;

export function HtmlSearch({ id, overview: { settings } }: ResultsProps) {
  const [extractor, setExtractor] = useFormDraft<Extractor>(`html-search/${id}`, {
    name: '',
    kind: 'search',
    expression: '',
  });
  const [found, setFound] = useState<{ name: string; pages: number }>();
  const run = useAction(async () => {
    setFound(undefined);
    setFound((await call('jobs.extract', { id, add: [extractor], remove: [] }))[0]);
  });
  if (!settings.storeHtml) {
    return (
      <Empty icon={FileCode} title="This audit did not keep the HTML">
        <p>
          Switch on “Keep the HTML” in a new audit’s settings. You can then read each page’s source with its evidence
          marked, and search or extract with no new crawl.
        </p>
      </Empty>
    );
  }
  const { label, hint, example } = KINDS[extractor.kind];
  const hitsOf = (name: string) =>
    hrefs.audit(id, 'urls', { columns: ['url', name, 'title'], sort: { column: name, descending: true } });
  return (
    <div className="page stack">
      <Card title="Search the stored HTML" className="job-form">
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            void run.run();
          }}
        >
          <p className="muted">The result becomes a column of the URL table. The site gets no request.</p>
          <SelectField
            label="Look for"
            value={extractor.kind}
            options={{ search: KINDS.search.label, css: KINDS.css.label, regex: KINDS.regex.label }}
            onChange={(kind) => setExtractor({ ...extractor, kind })}
          />
          <TextField
            label={label}
            hint={hint}
            placeholder={example}
            value={extractor.expression}
            onChange={(expression) => setExtractor({ ...extractor, expression })}
          />
          <TextField
            label="Name of the column"
            value={extractor.name}
            onChange={(name) => setExtractor({ ...extractor, name })}
          />
          {run.problem && <Notice tone="bad">{run.problem.message}</Notice>}
          {found && (
            <Notice
              tone="good"
              actions={
                <a className="button plain" href={hitsOf(found.name)}>
                  Show URLs
                </a>
              }
            >
              Found on {counted(found.pages, 'page')}.
            </Notice>
          )}
          <div className="row">
            <Button
              type="submit"
              kind="primary"
              icon={Search}
              busy={run.pending}
              disabled={!extractor.name.trim() || !extractor.expression.trim()}
            >
              Search
            </Button>
          </div>
        </form>
      </Card>
      {settings.extractors.length > 0 && (
        <Card title="Columns" className="job-form">
          <ul className="job-list">
            {settings.extractors.map(({ name, expression }) => (
              <li key={name} className="row">
                <a className="link" href={hitsOf(name)}>
                  {name}
                </a>
                <code className="muted clip grow">{expression}</code>
                <DeleteButton
                  noun="column"
                  warning={`${name} will be taken out of the URL table.`}
                  onDelete={() => call('jobs.extract', { id, add: [], remove: [name] })}
                />
              </li>
            ))}
          </ul>
        </Card>
      )}
    </div>
  );
}
