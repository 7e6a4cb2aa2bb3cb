import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { crawlMap } from '../../src-main/analysis/crawl-map.ts';
import { openComparison } from '../../src-main/app/compare.ts';
import { rejudge } from '../../src-main/app/judge.ts';
import { openResults } from '../../src-main/app/results.ts';
import { verifyTask } from '../../src-main/app/verify.ts';
import { MapView } from '../../src-shared/api/map.ts';
import { cleanPage, tag } from '../checks/pages.ts';
import { type Audit, audit, cli, read, scratch } from '../support/audit.ts';
import { links, range, redirect, serve, text, urlset, xml } from '../support/site.ts';

const FOLDERS = ['products', 'blog', 'help', 'brands'];

/** A site with nothing wrong but five faults in its templates, each of which can be mended while it runs. */
async function plantedSite(size: number) {
  const pathOf = (id: number) => (id === 0 ? '/' : `/${FOLDERS[id % 4]}/item-${id}`);
  const state = {
    careers: 404,
    hasLink: (_id: number) => true,
    hasDescription: (_id: number) => false,
    noindex: -1,
    failing: -1,
    size,
  };
  const cached = { 'cache-control': 'max-age=999999' };
  const site = await serve(({ path }) => {
    if (path === '/robots.txt') return text('Sitemap: {origin}/map.xml');
    if (path === '/map.xml')
      return xml(urlset(...range(state.size).map(pathOf), ...(state.careers === 200 ? ['/careers'] : [])));
    if (path === '/careers') return { ...cleanPage(path), status: state.careers };
    if (path === '/old-terms') return redirect('/');
    if (/\.(png|ico)$/.test(path)) return { type: 'image/png', headers: cached, body: 'png' };
    const id = Number(/\d+$/.exec(path)?.[0] ?? 0);
    if (path !== pathOf(id) || id >= state.size) return undefined;
    if (id === state.failing) return { status: 500 };
    const related = [...range(20, id * 20 + 1), (id + 1) % state.size, (id + 2) % state.size].filter(
      (other) => other < state.size,
    );
    const page = cleanPage(path, {
      ...(id % 4 === 1 && !state.hasDescription(id) && { description: '' }),
      ...(id % 4 === 2 && { h1: '' }),
      head: id === state.noindex ? tag.robots('noindex') : '',
      menu: `${links('/old-terms')}<img src="/logo.png" width="9" height="9">`,
      extra: links(...related.map(pathOf)),
    });
    return {
      ...page,
      body: String(page.body).replace(
        '</body>',
        `<footer>${state.hasLink(id) ? links('/careers') : ''}</footer></body>`,
      ),
    };
  });
  return { ...site, state };
}

const taskOf = ({ tasks }: Audit, check: string) => tasks.find(({ checks }) => checks.startsWith(check))?.id ?? '';

test('five faults in the templates of 5,000 pages are five tasks, most urgent first', async () => {
  const { tasks, findings } = await audit((await plantedSite(5_000)).url, { threads: 16 });
  expect(findings.length).toBeGreaterThan(17_000);
  expect(tasks.map(({ title, severity, pages }) => [title, severity, pages])).toEqual([
    ['Broken footer link to /careers', 'high', 5_000],
    ['Image has no alt text: /logo.png', 'medium', 5_000],
    ['Page has no meta description: the /blog/* template', 'medium', 1_250],
    ['Page has no main heading: the /help/* template', 'medium', 1_250],
    ['Links to an address that redirects: /old-terms', 'low', 5_000],
  ]);
  expect(tasks[0]).toMatchObject({ checks: 'response/internal-4xx links/broken-internal', state: 'open' });
});

test('scattered broken links are one task, not hundreds, and what is deliberate is none', async () => {
  const pages = range(30).map((index) => `/p${index}`);
  const site = await serve(({ path }) =>
    path === '/' ? links(...pages) : pages.includes(path) ? tag.robots('noindex') + links(`${path}-gone`) : undefined,
  );
  const { tasks } = await audit(site.url);
  expect(tasks.filter(({ checks }) => /4xx|noindex/.test(checks))).toMatchObject([
    { title: 'Broken links to 30 URLs', pages: 30 },
  ]);
});

describe('verifying', () => {
  test('asks a broken link’s target first, and its pages only if that is still broken', async () => {
    const site = await plantedSite(40);
    const result = await audit(site.url);
    const verify = async () => {
      site.hits.length = 0;
      return (await verifyTask({ file: result.file, task: taskOf(result, 'response/internal-4xx') })).state;
    };
    expect(await verify()).toBe('open');
    site.state.careers = 500;
    expect(await verify()).toBe('open');
    site.state.hasLink = (id) => id === 7;
    expect(await verify()).toBe('partly-fixed');
    site.state.hasLink = () => false;
    expect(await verify()).toBe('fixed');
    Object.assign(site.state, { careers: 200, hasLink: () => true });
    expect(await verify()).toBe('fixed');
    expect(site.paths().sort()).toEqual(['/careers', '/robots.txt']);

    const after = await read(result.file);
    expect(after.findings).toEqual(result.findings);
    expect(after.tasks[0]).toMatchObject({
      state: 'fixed',
      verified_at: expect.stringMatching(/^\d{4}-/),
      verification: expect.stringContaining('/careers'),
    });
    expect(after.tasks.slice(1).every(({ state }) => state === 'open')).toBe(true);
  });

  test('quotes the task’s own link, where a page has other broken ones', async () => {
    const site = await serve({ '/': '<a href="/gone">About</a><a href="/lost">Team</a>' });
    const { file, tasks } = await audit(site.url);
    const task = tasks.find(({ example }) => example.endsWith('/lost'))?.id as string;
    expect((await verifyTask({ file, task })).evidence).toContain('“Team”');
  });

  test('a page that fails or hides is not fixed, and a large task is sampled', async () => {
    const site = await plantedSite(600);
    const result = await audit(site.url);
    const verify = async (...flags: string[]) =>
      (await cli('verify', result.file, '--task', taskOf(result, 'descriptions/missing'), ...flags)).stdout;
    Object.assign(site.state, { hasDescription: (id: number) => id > 5, failing: 1, noindex: 5 });
    expect(await verify('--all')).toMatch(/^partly-fixed\t.*150 URLs again: 2 not fixed/);
    Object.assign(site.state, { hasDescription: () => true, failing: -1, noindex: -1 });
    site.hits.length = 0;
    expect(await verify()).toMatch(/^fixed\t.*a sample of 50 of 150/);
    expect(site.paths(/item/)).toHaveLength(50);
    expect((await cli('verify', result.file, '--task', 'nothing')).stderr).toBe('This audit has no task nothing.\n');
  });

  test('sitemaps, robots.txt and duplicates are judged afresh, against the whole site', async () => {
    let isMended = false;
    const site = await serve(({ path }) => {
      if (path === '/robots.txt') return text(isMended ? '' : 'User-agent: PerplexityBot\nDisallow: /');
      if (path === '/sitemap.xml') return xml(urlset('/', ...(isMended ? [] : ['/gone'])));
      const titles: Record<string, string> = {
        '/': 'The home page',
        '/a': 'A title that two pages share',
        '/b': isMended ? 'The home page' : 'A title that two pages share',
      };
      return path in titles
        ? cleanPage(path, { title: tag.title(titles[path] ?? ''), extra: links('/a', '/b') })
        : undefined;
    });
    const result = await audit(site.url);
    const states = async () => {
      const found = [];
      for (const check of ['ai-search', 'response/internal-4xx', 'titles/duplicate'])
        found.push((await verifyTask({ file: result.file, task: taskOf(result, check) })).state);
      return found;
    };
    expect(await states()).toEqual(['open', 'open', 'open']);
    isMended = true;
    expect(await states()).toEqual(['fixed', 'fixed', 'partly-fixed']);
  });
});

describe('comparing', () => {
  async function changesBetween(old: Audit, now: Audit) {
    const comparison = await openComparison(old.file, now.file);
    const [summary, { rows }] = [await comparison.summary(), await comparison.rows({ table: 'changes' }, 0, 1e5)];
    await comparison.close();
    const urls = (change: string, check: string | null) =>
      rows.filter((row) => row.change === change && row.check === check).map(({ url }) => new URL(url).pathname);
    return { summary, rows, urls };
  }

  test('tells fixed from hidden, and raises a newly excluded page', async () => {
    const site = await plantedSite(12);
    const old = await audit(site.url);
    Object.assign(site.state, { careers: 200, hasDescription: (id: number) => id === 1, noindex: 5, size: 11 });
    const now = await audit(site.url);
    const { summary, rows, urls } = await changesBetween(old, now);
    expect(urls('fixed', 'descriptions/missing')).toEqual(['/blog/item-1']);
    expect(urls('not-checked', 'descriptions/missing')).toEqual(['/blog/item-5']);
    expect(urls('fixed', 'links/broken-internal')).toHaveLength(10);
    expect(urls('new', 'indexability/noindex')).toEqual(['/blog/item-5']);
    expect(urls('url-removed', null)).toEqual(['/brands/item-11']);
    expect(rows).toContainEqual({
      change: 'field-changed',
      check: null,
      url: `${site.url}careers`,
      field: 'status',
      before: '404',
      after: '200',
    });
    expect(summary.newlyExcluded).toBe(1);
    expect((await changesBetween(now, old)).urls('url-added', null)).toEqual(['/brands/item-11']);
    expect(now.tasks.map(({ id }) => id)).toContain(taskOf(old, 'headings/h1-missing'));
  });

  test('what a limited audit never reached is not checked, also on another port', async () => {
    const [old, now] = [
      await audit((await plantedSite(12)).url),
      await audit((await plantedSite(12)).url, { maxPages: 3, threads: 1 }),
    ];
    const { summary, urls } = await changesBetween(old, now);
    expect(summary.counts).toMatchObject({ fixed: 0, 'url-removed': 0, 'url-added': 0 });
    expect(urls('not-checked', 'links/broken-internal')).toHaveLength(12);
    const out = scratch('csv');
    expect((await cli('compare', old.file, now.file, '--out', out, '--fail-on', 'low')).code).toBe(0);
    expect(readFileSync(out, 'utf8')).toContain('change,check,url,field,before,after');
    expect(
      (await cli('trend', now.file, old.file)).stdout
        .trim()
        .split('\n')
        .map((line) => line.split('\t')[2]),
    ).toEqual(['pages', '14', '3']);
  });
});

describe('rules', () => {
  test('judge an audit again with no request, and carry into the next', async () => {
    const site = await plantedSite(12);
    const first = await audit(site.url);
    site.hits.length = 0;
    const flags = [
      '--skip',
      'images',
      '--severity',
      'links/to-redirect=critical',
      '--threshold',
      'maxTitleLength=20',
      '--segment',
      'Blog=^/blog/',
    ];
    expect((await cli('judge', first.file, ...flags, '--fail-on', 'critical')).code).toBe(4);
    await cli('accept', first.file, 'response/internal-4xx', '/careers', '--reason', 'Back in May');
    await cli('accept', first.file, 'headings/*', '/help/*-2', '--reason', 'A landing page');
    expect(site.hits).toEqual([]);

    const rules = scratch('json');
    writeFileSync(rules, `\ufeff${(await cli('rules', first.file)).stdout}`);
    const next = scratch();
    await cli('audit', site.url, '--out', next, '--no-limit', '--rules', rules);
    for (const result of [await read(first.file), await read(next)]) {
      expect(result.tasks[0]).toMatchObject({ checks: 'links/to-redirect', severity: 'critical' });
      expect(result.outcome('images/alt-missing')).toEqual({
        kind: 'skipped',
        reason: 'its category was switched off',
      });
      expect(result.flagged('titles/too-long').length).toBeGreaterThan(0);
      expect([
        ...result.flagged('response/'),
        ...result.flagged('links/broken'),
        ...result.flagged('headings/'),
      ]).toEqual(['/help/item-10', '/help/item-6']);
      expect(result.accepted).toContainEqual(
        expect.objectContaining({ check: 'headings/h1-missing', url: '/help/item-2', reason: 'A landing page' }),
      );
    }
  });

  test('a segment filters every view, and health follows its formula', async () => {
    const { file } = await audit((await plantedSite(12)).url);
    await rejudge(file, { segments: [{ name: "Ann's blog", pattern: "^/blog/|'" }] });
    const results = await openResults(file);
    const segment = "Ann's blog";
    const overview = await results.overview(segment);
    const totals = await Promise.all(
      (['urls', 'tasks'] as const).map(async (table) => (await results.rows({ table, segment }, 0, 1)).total),
    );
    expect([
      overview.totals.pages,
      ...totals,
      (await crawlMap(results.site, MapView.parse({ segment }))).accounting.drawn,
    ]).toEqual([3, 3, 4, 3]);
    // Each blog page: one high, two medium and one low.
    expect(overview.health).toBe(100 - 20 - 8 - 8 - 2);
    await expect(results.overview('Shop')).rejects.toThrow('no segment');
    await results.close();
  });

  test.each([
    [{ severities: { 'titles/nope': 'low' } }, 'no check titles/nope'],
    [{ thresholds: { maxTtfbMs: 100 } }, 'at least 800'],
    [{ segments: [{ name: 'A', pattern: '(' }] }, 'not a valid regular expression'],
    [{ accepted: [{ check: 'titles/*', url: 'blog', reason: 'x' }] }, 'matches no URL'],
  ] as const)('%j is refused, and the audit stays as it was', async (rules, cause) => {
    const before = await audit((await serve({ '/': 'Home' })).url);
    await expect(rejudge(before.file, rules as never)).rejects.toThrow(cause);
    expect((await read(before.file)).overview).toEqual(before.overview);
  });
});

test('extractors become columns', async () => {
  const site = await serve({
    '/': `<p class=price>5 &euro;</p><p class=price>=6</p><a href="/a" data-sku=X1>GTM-ABC gtm-abc</a>`,
    '/a': 'Nothing',
  });
  const file = scratch();
  const flags = [
    '--extract',
    'Price=.price',
    '--extract',
    'sku=a[data-sku] @data-sku',
    '--extract-regex',
    'tag id=GTM-(\\w+)',
    '--search',
    'mentions=GTM-abc',
  ];
  await cli('audit', site.url, '--out', file, '--no-limit', ...flags);
  expect((await read(file)).urls).toMatchObject([
    { Price: '5 € | =6', sku: 'X1', 'tag id': 'ABC', mentions: 2 },
    { Price: null, mentions: 0 },
  ]);
  site.hits.length = 0;
  expect((await cli('audit', site.url, '--extract', 'a=p[')).stderr).toMatch(/^The selector of “a” is not valid/);
  expect((await cli('audit', site.url, '--extract', 'Title=p')).stderr).toContain('has a column “Title” already');
  expect(site.hits).toEqual([]);
});
