import { expect, test } from 'vitest';
import { readUrlList } from '../../src-main/crawl/url-list.ts';
import { createWorkbook, formatRows } from '../support/workbook.ts';

const [A, B] = ['https://example.test/a,b;c', 'https://example.test/gr%C3%B6%C3%9Fe?x=1'];
const TYPED_B = 'https://example.test/größe?x=1';

test.each<[string, string | Uint8Array]>([
  ['one a line', `${A}\n${TYPED_B}`],
  ['blank lines, spaces, a repeat and old Mac line ends', `\r  ${A} \r\r${TYPED_B}\r${A}#top\r`],
  ['a BOM and a header', `\ufeffURL\r\n${A}\r\n${TYPED_B}\r\n`],
  ['UTF-16 with tabs', Buffer.from(`\ufeffClicks\tPage\n5\t${A}\n6\t${TYPED_B}`, 'utf16le')],
  [
    'commas, under a title',
    `Top pages of https://example.test\n\nTitle,ADDRESS,Canonical\n"One, two","${A}",https://example.test/c\n,,\nThree,${TYPED_B},https://example.test/d`,
  ],
  ['semicolons and decimal commas', `url;ctr\n"${A}";1,5\n${TYPED_B};2,5`],
  ['no header', `"${A}",5\n${TYPED_B},6`],
  ['side by side', `${A} ${TYPED_B}`],
  ['a workbook', await createWorkbook(formatRows([['Export'], ['Note', 'URL'], ['x', A], ['y', TYPED_B]]))],
])('%s', async (_, file) => {
  expect(await readUrlList(Buffer.from(file))).toEqual([A, B]);
});

test.each([
  ['', 'no URLs'],
  ['Path\n/a\n/b', 'each needs its host'],
  ['\x89PNG\0\0', 'not a text'],
  ['PK\x03\x04junk', 'no Excel workbook'],
])('%j is refused with its cause', async (file, cause) => {
  await expect(readUrlList(Buffer.from(file, 'latin1'))).rejects.toThrow(cause);
});
