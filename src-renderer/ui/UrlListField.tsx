import { parse } from 'csv-parse/browser/esm/sync';
import { useState } from 'react';
import { isUrl, isUrlOrPath } from '../../src-shared/import/addresses.ts';
import { parseCsv } from '../../src-shared/import/csv.ts';
import { ParseBudget } from '../../src-shared/import/table.ts';
import { createCellTest, extractAddresses } from '../../src-shared/import/url-column.ts';
import { messageOf } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { Field, type Labelled, ListTextArea } from './fields.tsx';

interface Props extends Labelled {
  value: string[];
  onChange(value: string[]): void;
  placeholder?: string;
  rows: number;
  /** Also accepts paths that start with a slash. */
  allowsPaths?: boolean;
}

interface ParsedText {
  text: string;
  urls: string[];
  skippedRowCount: number;
  error: string;
}

function parseText(text: string, allowsPaths: boolean): ParsedText {
  const isAddress = allowsPaths ? isUrlOrPath : isUrl;
  const options = { noun: 'The text', isAddress: createCellTest(isAddress) };
  try {
    const rows = parseCsv(text, options, new ParseBudget(options.noun), parse);
    const { addresses, skippedRowCount } = extractAddresses(rows, isAddress);
    const example = `https://example.com/page${allowsPaths ? ' or /page' : ''}`;
    const error = rows.length > 0 && addresses.length === 0 ? `The text has no URL such as ${example}.` : '';
    return { text, urls: [...new Set(addresses)], skippedRowCount, error };
  } catch (error) {
    return { text, urls: [], skippedRowCount: 0, error: messageOf(error) };
  }
}

/** A text box whose content is parsed as a list file is: spreadsheet rows, a header, or URLs side by side. */
export function UrlListField({ value, onChange, placeholder, rows, allowsPaths = false, hint, ...field }: Props) {
  const [parsed, setParsed] = useState<ParsedText | null>(null);
  const [isFocused, setIsFocused] = useState(false);
  // Another control, such as Clear, may have replaced the value.
  const current = parsed?.urls === value ? parsed : null;
  const error = current?.error ?? '';
  const skippedRowCount = current?.skippedRowCount ?? 0;
  // Once parsed, the box shows the result, unless that would discard a line which the user may need to correct.
  const showsText = current && (isFocused || error || skippedRowCount > 0);
  return (
    <Field
      {...field}
      hint={skippedRowCount > 0 && !isFocused ? `Skipping ${counted(skippedRowCount, 'line')} with no URL.` : hint}
      error={isFocused ? '' : error}
      wide
    >
      {(control) => (
        <ListTextArea
          {...control}
          error={error}
          rows={rows}
          placeholder={placeholder}
          value={showsText ? current.text : value.join('\n')}
          onFocus={() => {
            if (!showsText) setParsed(null);
            setIsFocused(true);
          }}
          onBlur={() => setIsFocused(false)}
          onChange={({ target }) => {
            const next = parseText(target.value, allowsPaths);
            setParsed(next);
            onChange(next.urls);
          }}
        />
      )}
    </Field>
  );
}
