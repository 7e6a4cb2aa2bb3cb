import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { type Audit, audit, begin, read } from '../support/audit.ts';
import { type Handler, range, redirect, serve, until, urlset, words, xml } from '../support/site.ts';

const MENU = ['/', '/about', '/prices', '/team', '/contact'];
const createToken = (seed: number) => createHash('md5').update(`${seed}`).digest('hex');
const removeToken = (path: string) => path.replace(/^\/\(S\(\w+\)\)|^\/[\da-f]{32}|[;?].*/g, '') || '/';

interface SiteOptions {
  addToken(path: string, responseIndex: number): string;
  getLinks?(path: string): string[];
  getExtraHtml?(requestPath: string, responseIndex: number): string;
}

function createHandler({ addToken, getLinks = () => MENU, getExtraHtml }: SiteOptions): Handler {
  let responseCount = 0;
  return (hit) => {
    const path = removeToken(hit.path);
    if (path.endsWith('.png')) return { type: 'image/png', body: 'png' };
    if (!MENU.includes(path) && !path.startsWith('/p/')) return undefined;
    const index = ++responseCount;
    const anchors = getLinks(path).map((target) => `<a href="${addToken(target, index)}">Page ${target}</a>`);
    return `<title>Title ${path}</title><nav>${anchors.join('')}</nav>
      <main><h1>Heading ${path}</h1>${words(`s${path}`, 12)} ${getExtraHtml?.(hit.path, index) ?? ''}</main>`;
  };
}

function expectOneFinding(result: Audit, name: string, pages: string[]): void {
  expect(result.ending.kind).toBe('finished');
  expect(
    result.urls
      .filter(({ kind }) => kind === 'page')
      .map(({ url }) => url)
      .sort(),
  ).toEqual(pages.toSorted());
  expect(result.fetched).toHaveLength(pages.length);
  const related = /^urls\/(session|crawl)|duplicate|^redirects|to-redirect|orphan|unreachable|canonicalised/;
  expect(result.findings.filter(({ check }) => related.test(check))).toMatchObject([
    { check: 'urls/session-id', evidence: expect.stringContaining(name) },
  ]);
}

const addSessionId: SiteOptions['addToken'] = (path, index) => `${path}?PHPSESSID=${createToken(index)}`;
let linkCount = 0;

test.each<[description: string, name: string, options: SiteOptions]>([
  ['PHPSESSID', 'PHPSESSID', { addToken: addSessionId }],
  ['an unknown name', 'zx', { addToken: (path, index) => `${path}?zx=${createToken(index).slice(0, 10)}` }],
  ['a counter', 'visit', { addToken: (path, index) => `${path}?visit=${index}` }],
  ['a counter that gains digits', 'visit', { addToken: (path, index) => `${path}?visit=${3 ** (index + 9)}` }],
  ['a counter of links', 'v', { addToken: (path) => `${path}?v=${linkCount++}` }],
  ['a timestamp', '_ts', { addToken: (path, index) => `${path}?_ts=${Date.now() + index}` }],
  ['a value for each link', 'cb', { addToken: (path) => `${path}?cb=${createToken(linkCount++)}` }],
  ['a path parameter', 'jsessionid', { addToken: (path, index) => `${path};jsessionid=${createToken(index)}` }],
  ['an ASP.NET segment', '(S(', { addToken: (path, index) => `/(S(${createToken(index)}))${path}` }],
  ['a bare segment', 'path segment', { addToken: (path, index) => `/${createToken(index)}${path}` }],
  ['one link', 'r', { addToken: (path, index) => (path === '/team' ? `${path}?r=${createToken(index)}` : path) }],
  [
    'pages that echo the id, a clock and a random block',
    'sess',
    {
      addToken: (path, index) => `${path}?sess=${createToken(index)}`,
      getExtraHtml: (path, index) =>
        `${path} ${new Date().toISOString()} ${words(createToken(index), 30)} <img src="/a.png?sess=${createToken(index)}">`,
    },
  ],
])('a session id that changes with each response is one finding: %s', async (_, name, options) => {
  const site = await serve(createHandler(options));
  expectOneFinding(await audit(site.url, { maxPages: 400 }), name, MENU);
  expect(site.hits.length).toBeLessThan(100);
});

test('a site that redirects every request without a session id is audited under its plain URLs', async () => {
  const handler = createHandler({ addToken: (path) => path });
  const site = await serve((hit, response) =>
    MENU.includes(hit.path) ? redirect(`${hit.path}?token=${createToken(linkCount++)}`, 302) : handler(hit, response),
  );
  const result = await audit(site.url, { maxPages: 400 });
  expectOneFinding(result, 'token', MENU);
  expect(result.overview.siteUrl).toBe(site.url);
});

test('each page of a large site with session ids and a sitemap is fetched about once, across a pause', async () => {
  const pages = range(300).map((index) => `/p/${index}`);
  const getLinks = (path: string) => {
    const first = path === '/' ? 0 : (pages.indexOf(path) + 1 || pages.length) * 10;
    return [...MENU, ...pages.slice(first, first + 10)];
  };
  const handler = createHandler({ addToken: addSessionId, getLinks });
  const site = await serve((hit, response) =>
    hit.path === '/sitemap.xml' ? xml(urlset(...MENU, ...pages)) : handler(hit, response),
  );
  const { file, run } = await begin(site.url, { maxPages: 1_000 });
  await until(() => site.hits.length > 60);
  run.pause();
  await run.done;
  await (await resumeAudit({ file })).done;
  const result = await read(file);
  expectOneFinding(result, 'PHPSESSID', [...MENU, ...pages]);
  expect(result.row('/p/299')?.depth).toBe(3);
  expect(site.hits.length).toBeLessThan(400);
});

test('a parameter that selects the content is kept, whatever its name and its values look like', async () => {
  const paths = range(40).map((index) => `/story?sid=${createToken(index)}`);
  const site = await serve(({ path }) => {
    const index = paths.indexOf(path);
    return `<title>News</title><main>Story ${index}</main><a href="${paths[index + 1] ?? '/'}">Next</a>`;
  });
  expect((await audit(site.url)).fetched).toEqual(['/', ...paths]);
});
