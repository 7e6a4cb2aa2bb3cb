import './encoding.css';
import { useState } from 'react';
import type { Problem } from '../../src-shared/user-error.ts';
import { Button } from '../ui/Button.tsx';
import { SelectField } from '../ui/fields.tsx';
import { Notice } from '../ui/Notice.tsx';

/** The encodings in which Excel saves CSV files, by WHATWG label. */
const ENCODINGS = {
  'windows-1252': 'Western European (Windows-1252)',
  'windows-1250': 'Central European (Windows-1250)',
  'windows-1251': 'Cyrillic (Windows-1251)',
  'windows-1253': 'Greek (Windows-1253)',
  'windows-1254': 'Turkish (Windows-1254)',
  'windows-1255': 'Hebrew (Windows-1255)',
  'windows-1256': 'Arabic (Windows-1256)',
  'windows-1257': 'Baltic (Windows-1257)',
  'windows-1258': 'Vietnamese (Windows-1258)',
  'windows-874': 'Thai (Windows-874)',
  shift_jis: 'Japanese (Shift-JIS)',
  'euc-jp': 'Japanese (EUC-JP)',
  gb18030: 'Simplified Chinese (GBK, GB18030)',
  big5: 'Traditional Chinese (Big5)',
  'euc-kr': 'Korean (EUC-KR)',
  macintosh: 'Western European (Mac Roman)',
};

interface Props {
  problem: Problem;
  /** Retries the job with that encoding. */
  onChoose(encoding: string): unknown;
}

export const needsEncoding = (problem: Problem | null): problem is Problem & { remedy: { kind: 'name-encoding' } } =>
  problem?.remedy?.kind === 'name-encoding';

const revealElement = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

/** Offers encodings for a file that is not Unicode, with a preview of its non-ASCII lines in the selected one. */
export function EncodingNotice({ problem: { message, remedy }, onChoose }: Props) {
  const [encoding, setEncoding] = useState<keyof typeof ENCODINGS>('windows-1252');
  const sample = remedy?.kind === 'name-encoding' ? atob(remedy.sample) : '';
  const preview = new TextDecoder(encoding).decode(Uint8Array.from(sample, (char) => char.charCodeAt(0)));
  return (
    <div className="encoding-notice stack" ref={revealElement}>
      <Notice tone="warn">{message}</Notice>
      <SelectField
        label="Encoding"
        hint="Choose the one in which these lines read correctly."
        options={ENCODINGS}
        value={encoding}
        onChange={(label) => setEncoding(label)}
      />
      <pre aria-live="polite">{preview}</pre>
      <div className="row">
        <Button kind="primary" onClick={() => onChoose(encoding)}>
          Use this encoding
        </Button>
      </div>
    </div>
  );
}
