import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { cli, read, scratch } from '../support/audit.ts';
import { attributeOf, elementsOf, textOf } from '../support/dom.ts';

// SITE is the address at which some web server serves the static site in FOLDER.
const { SITE = '', FOLDER = '' } = process.env;

test.skipIf(!SITE)('pages, depths, first links and titles agree with a parse5 walk of the files', async () => {
  const pages = new Map([['/', { url: '/', depth: 0, found_on: null as string | null, title: '' }]]);
  const fileOf = (path: string) =>
    join(FOLDER, decodeURIComponent(path.replace(/\?.*/, '').replace(/\/$/, '/index.html')));
  for (const page of pages.values()) {
    const elements = elementsOf(parse(readFileSync(fileOf(page.url), 'utf8')));
    page.title = textOf(elements.find(({ tagName }) => tagName === 'title'));
    for (const link of elements.filter(
      (element) => element.tagName === 'a' && !attributeOf(element, 'rel')?.includes('nofollow'),
    )) {
      const { origin, pathname, search } = new URL(attributeOf(link, 'href') ?? '', new URL(page.url, SITE));
      const url = pathname + search;
      const isPage = origin === new URL(SITE).origin && fileOf(url).endsWith('.html') && existsSync(fileOf(url));
      if (isPage && !pages.has(url)) pages.set(url, { url, depth: page.depth + 1, found_on: page.url, title: '' });
    }
  }
  const file = scratch();
  await cli('audit', SITE, '--out', file, '--no-external', '--no-limit');
  const crawled = (await read(file)).urls.filter(({ kind, status }) => kind === 'page' && status === 200);
  expect(new Map(crawled.map(({ url, depth, found_on, title }) => [url, { url, depth, found_on, title }]))).toEqual(
    pages,
  );
  console.log(JSON.stringify({ agreeingPages: pages.size }));
});
