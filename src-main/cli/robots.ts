import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import { testRobots } from '../app/robots-tester.ts';
import { decodeUserText } from '../import/decode-text.ts';
import { readInput } from '../store/files.ts';
import { printable } from './messages.ts';

/** Crawlers skip invalid bytes outside the rules, as in a comment or a broken BOM, so the tester passes those on. */
async function readRobotsBytes(path: string, encoding: string | undefined): Promise<Uint8Array> {
  const bytes = await readInput(path, MAX_LIST_BYTES);
  const rules = bytes.toString('latin1').match(/allow[^#\r\n]*/gi) ?? [];
  const hasUtf8Rules = !bytes.includes(0) && rules.every((rule) => isUtf8(Buffer.from(rule, 'latin1')));
  return encoding === undefined && hasUtf8Rules ? bytes : Buffer.from(decodeUserText(bytes, path, encoding));
}

export async function robots(
  given: string,
  urls: string[],
  { agent, encoding }: { agent: string; encoding?: string },
): Promise<void> {
  // A mistyped file name must not be looked up as a host.
  const isAddress =
    /^https?:\/\//i.test(given) || (!existsSync(given) && /^[\w-]+([.:][\w-]+)+(?<!\.txt)(\/|$)/.test(given));
  const source = isAddress ? { address: given } : { bytes: await readRobotsBytes(given, encoding) };
  const { verdicts } = await testRobots({ source, urls, agent });
  const lines = verdicts.map(({ allowed, url, rule }) =>
    [allowed ? 'allowed' : 'blocked', url, rule.replaceAll('\t', ' ')].join('\t'),
  );
  console.log(printable(lines.join('\n')));
}
