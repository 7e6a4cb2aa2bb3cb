import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import readWorkbook from 'read-excel-file/node';
import { beforeAll, expect, test } from 'vitest';
import { queryFor } from '../../src-main/analysis/tables.ts';
import { openResults } from '../../src-main/app/results.ts';
import { linkBlocks } from '../../src-main/export/link-blocks.ts';
import { type Block, type Spelling, sheetOfRows } from '../../src-main/export/sheet.ts';
import { planSitemap } from '../../src-main/export/sitemap.ts';
import type { TableView } from '../../src-shared/tables.ts';
import { audit, cli, read, scratch, spawnCli } from '../support/audit.ts';
import { links, serve } from '../support/site.ts';

let file: string;
let url: string;
const shop = scratch();

beforeAll(async () => {
  const home = `<title>Größe, "XL"</title><nav><a href="/sum" rel="nofollow">@SUM(1)</a></nav>${links('/formula', '/gone')}`;
  ({ url } = await serve({ '/': home, '/formula': "<title>=cmd|' /C calc'!A0</title>" }));
  ({ file } = await audit(url));
  await cli('demo', '--out', shop, '--segment', 'Guides=^/guides/');
});

async function exported(table: string, extension: string, ...flags: string[]): Promise<string> {
  const out = scratch(extension);
  expect((await cli('export', file, table, '--out', out, ...flags)).code).toBe(0);
  return readFileSync(out, 'utf8');
}

test('CSV opens right in a spreadsheet, and no cell is a formula', async () => {
  const csv = await exported('urls', 'csv');
  expect(csv).toMatch(
    /^\ufeffurl,scope,kind,status,error,indexability,depth,found_on,redirect_to,content_type,title,.*\r\n/,
  );
  expect(parse(csv, { bom: true, columns: true }).slice(0, 2)).toMatchObject([
    { title: 'Größe, "XL"', error: '' },
    { title: "'=cmd|' /C calc'!A0" },
  ]);
  expect(await exported('links', 'csv')).toContain(",'@SUM(1),nofollow,navigation,false,");
});

test('JSON has numbers as numbers, absent values as null, and text as it is', async () => {
  expect(JSON.parse(await exported('urls', 'json'))).toMatchObject([
    { url, status: 200, depth: 0, found_on: null, inlinks: 0, indexability: 'indexable' },
    { title: "=cmd|' /C calc'!A0", inlinks: 1, link_score: 100 },
    { status: 404, indexability: 'client-error', link_score: null },
    { status: null, indexability: null, not_crawled: 'nofollow' },
  ]);
  expect(JSON.parse(await exported('findings', 'json'))[0]).toEqual({
    check: 'response/internal-4xx',
    severity: 'high',
    url: `${url}gone`,
    evidence: `Answers 404; found on ${url}`,
  });
});

test('views filter, search and sort, and typed text never becomes SQL', async () => {
  const results = await openResults(file);
  const urls = async (view: object) =>
    (await results.rows({ table: 'urls', ...view }, 0, 9)).rows.map((row) => row.url.replace(url, '/'));
  expect(await urls({ where: { fetched: true, depth: 1 }, sort: { column: 'status', descending: true } })).toEqual([
    '/gone',
    '/formula',
  ]);
  expect(await urls({ search: 'GRÖßE' })).toEqual(['/']);
  expect(await urls({ search: "' OR 1=1 --%" })).toEqual([]);
  await expect(urls({ sort: { column: 'url; DROP TABLE urls' } })).rejects.toThrow('has no column');
  await results.close();
});

test('the command line filters, sorts and chooses columns, and refuses a check or task that does not exist', async () => {
  const flags = [
    '--filter',
    'status at-least 200',
    '--filter',
    'in_sitemap is false',
    '--sort',
    'status',
    '--descending',
  ];
  expect(await exported('urls', 'csv', ...flags, '--columns', 'status,depth', '--semicolons')).toBe(
    '\ufeffstatus;depth\r\n404;1\r\n200;0\r\n200;1\r\n',
  );
  expect(JSON.parse(await exported('findings', 'json', '--check', 'response/internal-4xx'))).toMatchObject([
    { url: `${url}gone` },
  ]);
  for (const flag of ['--check', '--task'])
    expect(await cli('export', file, 'findings', '--out', scratch('csv'), flag, 'nothing')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nothing'),
    });
});

test('everything goes into one workbook or a folder, with as many rows as the screen counts', async () => {
  const [workbook, folder] = [scratch('xlsx'), scratch('folder')];
  for (const out of [workbook, folder]) expect((await cli('export', shop, 'all', '--out', out)).code).toBe(0);
  const sheets = await readWorkbook(workbook);
  expect(sheets.map(({ sheet }) => sheet)).toEqual(expect.arrayContaining(['tasks', 'findings', 'urls', 'links']));
  const results = await openResults(shop);
  for (const { sheet, data } of sheets) {
    const { total } = await results.rows({ table: sheet } as TableView, 0, 1);
    expect([data.length, parse(readFileSync(join(folder, `${sheet}.csv`)), { bom: true }).length]).toEqual([
      total + 1,
      total + 1,
    ]);
  }
  await results.close();
});

test.each(['xlsx', 'folder'])('a full disk leaves no part of an export (%s)', async (ending) => {
  const out = scratch(ending);
  if (ending === 'xlsx') writeFileSync(out, 'older');
  const { code, stderr } = await spawnCli(['export', shop, 'all', '--out', out], {
    shell: 'trap "" XFSZ; ulimit -f 40',
  }).done;
  expect([code, stderr]).toEqual([1, expect.stringContaining('the disk is full')]);
  expect(existsSync(out) && readFileSync(out, 'utf8')).toBe(ending === 'xlsx' && 'older');
  expect(readdirSync(join(out, '..')).filter((name) => name.endsWith('.part'))).toEqual([]);
});

test.each<Partial<TableView>>([
  {},
  { sort: { column: 'anchor', descending: true } },
  { segment: 'Guides', columns: ['status', 'target'] },
  { search: 'tent', where: { followed: true } },
])('links that are copied by their ids equal links that are spelt one by one: %j', async (view) => {
  const { site, close } = await openResults(shop);
  const query = queryFor(site, { table: 'links', ...view });
  const spell: Spelling = (value, column) => `${column}é${JSON.stringify(value)}\n`;
  async function gather(blocks: AsyncIterable<Block>) {
    let [all, count] = ['', 0];
    for await (const { bytes, rows } of blocks) [all, count] = [all + bytes, count + rows];
    return { all, count };
  }
  const columns = query.names.map((name) => ({ name, type: 'text' as const }));
  const plain = await gather(
    sheetOfRows({ columns, batches: site.db.batches(query.select, query.values) }).blocks(spell),
  );
  expect(plain.count).toBeGreaterThan(10);
  expect(await gather(linkBlocks(site.db, query, spell, { isSorted: 'sort' in view, sliceRows: 700 }))).toEqual(plain);
  await close();
});

test('a sitemap lists the indexable pages, and splits at either limit', async () => {
  const indexable = (await read(shop)).urls.filter((row) => row.indexability === 'indexable' && row.kind === 'page');
  const paths = (xml: string) => [...xml.matchAll(/<loc>http:\/\/[^/]+(.*?)<\/loc>/g)].map(([, path]) => path);
  const out = scratch('xml');
  expect((await cli('sitemap', shop, '--out', out)).code).toBe(0);
  const whole = paths(readFileSync(out, 'utf8'));
  expect(whole).toEqual(indexable.map((row) => row.url.replaceAll('&', '&amp;')));

  const { site, close } = await openResults(shop);
  for (const limits of [
    { urls: 100, bytes: 1e9 },
    { urls: 1e9, bytes: 5_000 },
  ]) {
    const files = (await planSitemap(site, undefined, limits)).files('map.xml');
    const parts = await Promise.all(files.map(({ content }) => text(Readable.from(content))));
    const index = parts.pop() ?? '';
    expect(paths(index)).toEqual(parts.map((_, at) => `/map-${at + 1}.xml`));
    expect(parts.flatMap(paths)).toEqual(whole);
    expect(parts.every((part) => paths(part).length <= limits.urls && Buffer.byteLength(part) <= limits.bytes)).toBe(
      true,
    );
  }
  await close();
});

test('a ticket has its own task’s evidence alone, and crawled text as code', async () => {
  const site = await serve({ '/': '<a href="/one">![a](b) `c`</a> <a href="/one-more">Second</a>' });
  const { file, tasks } = await audit(site.url);
  const task = tasks.find(({ title }) => title === 'Broken link to /one');
  const { stdout } = await cli('ticket', file, '--task', task?.id ?? '');
  expect(stdout).toMatch(/^# Broken link to \/one\n.*Reach:\*\* 1 page.*## Why it matters.*## How to fix it/s);
  expect(stdout).toContain(`- <${site.url}>\n  - \`\` “![a](b) \`c\`” ${site.url}one: 404 \`\``);
  expect(stdout).not.toContain('one-more');
});
