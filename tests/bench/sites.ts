import type { RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import { madeUpWords, seeded } from '../support/random.ts';
import { range } from '../support/site.ts';

/** The HTML of page `id`, of which there are `pages`. */
type Shape = (id: number, pages: number) => string;

const pick = seeded(1);
const vocabulary = madeUpWords(6_000, pick);
const sentence = (length: number, from = pick) =>
  range(length)
    .map(() => vocabulary[from(vocabulary.length)])
    .join(' ');
const passages = range(5_000).map(() => `<p>${sentence(50)}, <b>${sentence(2)}</b> ${sentence(30)}.</p>\n`);

const nameOf = (id: number) => `${vocabulary[id % 5_999]} ${vocabulary[id % 4_001]} ${id}`;
export const pathOf = (id: number): string =>
  id === 0 ? '/' : `/${vocabulary[id % 25]}/${nameOf(id).replaceAll(' ', '-')}`;
const linkTo = (id: number) => `<a href="${pathOf(id)}">${nameOf(id)}</a>`;
const childrenOf = (id: number, pages: number, width: number) =>
  range(width, id * width + 1).filter((child) => child < pages);

function textOf(id: number, count: number): string {
  const own = seeded(id + 2);
  return range(count)
    .map(() => passages[own(passages.length)])
    .join('');
}

const framed = (id: number, main: string, menu = '') => `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>${nameOf(id)} – Benchmark</title>
<meta name="viewport" content="width=device-width"><meta name="description" content="${sentence(16, seeded(id + 2))}">
<link rel="canonical" href="${pathOf(id)}"><link rel="stylesheet" href="/style.css">
<script type="application/ld+json">{"@context":"https://schema.org","@type":"Article","headline":"${nameOf(id)}"}</script>
</head><body>${menu}<main><h1>${nameOf(id)}</h1>${main}</main><footer>${linkTo(0)}</footer></body></html>`;

const menus = new Map<string, string>();

/** Eight sections of ten links. As on most sites, the visitor's own section is marked. */
function menuFor(id: number, pages: number): string {
  const key = `${pages} ${id % 8}`;
  const item = (target: number) =>
    `<li class="entry entry-${target}"><span class="entry-frame">${linkTo(target)}</span></li>\n`;
  const section = (at: number) =>
    `<li class="section${at === id % 8 ? ' is-current' : ''}"><ul class="entries">${range(10, at * 10)
      .filter((target) => target < pages)
      .map(item)
      .join('')}</ul></li>`;
  if (!menus.has(key)) menus.set(key, `<header><nav><ul>${range(8).map(section).join('')}</ul></nav></header>`);
  return menus.get(key) as string;
}

const SHAPES = {
  /** About 110 links and 30 images a page. */
  catalogue(id, pages) {
    const other = seeded(id + 2);
    const children = childrenOf(id, pages, 10);
    const tile = (target: number) =>
      `<article class="tile"><img src="/photo/${target % 150}.svg" alt="${nameOf(target)}" width="200" height="150"><h3>${linkTo(target)}</h3></article>\n`;
    const tiles = [...children, ...range(30 - children.length).map(() => other(pages))].map(tile);
    return framed(id, `${textOf(id, 14)}<h2>See also</h2>${tiles.join('')}`, menuFor(id, pages));
  },
  /** Pages of 2 MB. */
  heavy: (id, pages) => framed(id, textOf(id, 3_400) + childrenOf(id, pages, 10).map(linkTo).join(' ')),
  /** The start page links to all the others. */
  flat: (id, pages) => framed(id, textOf(id, 3) + (id === 0 ? range(pages).map(linkTo).join(' ') : '')),
  chain: (id, pages) => framed(id, textOf(id, 3) + (id + 1 < pages ? linkTo(id + 1) : '')),
  /** Pages that differ in a few words. */
  alike: (id, pages) =>
    framed(
      id,
      textOf(0, 6) +
        childrenOf(id, pages, 10)
          .map(linkTo)
          .join(' ')
          .replace(/>[^<]+</g, '>More<'),
    ),
} satisfies Record<string, Shape>;

export interface Serving {
  shape: keyof typeof SHAPES;
  pages: number;
  latencyMs?: number;
  gzip?: boolean;
}

/** Answers as a generated site, and notes how many pages were asked for and when the last request came. */
export function siteListener({ shape, pages, latencyMs, gzip }: Serving) {
  const seen = { pages: new Set<number>(), lastAt: 0 };
  const listener: RequestListener = ({ url = '' }, response) => {
    seen.lastAt = performance.now();
    const id = url === '/' ? 0 : Number(/\d+$/.exec(url)?.[0]);
    const send = (type: string, body: string) =>
      response
        .writeHead(200, { 'content-type': type, ...(gzip && { 'content-encoding': 'gzip' }) })
        .end(gzip ? gzipSync(body, { level: 1 }) : body);
    if (url === '/style.css') send('text/css', 'body { margin: 0 }');
    else if (url.startsWith('/photo/'))
      send('image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="150"/>');
    else if (!(id < pages) || url !== pathOf(id)) response.writeHead(404).end();
    else {
      seen.pages.add(id);
      const answer = () => send('text/html; charset=utf-8', SHAPES[shape](id, pages));
      if (latencyMs) setTimeout(answer, latencyMs);
      else answer();
    }
  };
  return { listener, seen };
}
