import { type CrawlMap, type MapMarks, type MapTrail, MapView, type PageCard } from '../../src-shared/api/map.ts';
import { SEVERITIES } from '../../src-shared/checks.ts';
import { CAPTIONS, type Colouring, describeAccounting, NodeKind } from '../../src-shared/map/drawing.ts';
import type { Size } from '../../src-shared/map/looks.ts';
import { MAP_THEMES } from '../../src-shared/map/palette.ts';
import { mapSvg } from '../../src-shared/map/svg.ts';
import { literal } from '../store/sql.ts';
import { inSlices } from '../store/turns.ts';
import { byDepth, PAINTS, type Paint } from './map/colours.ts';
import { colour, label, sketch } from './map/draw.ts';
import { type Budget, type Folded, fold } from './map/fold.ts';
import { findObstacles } from './map/obstacles.ts';
import { CRAWLED, loadPages, type Pages } from './map/pages.ts';
import { crawlTree, directoryTree, type Tree } from './map/tree.ts';
import { inSegment } from './segments.ts';
import type { Site } from './site.ts';

const BUDGETS: Record<MapView['detail'], Budget> = {
  less: { perDepth: 1_200, total: 2_400, chain: 8 },
  usual: { perDepth: 3_000, total: 8_000, chain: 12 },
  all: { perDepth: 100_000, total: 100_000, chain: Number.POSITIVE_INFINITY },
};
const MAX_LISTED = 30;
const MAX_CARD_FINDINGS = 3;

const kept = new WeakMap<Site, Map<string, { key: string; value: Promise<unknown> }>>();

/** Keeps the last result of each stage while the audit is open, so that a change redoes only the stages after it. */
function stage<Value>(site: Site, name: string, inputs: unknown[], work: () => Promise<Value>): Promise<Value> {
  const stages = kept.get(site) ?? new Map();
  kept.set(site, stages);
  const key = JSON.stringify(inputs);
  if (stages.get(name)?.key !== key) {
    const value = work();
    value.catch(() => stages.delete(name));
    stages.set(name, { key, value });
  }
  return stages.get(name).value;
}

/** By id. Many in one text are much quicker to take over than a row for each. */
async function urlsOf({ db }: Site, { start, standings }: Pages): Promise<string[]> {
  const urls = new Array<string>(standings.length);
  const parts = await db.all<{ lines: string }>(
    `SELECT string_agg(id || ' ' || url, chr(10)) AS lines FROM report WHERE (${CRAWLED}) OR id = ${start} GROUP BY position // 5000`,
  );
  const take = (part: number) => {
    for (const line of parts[part]?.lines.split('\n') ?? [])
      urls[Number.parseInt(line, 10)] = line.slice(line.indexOf(' ') + 1);
  };
  await inSlices(parts.length, take, 4);
  return urls;
}

const idOf = async ({ db }: Site, url: string) =>
  (await db.one<{ id: number }>('SELECT id FROM urls WHERE url = $url', { url }))?.id;

/** A root that is not on this map, such as one that the segment leaves out, gives the whole map. */
async function rootOf(site: Site, tree: Tree, url: string | undefined): Promise<number> {
  if (url === undefined) return tree.root;
  for (const [item, directory] of tree.directories) if (directory === url) return item;
  const id = await idOf(site, url);
  return id !== undefined && tree.sizes[id] ? id : tree.root;
}

function foldedFor(site: Site, view: MapView): Promise<Folded> {
  const { segment, structure, nonIndexable, root, detail, open } = view;
  return stage(site, 'fold', [segment, structure, nonIndexable, root, detail, open], async () => {
    const tree = await stage(site, 'tree', [segment, structure, nonIndexable], async () => {
      const pages = await stage(site, 'pages', [segment], () => loadPages(site, segment));
      if (structure === 'crawl') return crawlTree(pages, nonIndexable);
      return directoryTree(pages, nonIndexable, await urlsOf(site, pages));
    });
    return fold(tree, await rootOf(site, tree, root), BUDGETS[detail], open);
  });
}

/** A comparison's paint comes from another database, so the caller brings it. */
export async function crawlMap(
  site: Site,
  view: MapView,
  colouring: Exclude<Colouring, 'change'> | Paint = 'depth',
): Promise<CrawlMap> {
  const { segment, structure, layout } = view;
  const [folded, findings] = await Promise.all([
    foldedFor(site, view),
    stage(site, 'obstacles', [segment], () => findObstacles(site, inSegment(site, segment))),
  ]);
  const { tree, items, kinds, owners } = folded;
  const paintOf = () => {
    if (typeof colouring !== 'string') return colouring;
    return colouring === 'depth'
      ? byDepth(tree.pages)
      : stage(site, 'paint', [colouring], () => PAINTS[colouring](site));
  };
  const [placed, labels, paint] = await Promise.all([
    stage(site, 'sketch', [view], () => sketch(folded, layout, structure === 'crawl')),
    stage(site, 'labels', [{ ...view, layout: null }], () => label(site.db, folded)),
    paintOf(),
  ]);
  const directories = [...tree.directories].filter(([item]) => kinds[owners[item] as number] === NodeKind.joint);
  return {
    ...placed,
    ...(await colour(folded, paint)),
    ...findings,
    structure,
    labels,
    directories: Object.fromEntries(directories.map(([item, url]) => [owners[item], url])),
    isBranch: items[0] !== tree.root,
  };
}

/** Finds the pages that hold a text and belong to a task, whichever of the two is given, and the nodes that show them. */
export async function markPages(site: Site, view: MapView, search = '', task?: string): Promise<MapMarks> {
  const { owners } = await foldedFor(site, view);
  const holds = (column: string) => `contains(lower(${column}), lower(${literal(search.trim())}))`;
  const conditions = [
    `${CRAWLED} AND ${inSegment(site, view.segment)}`,
    search.trim() && `(${holds('url')} OR ${holds('title')})`,
    task && `url IN (SELECT url FROM members WHERE task = ${literal(task)} AND is_counted)`,
  ];
  const nodes = new Set<number>();
  const listed: number[] = [];
  let [found, onMap] = [0, 0];
  for await (const [ids = []] of site.db.integerBatches(
    `SELECT id FROM report WHERE ${conditions.filter(Boolean).join(' AND ')}`,
  )) {
    for (const id of ids) {
      found++;
      if (owners[id] === -1) continue;
      nodes.add(owners[id] as number);
      if (onMap++ < MAX_LISTED) listed.push(id);
    }
  }
  const first = await site.db.all<MapMarks['first'][number]>(
    `SELECT url, title FROM report WHERE id IN (${listed.join() || 'NULL'}) ORDER BY position`,
  );
  return { nodes: [...nodes], found, onMap, first };
}

/** The first links that lead to a URL, also through pages that are folded or left out. */
export async function trailTo(site: Site, view: MapView, url: string): Promise<MapTrail> {
  const [{ tree, owners }, id = 0] = await Promise.all([foldedFor(site, view), idOf(site, url)]);
  const { foundOn, depths } = tree.pages;
  const ids = new Set<number>();
  for (let step = depths[id] === -1 ? 0 : id; step !== 0 && !ids.has(step); step = foundOn[step] ?? 0) ids.add(step);
  const path = [...ids].reverse();
  const ends = path.length > MAX_LISTED ? path.toSpliced(3, path.length - MAX_LISTED) : path;
  const rows = await site.db.all<{ id: number; url: string; depth: number }>(
    `SELECT id, url, depth FROM report WHERE id IN (${ends.join() || 'NULL'})`,
  );
  const steps = rows.sort((a, b) => ends.indexOf(a.id) - ends.indexOf(b.id)).map(({ url, depth }) => ({ url, depth }));
  return { node: id === 0 ? -1 : (owners[id] ?? -1), steps };
}

export async function pageCard({ db }: Site, id: number, titleOf: (check: string) => string): Promise<PageCard | null> {
  const page = await db.one<Omit<PageCard, 'findings' | 'worst'>>(
    'SELECT url, title, depth, status, indexability, inlinks, link_score AS linkScore FROM report WHERE id = $id',
    { id },
  );
  if (!page) return null;
  const findings = await db.all<{ check: string; severity: (typeof SEVERITIES)[number] }>(
    'SELECT "check", severity FROM findings WHERE url = $url',
    { url: page.url },
  );
  const worst = findings
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .slice(0, MAX_CARD_FINDINGS)
    .map(({ check, severity }) => ({ title: titleOf(check), severity }));
  return { ...page, findings: findings.length, worst };
}

/** The map as vector art for a printed page. An audit that followed no links is drawn by its directories. */
export async function mapArt(site: Site, { segment, ...size }: Size & { segment?: string }) {
  const structure = site.settings.source === 'links' ? 'crawl' : 'directories';
  const map = await crawlMap(site, MapView.parse({ segment, structure, detail: 'less' }));
  const theme = MAP_THEMES.light;
  const notes = [
    CAPTIONS[structure],
    map.accounting.folded > 0 && 'A ring stands for pages that are folded away.',
    map.indirect.length > 0 && 'A dashed line passes through a URL that is not drawn.',
    ...(structure === 'crawl' ? map.obstacles.map(({ text }) => text) : []),
  ];
  return {
    svg: mapSvg(map, { ...size, theme }),
    legend: map.legend
      .filter(({ pages }) => pages > 0)
      .map(({ name, swatch, pages }) => ({ name, colour: theme[swatch], pages })),
    accounting: { ...map.accounting, sentence: describeAccounting(map.accounting) },
    caption: notes.filter(Boolean).join(' '),
  };
}
