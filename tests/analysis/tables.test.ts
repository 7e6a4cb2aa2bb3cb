import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { pageOfLinks } from '../../src-main/analysis/link-pages.ts';
import { columnsOf, queryFor } from '../../src-main/analysis/tables.ts';
import { evidenceOf } from '../../src-main/analysis/url-evidence.ts';
import { openResults } from '../../src-main/app/results.ts';
import { type Filter, OPERATORS, type Operator, type TableName } from '../../src-shared/tables.ts';
import { audit } from '../support/audit.ts';
import { links, range, redirect, serve, urlset, xml } from '../support/site.ts';

const page = (n: number) => `<title>${n % 4 ? `Page ${n} Über 100%` : ''}</title>
  <link rel="alternate" hreflang="de" href="/p/${(n + 1) % 12}"><img src="/logo.svg" alt=""><script src="/gone.js"></script>
  <nav>${links('/', '/p/1', '/old')}</nav>
  <main>${links(...range(n % 5).map((step) => `/p/${(n * 7 + step) % 13}`))}<a href="/unseen" rel="nofollow"></a></main>`;

const site = await serve({
  '/': links(...range(12).map((n) => `/p/${n}`)),
  ...Object.fromEntries(range(12).map((n) => [`/p/${n}`, page(n)])),
  '/old': redirect('/older', 302),
  '/older': redirect('/p/2'),
  '/logo.svg': { type: 'image/svg+xml', body: '<svg/>', headers: { 'set-cookie': 'secret=1', 'x-kept': 'yes' } },
  '/sitemap.xml': xml(urlset('/p/1', '/old', '/p/1')),
});
const results = await openResults((await audit(site.url)).file);
afterAll(results.close);
const { db } = results.site;

type Cell = string | number | boolean | null;
const rowsOf = async (table: TableName, filters?: Filter[]) =>
  (await results.rows({ table, filters }, 0, 1_000)).rows as Record<string, Cell>[];

const lower = (value: unknown) => String(value).toLowerCase();
const MEANINGS: Record<Operator, (cell: Cell, value: Cell) => boolean> = {
  is: (cell, value) => cell === value,
  'is-not': (cell, value) => cell !== value,
  contains: (cell, value) => cell !== null && lower(cell).includes(lower(value)),
  lacks: (cell, value) => !MEANINGS.contains(cell, value),
  'starts-with': (cell, value) => cell !== null && lower(cell).startsWith(lower(value)),
  'ends-with': (cell, value) => cell !== null && lower(cell).endsWith(lower(value)),
  matches: (cell, value) => cell !== null && new RegExp(String(value)).test(String(cell)),
  above: (cell, value) => cell !== null && Number(cell) > Number(value),
  'at-least': (cell, value) => cell !== null && Number(cell) >= Number(value),
  below: (cell, value) => cell !== null && Number(cell) < Number(value),
  'at-most': (cell, value) => cell !== null && Number(cell) <= Number(value),
  empty: (cell) => cell === null || cell === '',
  filled: (cell) => cell !== null && cell !== '',
};

const VALUES = {
  text: fc.constantFrom(
    '/p/1',
    'ÜBER',
    '%',
    '_',
    "' OR 1=1 --",
    'main',
    'to /',
    'nofollow',
    site.url,
    'indexable',
    '1$',
  ),
  integer: fc.constantFrom(0, 1, 1.5, 2, 200, 301, 1e12),
  real: fc.constant(1),
  boolean: fc.boolean(),
};

const filterOn = (table: TableName): fc.Arbitrary<Filter> =>
  fc
    .constantFrom(...columnsOf(results.site, table).filter(({ name }) => !name.endsWith('_length')))
    .chain(({ name, type }) =>
      fc.record({
        column: fc.constant(name),
        operator: fc.constantFrom<Operator>(...OPERATORS[type]),
        value: VALUES[type] as fc.Arbitrary<Filter['value']>,
      }),
    );

test.each(['urls', 'links', 'resources', 'redirects', 'sitemaps'] as const)(
  'a filter on any column of %s keeps the rows that meet it',
  async (table) => {
    const all = await rowsOf(table);
    expect(all.length).toBeGreaterThan(0);
    await fc.assert(
      fc.property(filterOn(table), async (filter) => {
        const meeting = all.filter((row) =>
          MEANINGS[filter.operator](row[filter.column] as Cell, filter.value as Cell),
        );
        expect(await rowsOf(table, [filter])).toEqual(meeting);
      }),
      { seed: 1, numRuns: 30 },
    );
  },
);

test('links paged by counting are the rows of a plain sort', async () => {
  const sorts = fc.record({
    column: fc.constantFrom(...columnsOf(results.site, 'links').map(({ name }) => name)),
    descending: fc.boolean(),
  });
  const views = fc.record({
    sort: fc.option(sorts, { nil: undefined }),
    filters: fc.array(filterOn('links'), { maxLength: 1 }),
  });
  await fc.assert(
    fc.property(
      views,
      fc.nat(90),
      fc.integer({ min: 1, max: 30 }),
      fc.constantFrom(3, 15, 1_000),
      async (view, offset, limit, few) => {
        const query = queryFor(results.site, { table: 'links', ...view });
        const all = await db.all(query.select, query.values);
        expect(await pageOfLinks(db, query, view.sort, offset, limit, few)).toEqual({
          total: all.length,
          rows: all.slice(offset, offset + limit),
        });
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test('redirects, sitemaps and resources say what the site does', async () => {
  expect(await rowsOf('redirects')).toMatchObject([
    {
      url: `${site.url}old`,
      type: 'temporary',
      hops: 2,
      final_url: `${site.url}p/2`,
      final_status: 200,
      in_sitemap: true,
    },
    { url: `${site.url}older`, type: 'permanent', hops: 1, loops: false },
  ]);
  expect((await rowsOf('sitemaps')).map(({ url, status }) => [url, status])).toEqual([
    [`${site.url}p/1`, 200],
    [`${site.url}old`, 302],
  ]);
  expect(await rowsOf('resources')).toContainEqual(
    expect.objectContaining({ url: `${site.url}logo.svg`, type: 'image', inlinks: 12 }),
  );
  expect(await rowsOf('resources')).toContainEqual(
    expect.objectContaining({ url: `${site.url}gone.js`, type: 'script', status: 404 }),
  );
});

test('a URL’s evidence has its hreflang, and its headers without cookies', async () => {
  expect((await evidenceOf(db, `${site.url}p/3`)).hreflang).toEqual([
    { code: 'de', url: `${site.url}p/4`, status: 200, inSitemap: false },
  ]);
  const { headers } = await evidenceOf(db, `${site.url}logo.svg`);
  expect(headers).toMatchObject({ 'x-kept': ['yes'] });
  expect(headers).not.toHaveProperty('set-cookie');
});

test('a search covers the text columns that are shown', async () => {
  const found = async (...columns: string[]) =>
    (await results.rows({ table: 'urls', columns, search: 'SVG+XML' }, 0, 10)).total;
  expect([await found('url', 'status'), await found('url', 'content_type')]).toEqual([0, 1]);
});

test.each<[Filter, string]>([
  [{ column: 'nothing', operator: 'empty' }, 'has no column nothing'],
  [{ column: 'status', operator: 'contains', value: 4 }, 'cannot be filtered by “contains”'],
  [{ column: 'status', operator: 'is', value: 'many' }, 'needs a number'],
  [{ column: 'url', operator: 'matches', value: '(?=x)' }, 'regular expression cannot be used'],
])('the filter %j is refused with its cause', (filter, message) =>
  expect(rowsOf('urls', [filter])).rejects.toThrow(message),
);
