import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { beforeAll, describe, expect, test } from 'vitest';
import { openResults } from '../../src-main/app/results.ts';
import { cleanPage, type Parts, tag } from '../checks/pages.ts';
import { type Audit, audit } from '../support/audit.ts';
import { links, type Routes, range, redirect, type Site, script, serve, text, words } from '../support/site.ts';

const run = (code: string) => `<script>${code}</script>`;
const SHOW = `(text) => document.body.append(Object.assign(document.createElement('h1'), { textContent: text }))`;
/** A page with no h1 until `code` calls `show`. */
const late = (code: string, extra = ''): Parts => ({ h1: '', extra: extra + run(`const show = ${SHOW}; ${code}`) });

function siteOf(pages: Record<string, Parts>, others: Routes = {}): Promise<Site> {
  const routes = Object.fromEntries(Object.entries(pages).map(([path, parts]) => [path, cleanPage(path, parts)]));
  return serve({ '/': links(...Object.keys({ ...pages })), ...routes, ...others });
}

describe('content and awkward pages', () => {
  const captured: Record<string, Parts> = {
    '/timer': late(`setTimeout(show, 4500, 'Here')`),
    '/counter': late(`let n = 0; setInterval(() => ++n === 100 && show('Here'), 30)`),
    '/clock': late(
      `const t = Date.now(); (function wait() { new Date() - t > 3000 ? show('Here') : setTimeout(wait, 500) })()`,
    ),
    '/fetch': late(`fetch('/slow').then((r) => r.text()).then(show)`),
    '/timer-then-xhr': late(
      `setTimeout(() => { const x = new XMLHttpRequest(); x.onload = () => show(x.response); x.open('POST', '/echo'); x.send('a') }, 2000)`,
    ),
    '/import': late(`onload = () => import('/module.js').then((m) => show(m.default))`),
    '/observer': late(
      `onload = () => new IntersectionObserver(() => requestAnimationFrame(() => show('Here'))).observe(document.body)`,
    ),
    '/worker': late(
      `new Worker(URL.createObjectURL(new Blob(['postMessage("Here")']))).onmessage = ({ data }) => show(data)`,
    ),
    '/race': late(
      `Promise.race([fetch('/slow').then((r) => r.text()), new Promise((r) => setTimeout(r, 4000, 'Timed out'))]).then(show)`,
    ),
    '/dialog': late(`alert('hi'); confirm('?'); onbeforeunload = () => 'stay'; show('Here')`),
    '/popup': late(
      `open('/popped'); document.querySelector('[target]').click(); show('Here')`,
      '<a href="/popped" rel=nofollow target=_blank></a>',
    ),
    '/download': late(`show('Here'); location = '/report.pdf'`),
    '/polling': late(`setInterval(() => fetch('/poll?' + Math.random()), 250); show('Here')`),
    '/open-request': late(`fetch('/never'); setTimeout(show, 1000, 'Here')`),
    '/shadow': late(
      `document.querySelector('b').parentNode.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' }).innerHTML = '<h1>Here</h1><a href="/shadowed">a</a>'`,
      '<b></b>',
    ),
    '/history': late(`history.replaceState(0, '', '/deep/er'); location.hash = 'a'; show('Here')`),
    '/flaky-api': late(`fetch('/flaky').then((r) => r.ok && r.text().then(show))`),
  };
  let site: Site;
  let other: Site;
  let result: Audit;

  beforeAll(async () => {
    other = await serve({});
    const awkward: Record<string, Parts> = {
      '/too-late': late(`setTimeout(show, 6000, 'Here')`),
      '/leaves': { extra: run(`onload = () => location.replace('/next')`) },
      '/leaves-at-once': { head: run(`location = '/next'`) },
      '/endless': { extra: run('for (;;);') },
      '/tracked': {
        extra: `<iframe src="/frame"></iframe><link rel=prefetch href=/prefetched><script src="${other.url}a.js"></script>${run(`navigator.sendBeacon('/stats'); fetch('/g/collect?v=2'); new WebSocket('ws://127.0.0.1:${other.port}'); fromA()`)}`,
      },
      '/blocked-data': { extra: run(`fetch('/private/data').catch(() => {})`) },
      '/unlabelled': { type: 'text/html', title: tag.title('Größe') },
      '/files': { extra: links('/report', '/ping', '/moved') },
    };
    site = await siteOf(
      { ...captured, ...awkward },
      {
        '/robots.txt': text('User-agent: *\nDisallow: /private'),
        '/slow': { ...text('Here'), delayMs: 600 },
        '/echo': ({ method }) => text(method === 'POST' ? 'Here' : ''),
        '/module.js': script('export default "Here"'),
        '/never': () => 'taken',
        '/flaky': ({ count }) => (count === 1 ? { status: 503 } : text('Here')),
        '/report': { type: 'application/pdf', headers: { 'content-disposition': 'attachment' }, body: '%PDF' },
        '/ping': { status: 204 },
        '/moved': redirect('/next'),
        '/next': 'Next',
        '/shadowed': 'Found',
        '/frame': 'Frame',
      },
    );
    result = await audit(site.url, { crawler: 'chrome', threads: 4, checkExternal: false });
  });

  test.each(Object.keys(captured))('%s is captured', (path) => {
    expect(result.row(path)).toMatchObject({ h1: 'Here', rendered: true, error: null, indexability: 'indexable' });
  });

  test('what comes after the render timeout is not, and a page that polls is not hurried', () => {
    expect(result.row('/too-late')).toMatchObject({ h1: null, rendered: true });
    const polls = site.hits.filter(({ path }) => path.startsWith('/poll?'));
    expect(polls.length).toBeLessThanOrEqual(24);
    expect(polls.filter(({ at }) => at < (polls[0]?.at ?? 0) + 1_000).length).toBeLessThanOrEqual(8);
  });

  test('each page is requested once', () => {
    const pages = [...Object.keys(captured), '/leaves', '/endless', '/next', '/frame'];
    // The page whose data failed is tried again, and one or two serve as controls for that.
    expect(pages.filter((path) => !site.paths().includes(path))).toEqual([]);
    expect(site.paths().filter((path) => pages.includes(path)).length).toBeLessThanOrEqual(pages.length + 3);
  });

  test('script redirects, files and an endless script cost at most their page', () => {
    expect(result.flagged('redirects/script')).toEqual(['/leaves', '/leaves-at-once']);
    expect(result.row('/leaves')).toMatchObject({ indexability: 'redirect', redirect_to: '/next' });
    expect(['/report', '/ping', '/moved', '/shadowed'].map((path) => result.row(path)?.status)).toEqual([
      200, 204, 301, 200,
    ]);
    expect(result.flagged('rendering/failed')).toEqual(['/endless']);
    expect(result.row('/endless')).toMatchObject({ status: 200, title: 'Everything about /endless', rendered: false });
  });

  test('beacons, pop-ups, other hosts and what robots.txt closes get no request, and cause no false finding', () => {
    expect([...other.paths(), ...site.paths(/stats|collect|popped|prefetched|private/)]).toEqual([]);
    expect(result.flagged('resources/blocked')).toEqual(['/blocked-data']);
    expect([...result.flagged('rendering/script-error'), ...result.flagged('rendering/title-changed')]).toEqual([]);
  });
});

describe('rendered checks', () => {
  const fill = (html: string) => run(`document.querySelector('main').innerHTML = ${JSON.stringify(html)}`);
  const inHead = (html: string) => run(`document.head.insertAdjacentHTML('beforeend', ${JSON.stringify(html)})`);
  const fixed = (label: string) => `<div style="position:fixed;inset:0;background:#fff">${label}</div>`;
  const picture = (width: number) => `<img src="/photo.bmp" alt="" width="${width}">`;
  const CASES: Record<string, [fires: Parts, silent: Parts]> = {
    'rendering/noindex-added': [
      { extra: inHead(tag.robots('noindex')) },
      { extra: inHead(tag.robots('noindex')), headers: { 'x-robots-tag': 'noindex' } },
    ],
    'rendering/noindex-removed': [
      { head: tag.robots('noindex') + run(`document.querySelector('[name=robots]').remove()`) },
      { head: tag.robots('noindex') },
    ],
    'rendering/title-changed': [{ extra: run(`document.title = 'Other'`) }, { extra: run(`document.title += '  '`) }],
    'rendering/canonical-changed': [
      { extra: run(`document.querySelector('[rel=canonical]').href = '/'`) },
      {
        extra: run(
          `const link = document.querySelector('[rel=canonical]'); link.href = link.href; link.before(document.createElement('div'))`,
        ),
      },
    ],
    'rendering/metadata-added': [
      { description: '', extra: inHead(tag.description('New')) },
      { description: tag.robots('noindex'), extra: inHead(tag.description('New')) },
    ],
    'rendering/text-changed': [
      { extra: run(`document.querySelector('h1').append('!')`) },
      { extra: run(`document.querySelector('h1').append(' ')`) },
    ],
    'rendering/content-added': [
      { text: '', extra: fill(words('added')) },
      { text: '', extra: fill(words('few', 40)) },
    ],
    'rendering/content-removed': [{ extra: fill('Error') }, { text: `<noscript>${words('noscript')}</noscript>` }],
    'rendering/links-added': [{ extra: fill(links('/clean')) }, { extra: links('/clean') + fill(links('/clean#top')) }],
    'rendering/script-error': [{ extra: run('missing()') }, { extra: run(`console.error('Only noise')`) }],
    'mobile/overflow': [
      { extra: '<div style="width:600px">Wide</div>' },
      { extra: '<div style="overflow:auto"><div style="width:600px">Wide</div></div>' },
    ],
    'mobile/small-text': [
      { head: '<style>p{font-size:10px}</style>' },
      { extra: '<small style="font-size:10px">Small print</small>' },
    ],
    'mobile/overlay': [
      { extra: run(`document.body.innerHTML += '${fixed('Join our newsletter')}'`) },
      { extra: run(`document.body.innerHTML += '${fixed('We use cookies')}'`) },
    ],
    'images/oversized': [{ extra: picture(100) }, { extra: picture(300) }],
    'performance/page-heavy': [{ extra: '<img src="/huge.bmp" alt="">' }, { extra: '<video src="/huge.bmp"></video>' }],
  };
  let result: Audit;

  beforeAll(async () => {
    // A bitmap of 400 by 100 pixels: 120 KB.
    const header = '424d f6d40100 00000000 36000000 28000000 90010000 64000000 0100 1800';
    const photo = Buffer.concat([Buffer.from(header.replaceAll(' ', ''), 'hex')], 120_054);
    const pages = Object.entries(CASES).flatMap(([check, [fires, silent]]) => [
      [`/fires/${check}`, fires],
      [`/silent/${check}`, silent],
    ]);
    const files = {
      '/a.png': { type: 'image/png' },
      '/photo.bmp': { type: 'image/bmp', body: photo },
      '/huge.bmp': { type: 'image/bmp', body: Buffer.alloc(3_100_000) },
    };
    result = await audit((await siteOf({ ...Object.fromEntries(pages), '/clean': {} }, files)).url, {
      crawler: 'chrome',
      threads: 2,
    });
  });

  test.each(Object.keys(CASES))('%s fires, and is silent on a near miss', (check) => {
    expect(result.flagged(check).filter((url) => url.endsWith(check))).toEqual([`/fires/${check}`]);
    expect(result.row(`/silent/${check}`)?.rendered).toBe(true);
  });

  test('a clean page has no finding, and a removed noindex still excludes its page', () => {
    expect(result.findings.filter(({ url }) => url === '/clean')).toEqual([]);
    expect(result.row('/fires/rendering/noindex-removed')?.indexability).toBe('noindex');
    expect(result.outcome('performance/slow-lcp')).toEqual({ kind: 'skipped', reason: 'Web Vitals were not measured' });
  });

  test('a page is shown raw against rendered, with a screenshot at phone size', async () => {
    const results = await openResults(result.file);
    const url = `${result.overview.siteUrl}fires/rendering/title-changed`;
    const [comparison, png] = [await results.rendering(url), Buffer.from(await results.screenshot(url))];
    await results.close();
    expect(comparison?.fields[0]).toEqual({
      name: 'Title',
      raw: 'Everything about /fires/rendering/title-changed',
      rendered: 'Other',
    });
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 412, 823]);
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith(`sitewalk-chrome-${process.pid}-`))).toEqual([]);
  });
});

test('nothing passes from page to page but the user’s cookies, and static files are fetched once', async () => {
  const probe = `
    const seen = [document.cookie, localStorage.a, sessionStorage.a, name, ...(await indexedDB.databases()).map((db) => db.name)];
    document.title = seen.filter(Boolean).join(' ');
    const write = () => { document.cookie = 'script=1; path=/'; localStorage.a = sessionStorage.a = window.name = 'stored'; };
    write(); onpagehide = write;
    if (location.pathname.endsWith('1')) indexedDB.open('database');
    await fetch('/api');`;
  const page = {
    extra: `<script src="/app.js"></script><img src="/a.gif" alt=""><script type=module>${probe}</script>`,
  };
  const site = await siteOf(Object.fromEntries(range(6).map((index) => [`/p/${index}`, page])), {
    '/app.js': script('1'),
    '/a.gif': { type: 'image/gif', body: 'GIF' },
    '/api': { headers: { 'set-cookie': 'server=1' } },
  });
  const result = await audit(
    site.url,
    { crawler: 'chrome', threads: 1 },
    {
      cookies: 'login=1',
      cookieAttributes: [{ name: 'login', value: '1', urlPrefix: '/', httpOnly: false, secure: false }],
    },
  );
  expect(result.urls.filter(({ url }) => url.startsWith('/p/')).map(({ title }) => title)).toEqual(
    Array(6).fill('login=1'),
  );
  expect(new Set(site.hits.map(({ path, headers }) => `${path === '/api'} ${headers.cookie}`))).toEqual(
    new Set(['false login=1', 'true login=1; script=1']),
  );
  expect(site.paths(/app\.js|a\.gif/).sort()).toEqual(['/a.gif', '/app.js']);
  expect(site.paths(/^\/p\//)).toHaveLength(6);
});

test('auto renders only the template that needs it, and finds what chrome finds', async () => {
  const article = (index: number): [string, Parts] => [
    `/articles/${index}`,
    { extra: '<script src="/menu.js"></script>' },
  ];
  const product = (index: number): [string, Parts] => [
    `/products/${index}`,
    { extra: '<script src="/menu.js"></script>' },
  ];
  const pages = Object.fromEntries([...range(20).map(article), ...range(6).map(product)]);
  const site = await siteOf(pages, {
    '/menu.js': script(`if (location.pathname.startsWith('/products')) document.title = 'Buy ' + location.pathname`),
  });
  const [auto, chrome] = [
    await audit(site.url, { crawler: 'auto' }),
    await audit(site.url, { crawler: 'chrome', threads: 2 }),
  ];
  expect(auto.findings).toEqual(chrome.findings);
  expect(auto.flagged('rendering/title-changed')).toHaveLength(6);
  expect(auto.urls.filter(({ url, rendered }) => rendered && url.startsWith('/articles'))).toHaveLength(3);
  expect(auto.coverage).toMatch(/kept on for 1 of \d templates: those of \S+\/products\/0 \(6 pages\)/);
});

test('accessibility and vitals, when asked for', async () => {
  const wait = (ms: number) => `for (const end = performance.now() + ${ms}; performance.now() < end; );`;
  const site = await siteOf(
    {
      '/calm': {},
      '/jumpy': {
        extra: `<input>${run(`setTimeout(() => { document.body.style.marginTop = '400px'; ${wait(500)} }, 1500)`)}`,
      },
      '/late': {
        text: '',
        extra:
          '<img src="/hero.svg" alt="" loading="lazy" width="400" height="400"><script>setTimeout(() => {}, 3500)</script>',
      },
    },
    {
      '/hero.svg': {
        type: 'image/svg+xml',
        delayMs: 2_600,
        body: `<svg xmlns="http://www.w3.org/2000/svg"><circle r="300"/><!--${words('x', 500)}--></svg>`,
      },
    },
  );
  const result = await audit(site.url, { crawler: 'chrome', accessibility: true, vitals: true });
  expect(result.findings.filter(({ check }) => check === 'accessibility/label')).toMatchObject([
    { url: '/jumpy', severity: 'high', evidence: '<input>' },
  ]);
  const flagged = [
    'performance/layout-shift',
    'performance/busy-main-thread',
    'performance/slow-lcp',
    'performance/lazy-lcp',
  ].map(result.flagged);
  expect(flagged).toEqual([['/jumpy'], ['/jumpy'], ['/late'], ['/late']]);
});
