import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import readWorkbook from 'read-excel-file/node';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { type ExportOptions, exportRows } from '../../src-main/export/export-rows.ts';
import { type Column, sheetOfRows } from '../../src-main/export/sheet.ts';
import { writeWorkbook } from '../../src-main/export/xlsx.ts';
import { scratch } from '../support/audit.ts';
import { range } from '../support/site.ts';
import { extractZip } from '../support/workbook.ts';

const columns: Column[] = [
  { name: 'text', type: 'text' },
  { name: 'number', type: 'number' },
  { name: 'flag', type: 'boolean' },
];

async function written(rows: object[], ending: string, options?: ExportOptions): Promise<string> {
  const path = scratch(ending);
  expect(await exportRows({ columns, batches: [rows] }, path, options)).toBe(rows.length);
  return path;
}
const textOf = async (...args: Parameters<typeof written>) => readFileSync(await written(...args), 'utf8');
const readSheetXml = async (path: string) => String((await extractZip(readFileSync(path)))['xl/worksheets/sheet1.xml']);

const awkward = fc.string({ unit: fc.constantFrom(...'a ",;\t\r\n=+-@＝<&\'_x0\0\x1b\uffff語😀'), maxLength: 12 });
const RUNS = { seed: 7, numRuns: 15 };

test('any text comes back from CSV, and never as a formula', () =>
  fc.assert(
    fc.property(fc.array(awkward, { size: 'medium' }), fc.boolean(), async (texts, semicolons) => {
      const csv = await textOf(
        texts.map((text) => ({ text })),
        'csv',
        { semicolons },
      );
      const rows: { text: string }[] = parse(csv, { bom: true, columns: true, delimiter: semicolons ? ';' : ',' });
      expect(rows).toHaveLength(texts.length);
      for (const [at, { text }] of rows.entries()) {
        expect([texts[at], `'${texts[at]}`]).toContain(text);
        expect(text.trimStart()).not.toMatch(/^[=+\-@＝]/);
      }
    }),
    RUNS,
  ));

test('any text comes back from JSON and from XLSX exactly', () =>
  fc.assert(
    fc.property(fc.array(awkward, { size: 'medium' }), async (texts) => {
      const rows = [...texts, '_x0041_'].map((text) => ({ text, number: null, flag: null }));
      expect(JSON.parse(await textOf(rows, 'json'))).toEqual(rows);
      const cells: string[] = [];
      const parser = new SaxesParser();
      parser.on('opentag', ({ name }) => name === 't' && cells.push(''));
      parser.on('text', (text) => cells.length > 0 && cells.push(cells.pop() + text));
      parser.write(await readSheetXml(await written(rows, 'xlsx'))).close();
      const unescaped = cells.map((cell) =>
        cell.replace(/_x([\dA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
      );
      expect(unescaped.slice(columns.length)).toEqual(rows.map(({ text }) => text));
    }),
    RUNS,
  ));

test('a negative number stays a number, and semicolons bring a decimal comma', async () => {
  const rows = [{ text: '-1', number: -1.5, flag: false }];
  expect(await textOf(rows, 'csv')).toBe("\ufefftext,number,flag\r\n'-1,-1.5,false\r\n");
  expect(await textOf(rows, 'csv', { semicolons: true })).toBe("\ufefftext;number;flag\r\n'-1;-1,5;false\r\n");
});

test('a cell is cut to what Excel holds, but not within a character', async () => {
  const [, [cell]] = parse(await textOf([{ text: `a${'😀'.repeat(20_000)}` }], 'csv')) as [unknown, [string]];
  expect(cell.length).toBeLessThan(32_767);
  expect(cell).toMatch(/😀… \(the JSON export has it all\)$/u);
});

test('XLSX has typed cells, a frozen header and filters', async () => {
  const path = await written([{ text: '=1+1', number: 404, flag: true }, { text: '007' }], 'xlsx');
  expect((await readWorkbook(path))[0]?.data).toEqual([
    ['text', 'number', 'flag'],
    ['=1+1', 404, true],
    ['007', null, null],
  ]);
  expect(await readSheetXml(path)).toMatch(/<pane ySplit="1"[^>]*state="frozen".*<autoFilter ref="A1:C3"/s);
});

test.each([
  [0, [0]],
  [10, [10]],
  [25, [10, 10, 5]],
])('%i rows fill sheets of ten as %j', async (count, sizes) => {
  const path = scratch('xlsx');
  const rows = range(count).map((number) => ({ text: '</row>', number, flag: true }));
  await writeWorkbook(path, [sheetOfRows({ name: 'links', columns, batches: [rows] })], 10);
  const sheets = await readWorkbook(path);
  expect(sheets.map(({ sheet, data }) => [sheet, data.length - 1])).toEqual(
    sizes.map((size, at) => [at ? `links (${at + 1})` : 'links', size]),
  );
  expect(sheets.flatMap(({ data }) => data.slice(1).map((row) => row[1]))).toEqual(range(count));
});

test.each(['csv', 'xlsx', 'json'])('a failed or cancelled %s export leaves only the older file', async (ending) => {
  const folder = scratch('folder');
  const path = join(folder, `old.${ending}`);
  mkdirSync(folder);
  writeFileSync(path, 'older');
  let open = 0;
  function* batches(failAt = Number.POSITIVE_INFINITY) {
    open++;
    try {
      for (let batch = 0; batch < failAt; batch++)
        yield range(1_000).map((number) => ({ text: 'a'.repeat(200), number }));
      throw new Error('the source broke');
    } finally {
      open--;
    }
  }
  await expect(exportRows({ columns, batches: batches(9) }, path)).rejects.toThrow('the source broke');
  const controller = new AbortController();
  const options = { signal: controller.signal, onRows: () => controller.abort() };
  await expect(exportRows({ columns, batches: batches() }, path, options)).rejects.toThrow('aborted');
  expect([readdirSync(folder), readFileSync(path, 'utf8'), open]).toEqual([[`old.${ending}`], 'older', 0]);
});
