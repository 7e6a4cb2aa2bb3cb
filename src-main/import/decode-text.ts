import { getEncoding } from 'encoding-sniffer';
import { UserError } from '../../src-shared/user-error.ts';

const BOM_LENGTH = 3;
const SAMPLE_BYTES = 20_000;
const SAMPLE_LINE_COUNT = 5;

/** The first lines that have a non-ASCII byte, in base64, for a preview in each encoding. */
function sampleNonAsciiLines(bytes: Uint8Array): string {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 80);
  const text = Buffer.from(bytes.subarray(start, start + SAMPLE_BYTES)).toString('latin1');
  const lines = text.match(/[^\r\n\x80-\xff]{0,80}[\x80-\xff][^\r\n]{0,120}/g) ?? [];
  return Buffer.from(lines.slice(0, SAMPLE_LINE_COUNT).join('\n'), 'latin1').toString('base64');
}

/** Returns the canonical name of a WHATWG encoding label, such as `shift_jis` for `sjis`. */
function resolveEncoding(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new UserError(`Unknown encoding “${label}”. Give a label such as windows-1252 or shift_jis.`);
  }
}

/**
 * Decodes a user's text file, which errors call `noun`. A byte order mark overrides `encoding`.
 * Invalid bytes throw: they are valid in many legacy encodings, so only the user can name the right one.
 */
export function decodeUserText(bytes: Uint8Array, noun: string, encoding = 'utf-8'): string {
  const name = getEncoding(bytes.subarray(0, BOM_LENGTH), { defaultEncoding: resolveEncoding(encoding) });
  if (!name.startsWith('UTF-16') && bytes.includes(0))
    throw new UserError(`${noun} is not a text file, or is UTF-16 with no byte order mark.`);
  const decoder = new TextDecoder(name, { fatal: true });
  try {
    const text = decoder.decode(bytes);
    // A legacy decoder maps bytes that its encoding does not assign to C1 controls, instead of failing.
    if (!name.startsWith('UTF') && /[\x80-\x9f]/.test(text)) throw new TypeError(`Unassigned byte in ${name}`);
    return text;
  } catch {
    throw new UserError(`${noun} is not valid ${name} text, so it was saved in another encoding.`, {
      kind: 'name-encoding',
      sample: sampleNonAsciiLines(bytes),
    });
  }
}
