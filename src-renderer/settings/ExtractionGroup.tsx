import { Fragment } from 'react';
import type { Extractor } from '../../src-shared/settings.ts';
import { MAX_EXTRACTORS } from '../../src-shared/settings.ts';
import { Toggle } from '../ui/fields.tsx';
import { useDraftFields } from './bind.ts';
import { RowList } from './RowList.tsx';

const KINDS: Record<Extractor['kind'], { label: string; example: string; gives: string }> = {
  css: {
    label: 'CSS selector',
    example: '.price',
    gives: 'The text of what it matches, or with @name at its end that attribute.',
  },
  regex: {
    label: 'Regular expression',
    example: '"sku":"(\\w+)"',
    gives: 'Its matches in the HTML, or their first group.',
  },
  search: {
    label: 'Text search',
    example: 'out of stock',
    gives: 'How often the text occurs in the HTML, whatever its case.',
  },
};

export function ExtractionGroup() {
  const { setting } = useDraftFields();
  const { value, onChange } = setting('extractors');
  return (
    <>
      <Toggle
        {...setting('storeHtml')}
        label="Keep the HTML"
        hint="To see each page’s source, and to search or extract later with no new crawl. The audit file grows."
        slow
      />
      <div className="stack">
        <p className="muted">
          Each extractor reads every page as it is crawled, and becomes a column of the URL table.
        </p>
        <RowList<Extractor>
          noun="extractor"
          example="Price"
          items={value}
          blank={{ name: '', kind: 'css', expression: '' }}
          max={MAX_EXTRACTORS}
          columns={{ Kind: 'max-content', Expression: 'minmax(0, 1.5fr)' }}
          onChange={onChange}
        >
          {({ kind, expression }, change, title) => (
            <>
              <select
                aria-label={`Kind of ${title}`}
                value={kind}
                onChange={({ target }) => change({ kind: target.value as Extractor['kind'] })}
              >
                {Object.entries(KINDS).map(([key, { label }]) => (
                  <option key={key} value={key}>
                    {label}
                  </option>
                ))}
              </select>
              <input
                className="code"
                aria-label={`Expression of ${title}`}
                placeholder={`e.g. ${KINDS[kind].example}`}
                required
                spellCheck={false}
                value={expression}
                onChange={({ target }) => change({ expression: target.value })}
              />
            </>
          )}
        </RowList>
      </div>
      <dl className="extractor-kinds small">
        {Object.values(KINDS).map(({ label, gives }) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd className="muted">{gives}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}
