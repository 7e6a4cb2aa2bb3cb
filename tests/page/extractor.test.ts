import * as fc from 'fast-check';
import { parse } from 'parse5';
import { expect, test } from 'vitest';
import { readPage } from '../../src-main/page/read-page.ts';
import { readSitemap } from '../../src-main/page/read-sitemap.ts';
import { Kind, Region } from '../../src-main/page/references.ts';
import { cssReferences, parseRefresh, robotsRules, srcsetUrls } from '../../src-main/page/syntax.ts';
import { profileText, similarity } from '../../src-main/page/text-profile.ts';
import { attributeOf, type Element, elementsOf, textOf } from '../support/dom.ts';
import { range, urlset } from '../support/site.ts';

const PAGE = 'https://example.test/dir/page';
const read = (html: string) => readPage(PAGE, html, {});
const SEEDED = { seed: 1, numRuns: 3_000 };

/** What a browser's parser makes of the page. */
function oracle(html: string) {
  const elements = elementsOf(parse(html));
  const named = (name: string) => elements.filter(({ tagName }) => tagName === name);
  const isHtml = ({ namespaceURI }: Element) => namespaceURI.endsWith('xhtml');
  return {
    titles: named('title').filter(isHtml).map(textOf).sort(),
    links: [...new Set(named('a').flatMap((link) => attributeOf(link, 'href') ?? []))]
      .map((href) => new URL(href, PAGE).href)
      .sort(),
    canonicals: named('link')
      .filter(isHtml)
      .map((link) => (link.parentNode?.nodeName === 'head' ? 'head' : 'body'))
      .sort(),
  };
}

const PIECES = [
  ...['html', 'head', 'body', 'div', 'p', 'b', 'main', 'nav', 'ul', 'li', 'h1', 'table', 'td'].flatMap((name) => [
    `<${name}>`,
    `</${name}>`,
  ]),
  '<title>One &amp; <b>two</title>',
  '<TITLE> Three\n</TITLE >',
  '<link rel=canonical href=/c>',
  '<a href="/a?x=1&amp;y=2&copy=3">',
  "<A HREF='b' href=/second>",
  '<a href=../c/>',
  '</a>',
  '<svg><title>Icon</title><a href="/svg">x</a></svg>',
  '<script>"<a href=/script>"</script>',
  '<style>/*<title>*/</style>',
  '<textarea><a href=/textarea></textarea>',
  '<noscript><img src=x><a href=/noscript></noscript>',
  '<template><a href=/template><title>T</title></template>',
  '<!-- <a href=/comment> -->',
  '<meta name=x>',
  '<img src=y>',
  'text',
  ' \n',
];

test('titles, links and the end of the head agree with parse5 on any tag soup', async () => {
  const property = fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }), (pieces) => {
    const html = pieces.join('');
    const { facts, references } = read(html);
    expect({
      titles: facts.titles.toSorted(),
      links: [...new Set(references.filter(({ kind }) => kind === Kind.link).map(({ url }) => url))].sort(),
      canonicals: facts.canonicals.map(({ place }) => place).sort(),
    }).toEqual(oracle(html));
  });
  await fc.assert(property, SEEDED);
});

test('a menu that an earlier page had is read as if it were new', async () => {
  const plain = [
    '<li>',
    '</li>',
    '<li id=x>Item</li>',
    '<a href=m rel=nofollow>Menu</a>',
    '<span>',
    '</span>',
    '<svg><path/></svg>',
    '<ul><li><a href=/sub>Sub</a></li></ul>',
  ];
  const odd = [
    '<b itemprop=name>N</b>',
    '<div itemscope>',
    '<i data-nosnippet>no</i>',
    '<span onclick="location=\'/js\'">',
    '<div id=app></div>',
    '<div role=main>',
    '<div hidden>',
    '<h2>',
    '<code>',
  ];
  const soup = (most: number, ...pieces: string[]) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: most }).map((list) => list.join(''));
  const inside = fc.tuple(soup(6, ...plain), soup(1, ...PIECES, ...odd), soup(3, ...plain));
  const around = soup(4, ...PIECES, ...odd, '<header>', '<footer>', 'x'.repeat(400));
  let fresh = 0;
  const property = fc.property(inside, around, around, around, (parts, first, before, after) => {
    const menu = `<nav><!--${' '.repeat(500)}-->${parts.join('')}</nav>`;
    for (const earlier of [first, before]) read(earlier + menu);
    const page = before + menu + after;
    expect(read(page)).toEqual(read(page.replace(/<(nav|ul|header|footer)>/g, (tag) => `${tag}<!--${fresh++}-->`)));
  });
  await fc.assert(property, SEEDED);
});

test('a page cut off anywhere is still read', () => {
  const html = PIECES.join('');
  for (const length of range(html.length)) expect(read(html.slice(0, length)).facts.words).toBeLessThan(20);
});

test('main text leaves out furniture, scripts and hidden elements, and links know their region', () => {
  const { mainText, references } = read(
    '<header>Head<a href=/1></a></header><nav><a href=/2>Menu</a></nav><p>One<b>two</b><p hidden>No<p>three<script>no</script><footer><nav><a href=/3><img alt=Pic></a></nav></footer>',
  );
  expect(mainText.trim().split(/\s+/)).toEqual(['Onetwo', 'three']);
  expect(references.map(({ region, anchor }) => [region, anchor])).toEqual([
    [Region.header, ''],
    [Region.navigation, 'Menu'],
    [Region.footer, 'Pic'],
  ]);
});

test('srcset gives back its URLs, commas and all', async () => {
  const candidate = fc.tuple(
    fc.stringMatching(/^[a-z/][a-z,_/]{0,8}[a-z]$/),
    fc.constantFrom('', ' 2x', ' 40w', '\n1.5x '),
  );
  const property = fc.property(fc.array(candidate), (candidates) => {
    expect(srcsetUrls(candidates.map((parts) => parts.join('')).join(', '))).toEqual(candidates.map(([url]) => url));
  });
  await fc.assert(property, { ...SEEDED, numRuns: 300 });
});

test('a sitemap cut off anywhere keeps its earlier entries and names the fault', () => {
  const xml = urlset('/a', '/b?x=1&amp;y=2', '/c').replaceAll('{origin}', 'https://example.test');
  const all = ['/a', '/b?x=1&y=2', '/c'].map((path) => ({ url: `https://example.test${path}` }));
  for (const length of range(xml.length + 1)) {
    const { entries, faults } = readSitemap(Buffer.from(xml.slice(0, length)));
    expect(entries).toEqual(all.slice(0, xml.slice(0, length).split('</url>').length - 1));
    expect(faults.length > 0).toBe(length < xml.length);
  }
});

test.each([
  ['0; url=/a', { seconds: 0, href: '/a' }],
  ["2.9,URL = '/a b'c", { seconds: 2, href: '/a b' }],
  ['5', { seconds: 5, href: '' }],
  ['-1; url=/a', null],
  ['url=/a', null],
])('refresh %j', (value, expected) => {
  expect(parseRefresh(value)).toEqual(expected);
});

test.each([
  ['NoIndex, nofollow', ['noindex', 'nofollow']],
  ['otherbot: noindex, googlebot: nofollow', ['nofollow']],
  ['max-image-preview:none', ['max-image-preview:none']],
  [
    'unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noarchive',
    ['unavailable_after: fri 25 jun 2010 15:00:00 gmt', 'noarchive'],
  ],
])('robots rules %j', (line, rules) => {
  expect(robotsRules(line)).toEqual(rules);
});

test('CSS gives the files that a browser would load', () => {
  const css =
    '@import "a.css";/* url(no) */b{content:"url(no)";background:url( b.png )}@font-face{src:url(f.eot);src:url(f.woff2),url(f.ttf)}';
  expect(cssReferences(css).map(({ href }) => href)).toEqual(['a.css', 'b.png', 'f.woff2']);
});

test('words are counted in spaced and unspaced scripts', () => {
  expect(['Größe 42, well-made', '今日は良い天気です', '— …'].map((text) => profileText(text).words)).toEqual([
    4, 5, 0,
  ]);
});

test('a sketch estimates the Jaccard index within 0.12', async () => {
  const property = fc.property(fc.integer({ min: 100, max: 2_000 }), fc.nat(100), fc.nat(), (length, percent, seed) => {
    const shift = Math.floor((length * percent) / 100);
    const sketchFrom = (start: number) =>
      profileText(
        range(length, start)
          .map((index) => `w${seed}x${index}`)
          .join(' '),
      ).sketch;
    const shared = Math.max(0, length - 2 - shift);
    expect(Math.abs(similarity(sketchFrom(0), sketchFrom(shift)) - shared / (2 * (length - 2) - shared))).toBeLessThan(
      0.12,
    );
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});
