import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { expect, test } from 'vitest';
import { writeRules } from '../../src-main/jobs/redirect-rules.ts';
import { scratch } from '../support/audit.ts';
import { startNginx } from '../support/nginx.ts';

/** Old paths that a server's normalization would confuse with each other, or with a target. */
const REDIRECTS = {
  '/a,b': '/comma',
  '/a%2Cb': '/escaped-comma',
  '/c/d': '/one-slash',
  '/c//d': '/two-slashes',
  '/c%2Fd': '/escaped-slash',
  '/x%2F..%2Fc/d': '/escaped-dots',
  '/e/f': '/e//f',
  '/g+h': '/g%2Bh',
  '/~i//j': '/tilde',
  '/k/./l': '/dot',
  '/caf%c3%a9': '/cafe',
  '/caf%C3%A9': '/cafe',
};
const toPairs = (redirects: Record<string, string>) => Object.entries(redirects).map(([from, to]) => ({ from, to }));

test('nginx loads rules for paths that it normalizes alike, and sends each to its own target', async () => {
  const longPath = `/${'a'.repeat(5_000)}`;
  const { text, remarks } = writeRules(toPairs({ ...REDIRECTS, [longPath]: '/long' }), 'nginx');
  const rulesFile = scratch('conf');
  writeFileSync(rulesFile, text);
  const origin = await startNginx(`include ${rulesFile}; location / { return 204; }`);
  const expected = {
    ...REDIRECTS,
    '/a%2cb?utm_source=x': '/escaped-comma?utm_source=x',
    '/%7ei//j': '/tilde',
    '/e//f': null,
    '/g%2Bh': null,
    '/a,bc': null,
  };
  const actual: Record<string, string | null> = {};
  for (const path of Object.keys(expected)) {
    // Unlike fetch, this sends the path as it is written.
    const [response]: IncomingMessage[] = await once(get(origin, { path, agent: false }), 'response');
    actual[path] = response?.resume().headers.location?.replace(origin, '') ?? null;
  }
  expect(actual).toEqual(expected);
  expect(remarks).toEqual([expect.stringContaining('too long for nginx’s configuration got no rule: 1')]);
});

test('Apache’s rules match such paths in the request line', () => {
  const { text } = writeRules(toPairs({ '/a,b': '/comma', '/a%2Cb': '/escaped-comma' }), 'apache');
  expect(text.split('\n').slice(2, -1)).toEqual([
    'RewriteCond %{THE_REQUEST} "^[A-Z]+ /a,b[? ]"',
    'RewriteRule "^/?a,b$" "/comma" [R=301,L,NE]',
    'RewriteCond %{THE_REQUEST} "^[A-Z]+ /a(?i:%2C)b[? ]"',
    'RewriteRule "^/?a,b$" "/escaped-comma" [R=301,L,NE]',
  ]);
});
