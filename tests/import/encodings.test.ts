import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../support/app.ts';
import { audit, cli, scratch } from '../support/audit.ts';
import { links, serve } from '../support/site.ts';
import { createZip } from '../support/workbook.ts';

const site = await serve({ '/': links('/gesch%C3%A4ft'), '/gesch%C3%A4ft': '<title>Shop</title>' });
const { file: auditFile } = await audit(site.url);

/** Each character of `bytes` is one byte. */
function writeBytes(bytes: string, extension = 'csv'): string {
  const path = scratch(extension);
  writeFileSync(path, bytes, 'latin1');
  return path;
}

test.each([
  ['windows-1252', '/gesch\xe4ft-\x80', '/gesch%C3%A4ft-%E2%82%AC'],
  ['Shift_JIS', '/\x95\x5c\x8e\xa6', '/%E8%A1%A8%E7%A4%BA'],
])('a map in %s is refused until --encoding names it', async (encoding, target, expected) => {
  const rulesFile = scratch('conf');
  const args = ['write-redirects', writeBytes(`from,to\n/a,${target}\n`), '--for', 'nginx', '--out', rulesFile];
  expect(await cli(...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(/not valid UTF-8.*--encoding/) });
  expect(existsSync(rulesFile)).toBe(false);
  await cli(...args, '--encoding', encoding);
  expect(readFileSync(rulesFile, 'utf8')).toContain(`301 "${expected}$is_args`);
});

const ROBOTS = 'User-agent: *\nDisallow: /gesch\xe4ft';
const RULES = '{"segments":[{"name":"Gesch\xe4ft","pattern":"/"}]}';

test.each<[string, () => string[], string]>([
  ['audit --list', () => ['audit', '--list', writeBytes(`${site.url}gesch\xe4ft`), '--out', scratch()], 'Coverage'],
  ['traffic', () => ['traffic', auditFile, writeBytes('URL;Klicks\n/gesch\xe4ft;4')], '1 of 1 row'],
  ['rehearse', () => ['rehearse', auditFile, writeBytes(ROBOTS, 'txt')], 'Newly blocked: 1 page'],
  ['robots', () => ['robots', writeBytes(ROBOTS, 'txt'), '/geschäft'], 'blocked'],
  ['rules', () => ['rules', writeBytes(RULES, 'json')], 'Geschäft'],
])('%s needs --encoding for a Windows-1252 file', async (_, createArgs, expected) => {
  expect(await cli(...createArgs())).toMatchObject({ code: 1, stderr: expect.stringContaining('--encoding') });
  expect((await cli(...createArgs(), '--encoding', 'windows-1252')).stdout).toContain(expected);
});

test('report decodes --notes by --encoding', async () => {
  const report = scratch('html');
  const args = ['report', auditFile, '--notes', writeBytes('Sch\xf6ne Gr\xfc\xdfe', 'txt'), '--out', report];
  expect((await cli(...args)).stderr).toContain('--encoding');
  await cli(...args, '--encoding', 'latin1');
  expect(readFileSync(report, 'utf8')).toContain('Schöne Grüße');
});

test('audit decodes --live-robots and --rules by --encoding', async () => {
  const file = scratch();
  const textFiles = ['--live-robots', writeBytes(ROBOTS, 'txt'), '--rules', writeBytes(RULES, 'json')];
  await cli('audit', site.url, ...textFiles, '--encoding', 'windows-1252', '--out', file);
  expect((await cli('rules', file)).stdout).toContain('Geschäft');
});

test('the robots.txt tester skips invalid bytes in a comment, as crawlers do', async () => {
  const { stdout } = await cli('robots', writeBytes('# \xa9 Shop\nUser-agent: *\nDisallow: /a', 'txt'), '/a');
  expect(stdout).toContain('blocked');
});

test('the API samples the undecodable lines, and a byte order mark overrides the encoding', async () => {
  const { call } = await open();
  const readList = (file: Buffer, encoding?: string) =>
    call('lists.read', { base64: file.toString('base64'), encoding });
  const url = 'https://a.test/geschäft';
  const legacyFile = Buffer.from(`https://a.test/\n${url}`, 'latin1');
  const zip = await createZip({ 'list.csv': legacyFile });
  await expect(readList(zip)).rejects.toMatchObject({ remedy: { kind: 'name-encoding', sample: btoa(url) } });
  expect(await readList(zip, 'windows-1252')).toContain(encodeURI(url));
  const shiftJisFile = Buffer.from('https://a.test/\x90\x56', 'latin1');
  await expect(readList(shiftJisFile, 'windows-1252')).rejects.toThrow('not valid windows-1252');
  await expect(readList(legacyFile, 'klingon')).rejects.toThrow('Unknown encoding “klingon”');
  const utf16 = Buffer.from(`\ufeff${url}`, 'utf16le');
  for (const file of [utf16, Buffer.from(utf16).swap16(), Buffer.from(`\ufeff${url}`)])
    expect(await readList(file, 'windows-1252')).toEqual([encodeURI(url)]);
});
