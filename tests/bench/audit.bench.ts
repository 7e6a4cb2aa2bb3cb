import { stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { scratch } from '../support/audit.ts';
import { serveSecurely } from '../support/certificates.ts';
import { listen } from '../support/site.ts';
import { measure, print } from './measure.ts';
import { type Serving, siteListener } from './sites.ts';

// PAGES replaces the size of the catalogue, and OUT keeps its audit for the benchmarks that take an AUDIT.
const { PAGES = 20_000, OUT } = process.env;

async function audit(name: string, serving: Serving, file = scratch(), secure = false) {
  const { listener, seen } = siteListener(serving);
  const site = secure
    ? await serveSecurely(listener, 'complete')
    : { root: undefined, url: `http://127.0.0.1:${(await listen(createServer(listener))).port}/` };
  const figures = await measure(['audit', site.url, '--out', file, '--force', '--no-limit', '--threads', '16'], {
    NODE_EXTRA_CA_CERTS: site.root,
  });
  const afterLastRequest = (performance.now() - seen.lastAt) / 1000;
  const { pages } = serving;
  expect(seen.pages.size).toBe(pages);
  print(name, {
    pages,
    pagesPerSecond: pages / figures.seconds,
    ...figures,
    afterLastRequest,
    bytesPerPage: (await stat(file)).size / pages,
  });
}

test('catalogue', () => audit('catalogue', { shape: 'catalogue', pages: Number(PAGES) }, OUT));

test.each<[string, Serving]>([
  ['ten pages', { shape: 'catalogue', pages: 10 }],
  ['100 ms latency', { shape: 'catalogue', pages: 4_000, latencyMs: 100 }],
  ['2 MB pages', { shape: 'heavy', pages: 200 }],
  ['a page of 10,000 links', { shape: 'flat', pages: 10_000 }],
  ['a chain', { shape: 'chain', pages: 5_000 }],
  ['near-identical pages', { shape: 'alike', pages: 100_000 }],
])('shape: %s', (name, serving) => audit(name, serving));

test('shape: gzip over TLS', () =>
  audit('gzip over TLS', { shape: 'catalogue', pages: 10_000, gzip: true }, scratch(), true));

test('help', async () => print('--help', await measure(['--help'])));
