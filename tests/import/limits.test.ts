import { expect, test } from 'vitest';
import { parseFile } from '../../src-main/import/parse-file.ts';
import { open } from '../support/app.ts';
import { createWorkbook, createZip, formatRows, formatTextCell } from '../support/workbook.ts';

const URL = 'https://example.test/a';
const FIRST_ROWS = formatRows([['URL'], [URL]]);

async function readList(file: string | Buffer): Promise<string[]> {
  const { call } = await open();
  return call('lists.read', { base64: Buffer.from(file).toString('base64') });
}

/** Overwrites the uncompressed size that the archive's one entry declares, in both of its headers. */
async function createZipDeclaring(size: number, content: string): Promise<Buffer> {
  const zip = await createZip({ 'list.csv': content });
  zip.writeUInt32LE(size, 22);
  zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

type FileFactory = () => string | Promise<Buffer>;

test.each<[string, FileFactory]>([
  [
    'a workbook with a stray value in XFD1048576',
    () => createWorkbook(`${FIRST_ROWS}<row r="1048576">${formatTextCell('XFD1048576', 'x')}</row>`),
  ],
  ['30 MB of rows with only separators', () => `URL,Note\r\n${',,,,,,,,\r\n'.repeat(3e6)}${URL},x\r\n`],
  ['millions of blank lines and empty quoted cells', () => `${'\n'.repeat(3e6)}${'"";""\n'.repeat(1e6)}${URL}`],
  ['a cell with a long run of spaces', () => `${URL}\nx${' '.repeat(900_000)}y`],
])('reads %s', async (_, createFile) => {
  expect(await readList(await createFile())).toEqual([URL]);
});

test.each<[string, FileFactory, string]>([
  ['one endless line', () => `${URL}${','.repeat(5e6)}`, 'line over the limit of 1,000,000 characters'],
  ['an unclosed quotation mark', () => `URL\n${URL}\n"${`${URL}\n`.repeat(1e5)}`, 'quotation mark after row 2'],
  ['millions of URLs side by side', () => `${'a.test '.repeat(1e5)}\n`.repeat(11), '1,000,000 URLs'],
  ['too many columns', () => `URL,Note\n${URL}${',x'.repeat(20_000)}`, '16,384 columns in row 2'],
  ['too many cells', () => `URL,Note\n${`${URL}${','.repeat(16_000)}\n`.repeat(1_300)}`, '20,000,000 cells'],
  ['a ZIP file that declares 400 MB in 1 KB', () => createZipDeclaring(4e8, URL), '100 times its size'],
  ['a ZIP file that declares 2 GB', () => createZipDeclaring(2e9, URL), '500 MB unpacked'],
  [
    'a ZIP file that inflates past its declared size',
    () => createZipDeclaring(10, `${URL}\n`.repeat(1e5)),
    'can be read',
  ],
  [
    'a long shared string in thousands of cells',
    () =>
      createWorkbook('<row><c t="s"><v>0</v></c></row>'.repeat(6_000), {
        sharedStrings: `<si><t>${URL}${'a'.repeat(30_000)}</t></si>`,
      }),
    '150 MB of text',
  ],
  [
    'a huge shared string',
    () => createWorkbook(FIRST_ROWS, { sharedStrings: `<si><t>${'a'.repeat(3e6)}</t></si>` }),
    'over 1000000 characters',
  ],
  ['thousands of sheets', () => createWorkbook(FIRST_ROWS, { tabCount: 2_000 }), '1,000 sheets'],
  ['deeply nested XML', () => createWorkbook('<a>'.repeat(1_000)), 'nested'],
  ['an .xls workbook', async () => Buffer.from('d0cf11e0a1b11ae10000', 'hex'), 'save it as .xlsx'],
])('refuses %s with its cause', async (_, createFile, cause) => {
  await expect(readList(await createFile())).rejects.toThrow(cause);
});

test('simultaneous files are each parsed, and those past the queue limit are refused', async () => {
  const binaryFile = new Uint8Array(new SharedArrayBuffer(99e6));
  const files = [Buffer.from(URL), ...Array(5).fill(binaryFile)];
  const outcomes = await Promise.all(files.map((file) => parseFile('urlList', file).catch(({ message }) => message)));
  expect(outcomes).toEqual([
    [URL],
    ...Array(4).fill(expect.stringContaining('not a text file')),
    expect.stringContaining('waiting to be read'),
  ]);
  expect(await parseFile('urlList', Buffer.from(URL))).toEqual([URL]);
});
