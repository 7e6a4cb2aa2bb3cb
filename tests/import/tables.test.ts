import { expect, test } from 'vitest';
import { readUrlList } from '../../src-main/crawl/url-list.ts';
import { readTrafficFile } from '../../src-main/import/traffic-file.ts';
import { readPairs } from '../../src-main/import/url-pairs.ts';
import { createWorkbook, formatRows, formatTextCell } from '../support/workbook.ts';

test.each(['URL', '"URL"', 'Address', 'Product URLs', 'Adresse', 'ページ', 'Export, January\n\nurl'])(
  'a list headed %j is one column, though every line has a separator',
  async (header) => {
    for (const separator of [',', ';']) {
      const urls = [`https://a.test/item/red-mug${separator}1042`, `https://a.test/item/cup${separator}7`];
      expect(await readUrlList(Buffer.from([header, ...urls].join('\r\n')))).toEqual(urls);
    }
  },
);

test('a migration list headed “Old URL” is one column, though every line has a comma', async () => {
  expect(await readPairs(Buffer.from('Old URL\n/mug,1042\n/cup,7'))).toEqual([
    { from: '/mug,1042', to: null },
    { from: '/cup,7', to: null },
  ]);
});

test.each([
  ['a.test/x b.test/y\nc.test d.test', ['a.test/x', 'b.test/y', 'c.test', 'd.test']],
  ['https://a.test/x, https://a.test/y www.b.test', ['https://a.test/x', 'https://a.test/y', 'www.b.test']],
  ['a.test b.test', ['a.test', 'b.test']],
  ['https://a.test/my photo.jpg', ['https://a.test/my%20photo.jpg']],
])('URLs side by side are split, and a space inside one is kept: %j', async (text, urls) => {
  expect(await readUrlList(Buffer.from(text))).toEqual(urls);
});

test('errors count empty rows in the row number', async () => {
  await expect(readPairs(Buffer.from('from,to\n\n,\n/a,/b\n/c,shoes'))).rejects.toThrow('Row 5 ');
});

test('a workbook’s rich text is joined, and its phonetic readings and dates are left out', async () => {
  const header = formatRows([['Page', 'Clicks', 'Crawled', 'Updated', 'CTR']]);
  const cells =
    '<c t="s"><v>0</v></c><c><f>3+4</f><v>7</v></c><c s="1"><v>46000</v></c><c s="2"><v>46000</v></c><c s="3"><v>0.5</v></c>';
  const workbook = await createWorkbook(
    `${header}<row>${cells}</row><row r="9">${formatTextCell('A9', 'Total')}</row>`,
    {
      sharedStrings: '<si><r><t>/東京</t></r><r><t>?a&amp;b</t></r><rPh sb="1" eb="3"><t>トウキョウ</t></rPh></si>',
      styles: `<numFmts><numFmt numFmtId="164" formatCode="dd\\.mm\\.yyyy"/><numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>`,
    },
  );
  expect((await readTrafficFile(workbook)).rows).toEqual([{ address: '/東京?a&b', values: [7, 0.5] }]);
});
