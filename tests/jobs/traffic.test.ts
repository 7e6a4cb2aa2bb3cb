import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportRows } from '../../src-main/export/export-rows.ts';
import { readTrafficFile } from '../../src-main/import/traffic-file.ts';
import { readInput } from '../../src-main/store/files.ts';
import { audit, cli, read, scratch } from '../support/audit.ts';
import { links, redirect, serve, words } from '../support/site.ts';
import { createZip } from '../support/workbook.ts';

const valuesIn = async (content: string | Uint8Array) =>
  (await readTrafficFile(Buffer.from(content))).rows.map(({ address, values }) => [address, ...values]);

const PAGES =
  'Top pages,Clicks,Impressions,CTR,Position\nhttps://a.test/,1234,56789,2.17%,3.5\n"https://a.test/x,y",5,10,50%,1\n';
const EXPECTED = [
  ['https://a.test/', 1234, 56789, 0.0217, 3.5],
  ['https://a.test/x,y', 5, 10, 0.5, 1],
];

test.each([
  ['Search Console’s CSV', PAGES],
  [
    'its ZIP',
    await createZip({
      'Queries.csv': 'Top queries,Clicks\na.test,9\nshoes,3\nboots,1',
      'Pages.csv': PAGES,
      'Filters.csv': 'Filter,Value\nPage,https://a.test/',
    }),
  ],
  [
    'German Excel’s CSV',
    '\ufeffsep=;\r\nDie häufigsten Seiten;Klicks;Impressionen;CTR;Position\r\nhttps://a.test/;1.234;56.789;2,17 %;3,5\r\n;;;;\r\nhttps://a.test/x,y;5;10;50 %;1\r\n',
  ],
  [
    'French Excel’s Unicode text',
    Buffer.from(
      '\ufeffExport\n\nPages\tClics\tImpressions\tCTR\tPosition\nhttps://a.test/\t1\u202f234\t56\u00a0789\t2,17%\t3,5\nhttps://a.test/x,y\t5\t10\t50%\t1\nTotal\t1 239\t56 799\t2%\t3\n',
      'utf16le',
    ),
  ],
])('%s gives the same numbers', async (_, content) => {
  expect(await valuesIn(content)).toEqual(EXPECTED);
});

test('a workbook gives them too', async () => {
  const path = scratch('xlsx');
  const names = ['Top pages', 'Clicks', 'Impressions', 'CTR', 'Position'];
  const columns = names.map((name, at) => ({ name, type: at === 0 ? ('text' as const) : ('number' as const) }));
  await exportRows(
    { columns, batches: [EXPECTED.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])))] },
    path,
  );
  expect(await valuesIn(await readInput(path, 1e6))).toEqual(EXPECTED);
});

test('GA4’s comments, totals and further tables are left out, and it is said', async () => {
  const table = 'Landing page,Sessions,Date\n,30,,Grand total\n(not set),4,20270101\n/a,26,20270101\n';
  const file = await readTrafficFile(
    Buffer.from(
      `# ------\n# Pages, 5" screens\n#\nNth day,Views\n0000,7\n\n# Start date: 20270101\n${table}\n# Start date: 20260101\n${table}`,
    ),
  );
  expect(file.rows).toEqual([{ address: '/a', values: [26] }]);
  expect(file.remarks.join(' ')).toMatch(/first table.*totals.*2.*Date/);
});

test('numbers survive every locale’s spelling', async () => {
  const row = fc.record({
    clicks: fc.nat(1e9),
    position: fc.integer({ min: 1, max: 1e7 }).map((value) => value / 100),
  });
  await fc.assert(
    fc.property(
      fc.array(row, { minLength: 1 }),
      fc.constantFrom('en', 'de', 'fr', 'de-CH', 'en-IN', 'sv'),
      fc.constantFrom(',', ';', '\t'),
      async (rows, locale, separator) => {
        const lines = rows.map(({ clicks, position }, at) => [
          `/${at}`,
          `"${clicks.toLocaleString(locale)}"`,
          `"${position.toLocaleString(locale, { minimumFractionDigits: 2 })}"`,
        ]);
        const content = [['URL', 'Clicks', 'Position'], ...lines].map((cells) => cells.join(separator)).join('\n');
        expect(await valuesIn(content)).toEqual(rows.map(({ clicks, position }, at) => [`/${at}`, clicks, position]));
      },
    ),
    { seed: 9 },
  );
});

test.each([
  ['URL;Revenue\n/a;1.234', 'Row 2 has “1.234” under “Revenue”, which may be'],
  ['URL,Clicks\n/a,1\n/b,2\n/c,lots', 'Row 4 has “lots”'],
  ['URL,Clicks\n/a,1\n/b,1,234', 'Row 3 has more cells'],
  ['/a,1\n/b,2', 'no row of headings'],
  ['Top queries,Clicks\nshoes,3', 'no column of URLs'],
])('what cannot be read for sure is refused: %j', async (content, cause) => {
  await expect(valuesIn(content)).rejects.toThrow(cause);
});

test('traffic becomes columns, orders the tasks, and reveals what is at risk', async () => {
  const page = (path: string, head = '') => `<title>The page at ${path}</title>${head}${words(path)}`;
  const site = await serve({
    '/': page('/') + links('/dead-1', '/dead-2', '/shop', '/hidden', '/cart', '/caf%C3%A9'),
    '/shop': redirect('/shop/'),
    '/shop/': page('/shop/') + links('/dead-1'),
    '/caf%C3%A9': page('/cafe'),
    '/hidden': page('/hidden', '<meta name="robots" content="noindex">'),
    '/cart': page('/cart', '<meta name="robots" content="noindex">'),
    '/orphan': page('/orphan'),
    '/moved': redirect('/'),
  });
  const { file, tasks } = await audit(site.url);
  const order = (list: typeof tasks) => list.flatMap(({ example }) => (example.includes('dead') ? example : []));
  expect(order(tasks)).toEqual(['/dead-1', '/dead-2']);
  const imported = async (name: string, lines: string[]) => {
    const data = scratch('csv');
    writeFileSync(data, lines.join('\n').replaceAll('~', site.origin));
    return cli('traffic', file, data, '--name', name);
  };
  const requests = site.hits.length;
  const search = [
    'Top pages,Clicks,Impressions,Position',
    '~/,10,100,2',
    '~/#part,30,300,6',
    '~/dead-2,900,1000,1',
    '~/hidden,5,9,1',
    '~/orphan,7,9,1',
    '~/moved,2,9,1',
    '~/lost,3,9,1',
  ];
  expect((await imported('search', search)).stdout).toContain('4 of 7 rows matched');
  await imported('visits', ['Landing page,Sessions,Impressions', '/shop,8,1', '/café?utm_source=x,2,0', '/cart,50,0']);
  expect((await imported('other', ['URL,Clicks', 'https://other.test/,1'])).stderr).toContain('No row');
  expect(site.hits).toHaveLength(requests);

  let result = await read(file);
  expect(result.row('/')).toMatchObject({ Clicks: 40, Position: 5, Sessions: null });
  expect([
    result.row('/shop/')?.Sessions,
    result.row('/caf%C3%A9')?.Sessions,
    result.row('/shop/')?.['Impressions 2'],
  ]).toEqual([8, 2, 1]);
  expect(order(result.tasks)).toEqual(['/dead-2', '/dead-1']);
  expect(result.evidence('traffic/broken', '/dead-2')).toBe('Clicks: 900; answers 404');
  expect(
    ['traffic/non-indexable', 'traffic/excluded', 'traffic/orphan', 'traffic/not-met'].map(result.flagged),
  ).toEqual([['/hidden'], ['/cart'], [], ['/lost', '/moved', '/orphan']]);

  expect((await cli('traffic', file, '--fetch')).code).toBe(0);
  expect(
    site
      .paths()
      .slice(requests)
      .filter((path) => path !== '/'),
  ).toEqual(expect.arrayContaining(['/lost', '/moved', '/orphan']));
  result = await read(file);
  expect(['broken', 'orphan', 'not-met'].map((name) => result.flagged(`traffic/${name}`))).toEqual([
    ['/dead-2', '/lost'],
    ['/orphan'],
    [],
  ]);
  expect(result.coverage).toContain('7 of 7 rows');

  await cli('traffic', file, '--remove', 'search');
  expect((await read(file)).row('/')).not.toHaveProperty('Position');
});
