import { expect, test } from 'vitest';
import { audit, cli, read } from '../support/audit.ts';
import { links, serve } from '../support/site.ts';

const HOME = `<!doctype html>\n<title>Hi</title>\n<p class="price">9 €</p>\n${links('/fine')}\n<a href="gone">Lost</a>\n<img src="/fine.png">`;
const routes = {
  '/': HOME,
  '/fine': '<p class="price">5 €</p> GTM-1 gtm-1',
  '/fine.png': { type: 'image/png', body: 'x' },
};
const price = { name: 'price', kind: 'css', expression: '.price' } as const;
const tag = { name: 'tag', kind: 'search', expression: 'GTM-1' } as const;

test('stored HTML comes back whole, with the evidence marked', async () => {
  const { file } = await audit((await serve(routes)).url, { storeHtml: true });
  expect((await cli('source', file, '/')).stdout).toBe(HOME);
  const lines = (await cli('source', file, '/', '--evidence')).stdout.trim().split('\n');
  expect(lines).toEqual([
    '2\ttitles/too-short\t<title>Hi</title>',
    '5\tlinks/broken-internal\t<a href="gone">Lost</a>',
    expect.stringMatching(/^6\timages\/.*<img src="\/fine.png">$/),
  ]);
  expect((await cli('source', file, '/gone')).stderr).toContain('read no HTML');
});

test('a later extraction equals one made in the crawl, and asks the site nothing', async () => {
  const site = await serve(routes);
  const during = await audit(site.url, { extractors: [price, tag] });
  const { file } = await audit(site.url, {
    storeHtml: true,
    extractors: [
      { ...tag, name: 'first' },
      { ...price, expression: 'title' },
    ],
  });
  const requests = site.hits.length;
  const { stdout } = await cli(
    'extract',
    file,
    '--extract',
    'price=.price',
    '--search',
    'tag=GTM-1',
    '--remove',
    'first',
  );
  expect(stdout).toBe('price: found on 2 pages\ntag: found on 1 page\n');
  const columns = ({ urls }: typeof during) => urls.map(({ ttfb_ms: _, ...row }) => row);
  expect(columns(await read(file))).toEqual(columns(during));
  expect(site.hits).toHaveLength(requests);
  expect((await cli('extract', file, '--search', 'title=x')).stderr).toContain('has a column “title”');
  expect((await cli('extract', during.file, '--search', 'x=y')).stderr).toContain('--store-html');
});
