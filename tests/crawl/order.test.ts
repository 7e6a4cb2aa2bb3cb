import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Frontier, type Job, Need } from '../../src-main/crawl/frontier.ts';
import { audit, begin, read } from '../support/audit.ts';
import { links, range, redirect, serve, slowly, tree, until, urlset, xml } from '../support/site.ts';

/** The reference: a plain breadth-first walk from node 0. */
function walk(graph: number[][]) {
  const places = new Map([[0, { depth: 0, parent: -1 }]]);
  for (const [node, { depth }] of places) {
    for (const next of graph[node] ?? []) if (!places.has(next)) places.set(next, { depth: depth + 1, parent: node });
  }
  return places;
}

const graphs = (size: number) =>
  fc.array(fc.array(fc.nat(size - 1), { minLength: 1, maxLength: 3 }), { minLength: size, maxLength: size });

test('whatever order pages answer in, the frontier gives each once and ends with the true depths, also under a depth limit', async () => {
  const property = fc.property(
    graphs(30),
    fc.iterator(fc.nat(), { minLength: Number.POSITIVE_INFINITY }),
    fc.integer({ min: 1, max: 8 }),
    fc.nat(8),
    (graph, luck, threads, limit) => {
      const frontier = new Frontier(({ depth }) => (depth > limit ? 'depth-limit' : null), false);
      for (const node of graph.keys()) frontier.add(String(node), true);
      const expand = (id: number) => {
        for (const next of graph[id - 1] ?? []) frontier.offer(next + 1, Need.page, frontier.job(id).depth + 1, id);
      };
      frontier.offer(1, Need.page, 0, 0);
      const open: Job[] = [];
      const done: number[] = [];
      while (open.length > 0 || frontier.has('document') || frontier.stale.size > 0) {
        while (open.length < threads && frontier.has('document')) open.push(frontier.take('document') as Job);
        for (const { id } of open.splice(luck.next().value % open.length, 1)) {
          frontier.finish(id, false);
          done.push(id);
          expand(id);
        }
        for (const id of [...frontier.stale]) {
          frontier.refreshed(id);
          expand(id);
        }
      }
      const expected = [...walk(graph)]
        .filter(([, { depth }]) => depth <= limit)
        .map(([node, { depth }]) => `${node}@${depth}`);
      expect(done.map((id) => `${id - 1}@${frontier.job(id).depth}`).sort()).toEqual(expected.sort());
      expect(frontier.queued).toBe(0);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([1, 2])('depth and first link do not depend on threads or timing (graph %i)', async (seed) => {
  const [graph = []] = await fc.sample(graphs(120), { seed, numRuns: 1 });
  graph[0] = [1, 2, 3];
  const pathOf = (node: number) => (node === 0 ? '/' : `/p/${node}`);
  const site = await serve(({ path, count }) => {
    const node = path === '/' ? 0 : Number(path.slice(3));
    return (
      graph[node] && { body: links(...graph[node].map(pathOf)), delayMs: ((node + count) * 37) % 11 === 0 ? 80 : 0 }
    );
  });
  for (const settings of [{ threads: 1 }, { threads: 16 }, { threads: 16, maxDepth: 4 }]) {
    const { urls } = await audit(site.url, settings);
    const expected = [...walk(graph)].filter(([, { depth }]) => depth <= (settings.maxDepth ?? 999));
    expect(
      urls
        .filter(({ status }) => status)
        .map(({ url, depth, found_on }) => [url, depth, found_on])
        .sort(),
    ).toEqual(
      expected.map(([node, { depth, parent }]) => [pathOf(node), depth, parent < 0 ? null : pathOf(parent)]).sort(),
    );
  }
});

test('no level waits for a slow page, and its shorter paths then open what the depth limit had closed', async () => {
  let release = () => {};
  const site = await serve({
    '/': links('/slow', '/a'),
    '/a': links('/b'),
    '/b': links('/c'),
    '/c': links('/d'),
    '/d': links('/e'),
    '/slow': (_, response) => {
      release = () => response.writeHead(200, { 'content-type': 'text/html' }).end(links('/moved'));
      return 'taken';
    },
    '/moved': redirect('/c'),
  });
  const { file, run } = await begin(site.url, { maxDepth: 3 });
  await until(() => run.progress().byKind.pages === 4);
  release();
  await run.done;
  const result = await read(file);
  expect(result.row('/c')).toMatchObject({ depth: 2, found_on: '/moved' });
  expect(result.row('/d')).toMatchObject({ depth: 3, status: 200 });
  expect(result.row('/e')).toMatchObject({ status: null, not_crawled: 'depth-limit' });
  expect(site.paths(/^\/c$/)).toHaveLength(1);
});

test('a page limit keeps the shallowest pages, though one is slow and a sitemap lists deep ones', async () => {
  const pages = tree(200, 3);
  const site = await serve((hit) =>
    hit.path === '/sitemap.xml' ? xml(urlset('/p/150', '/p/199')) : slowly(pages(hit), hit.path === '/p/1' ? 400 : 0),
  );
  const result = await audit(site.url, { maxPages: 13, threads: 8 });
  expect(result.fetched.toSorted()).toEqual(['/', ...range(12, 1).map((id) => `/p/${id}`)].sort());
  expect(result.coverage).toContain('the page limit was reached');
  expect(result.overview.coverage.complete).toBe(false);
});

test('a time budget ends the crawl and keeps what was crawled', async () => {
  const result = await audit((await serve(tree(1_000))).url, { timeBudgetSeconds: 1, rate: 10 });
  expect(result.ending.kind).toBe('time-budget');
  expect(result.fetched).toContain('/');
  expect(result.urls.some((row) => row.not_crawled === 'queued')).toBe(true);
});

test('a frame that turns out to be a page too is read as one', async () => {
  const site = await serve({
    '/': `<iframe src="/both"></iframe>${links('/a')}`,
    '/a': slowly({ body: links('/both') }, 200),
    '/both': `<title>Both</title>${links('/z')}`,
    '/z': 'Z',
  });
  const result = await audit(site.url);
  expect(result.urls.filter(({ url }) => url === '/both')).toMatchObject([{ title: 'Both', depth: 2 }]);
  expect(result.fetched).toContain('/z');
});
