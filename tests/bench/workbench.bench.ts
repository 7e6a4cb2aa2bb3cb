import { expect, test } from 'vitest';
import { prepareLinkSorts } from '../../src-main/analysis/link-pages.ts';
import { queryFor } from '../../src-main/analysis/tables.ts';
import { evidenceOf, referencesOf } from '../../src-main/analysis/url-evidence.ts';
import { openResults } from '../../src-main/app/results.ts';
import type { Filter, TableView } from '../../src-shared/tables.ts';

// AUDIT is a large finished audit. It is only read.
const { AUDIT = '' } = process.env;

async function timed<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  const startedAt = performance.now();
  const value = await work();
  console.log(`${String(Math.round(performance.now() - startedAt)).padStart(6)} ms  ${name}`);
  return value;
}

test.skipIf(!AUDIT)('how long the engine takes to open an audit, and to sort, filter and show details', async () => {
  const results = await timed('open, with the overview and the top tasks', async () => {
    const opened = await openResults(AUDIT);
    await opened.overview();
    await opened.rows({ table: 'tasks' }, 0, 12);
    return opened;
  });
  const { site } = results;
  const show = (name: string, view: TableView, offset = 0) => timed(name, () => results.rows(view, offset, 100));
  const sorted = (table: TableView['table'], column: string, descending: boolean, offset = 0) =>
    show(
      `${table} by ${column}${descending ? ', descending' : ''}${offset ? ', middle' : ''}`,
      { table, sort: { column, descending } },
      offset,
    );
  const filtered = (table: TableView['table'], filter: Filter) =>
    show(`${table}: ${Object.values(filter).join(' ')}`, { table, filters: [filter] });

  const urls = await show('urls', { table: 'urls' });
  for (const column of ['url', 'title', 'inlinks', 'found_on']) await sorted('urls', column, true);
  await sorted('urls', 'title', false, Math.floor(urls.total / 2));
  await filtered('urls', { column: 'description', operator: 'contains', value: 'ba' });
  await filtered('urls', { column: 'words', operator: 'below', value: 500 });
  await show('urls: search', { table: 'urls', search: '77' });
  await sorted('findings', 'url', true);
  await sorted('sitemaps', 'inlinks', true);

  const links = await show('links', { table: 'links' });
  await timed('links: counting ahead, in the background', () =>
    prepareLinkSorts(site.db, queryFor(site, { table: 'links' })),
  );
  for (const column of ['source', 'target', 'anchor', 'status', 'region', 'followed', 'rel'])
    for (const descending of [false, true]) await sorted('links', column, descending);
  await show('links, middle', { table: 'links' }, Math.floor(links.total / 2));
  await sorted('links', 'target', false, Math.floor(links.total / 2));
  await filtered('links', { column: 'status', operator: 'at-least', value: 400 });
  await filtered('links', { column: 'region', operator: 'is', value: 'main' });
  await filtered('links', { column: 'anchor', operator: 'contains', value: 'bado' });
  await filtered('links', { column: 'target', operator: 'contains', value: '777' });
  await show('links: search', { table: 'links', search: '777' });

  const { rows } = await results.rows({ table: 'urls' }, Math.floor(urls.total / 2), 1);
  for (const [name, url = ''] of [
    ['a deep page', rows[0]?.url],
    ['the start page', site.siteUrl],
  ]) {
    await timed(`details of ${name}`, () =>
      Promise.all([
        results.rows({ table: 'urls', where: { url } }, 0, 1),
        results.rows({ table: 'findings', where: { url } }, 0, 1_000),
        evidenceOf(site.db, url),
      ]),
    );
    await show('its inlinks', { table: 'links', where: { target: url } });
    await show('its outlinks', { table: 'links', where: { source: url } });
    await timed('its resources', () => referencesOf(site.db, url, false));
  }
  await results.close();
  expect(links.rows).toHaveLength(100);
});
