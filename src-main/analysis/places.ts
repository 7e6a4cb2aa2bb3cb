import { allows } from '../crawl/robots.ts';
import type { RobotsPolicy } from '../crawl/robots-file.ts';
import { originOf, pathAndQueryOf } from '../page/references.ts';
import type { AuditFile } from '../store/audit-file.ts';
import { CHUNK_ROWS, type Database } from '../store/database.ts';
import { breathe, inSlices } from '../store/turns.ts';
import { findOtherReferrers, findPlaces } from './depths.ts';
import { Edge, LINKS, loadGraph, redirectPath, release } from './graph.ts';
import { findKinship } from './kinship.ts';
import { linkScores } from './link-score.ts';
import { countReferrers } from './referrers.ts';

async function findBlocked(db: Database, policies: RobotsPolicy[]): Promise<Set<number>> {
  const rules = new Map(
    policies
      .filter(({ google }) => google.some(({ allows }) => !allows))
      .map(({ file, google }) => [file.origin, google]),
  );
  const blocked = new Set<number>();
  if (rules.size === 0) return blocked;
  for await (const rows of db.batches<{ id: number; url: string }>('SELECT id, url FROM urls WHERE internal')) {
    for (const { id, url } of rows) if (!allows(rules.get(originOf(url)) ?? [], pathAndQueryOf(url))) blocked.add(id);
  }
  return blocked;
}

/** From 1: internal URLs before external, pages before resources, the shallow before the deep, and else by address. */
async function positionsOf(order: Int32Array, size: number, rankOf: (id: number) => number): Promise<Int32Array> {
  const ranks = new Int32Array(order.length);
  const next: number[] = [];
  await inSlices(order.length, (at) => {
    const rank = rankOf(order[at] as number);
    ranks[at] = rank;
    while (next.length <= rank + 1) next.push(0);
    (next[rank + 1] as number)++;
  });
  for (let rank = 1; rank < next.length; rank++) (next[rank] as number) += next[rank - 1] as number;
  const positions = new Int32Array(size);
  await inSlices(order.length, (at) => (positions[order[at] as number] = ++(next[ranks[at] as number] as number)));
  return positions;
}

function flagged(size: number, list: Iterable<number>): Uint8Array {
  const flags = new Uint8Array(size);
  for (const id of list) flags[id] = 1;
  return flags;
}

/** Fills `places` and `redirect_steps` with what takes a walk over the graph. Returns how many URLs have a place. */
export async function walkGraph(
  { db, notes }: AuditFile,
  policies: RobotsPolicy[],
  makeRoom: () => Promise<void>,
): Promise<number> {
  const { settings } = notes.origin;
  // One after another, since two sorts at once would not fit in memory. A probe's URLs have no row in the frontier.
  const order = await db.ids('SELECT id FROM urls WHERE id IN (SELECT id FROM frontier) ORDER BY url');
  const [kinship, blocked, roots, listed, declared, read, files, noindex] = await Promise.all([
    findKinship(db),
    findBlocked(db, policies),
    db.ids(
      `SELECT id FROM frontier WHERE id IN (SELECT id FROM frontier WHERE depth = 0) GROUP BY id HAVING arg_max(depth = 0 AND parent = 0, rowid) ORDER BY id`,
    ),
    db.ids('SELECT id FROM listed'),
    db.ids(
      `SELECT target FROM alternates ${notes.traffic ? 'UNION SELECT id FROM traffic JOIN urls USING (url)' : ''}`,
    ),
    db.ids('SELECT id FROM pages'),
    db.ids(
      `SELECT id FROM responses WHERE status = 200 AND error IS DISTINCT FROM 'bot-wall' AND (content_type IN ('text/html', 'application/xhtml+xml')) IS NOT TRUE`,
    ),
    db.ids('SELECT id FROM responses WHERE noindex'),
  ]);
  await makeRoom();
  const graph = await loadGraph(db);
  const { size, hops, canonicals, internal } = graph;
  const [isListed, isRead, isFile, isNoindex] = [
    flagged(size, listed),
    flagged(size, read),
    flagged(size, files),
    flagged(size, noindex),
  ];
  const finals = new Int32Array(size);
  const steps: [id: number, step: number, target: number][] = [];
  await inSlices(size, (id) => {
    finals[id] = id;
    if (hops[id] === 0) return;
    const { path, loops } = redirectPath(graph, id);
    finals[id] = loops ? 0 : (path.at(-1) as number);
    for (const [step, target] of path.entries()) steps.push([id, step + 1, target]);
  });
  const isCanonical = (id: number) => canonicals[id] === 0 || canonicals[id] === id;
  const { ways, ...support } = await countReferrers(
    graph,
    finals,
    (id) => hops[id] === 0 && isCanonical(id) && !isNoindex[id] && !blocked.has(id),
  );
  const places = await findPlaces(graph, ways, [...roots], settings.followNofollow);
  await findOtherReferrers(graph, places, order);
  for (const named of [roots, listed, declared])
    for (const id of named) ways[id] = (ways[id] as number) | Edge.declared;
  const navigable = ways.map((way) => Number((way & (LINKS | Edge.declared)) !== 0));
  for (const [id, , target] of steps) navigable[target] ||= navigable[id] as number;

  const isScored = isRead.map((flag, id) => Number(flag && internal[id] && hops[id] === 0));
  const scores = await linkScores(graph, isScored, finals);
  const isPage = (id: number) => navigable[id] === 1 && !(internal[id] && isFile[id]);
  const levels = places.depths.reduce((most, depth) => Math.max(most, depth), 0) + 2;
  const levelOf = (id: number) => (places.depths[id] === -1 ? levels - 1 : (places.depths[id] as number));
  const positions = await positionsOf(
    order,
    size,
    (id) => ((internal[id] ? 0 : 2) + (isPage(id) ? 0 : 1)) * levels + levelOf(id),
  );

  const columns: Record<string, (id: number) => number | boolean | undefined> = {
    id: (id) => id,
    position: (id) => positions[id],
    is_page: isPage,
    in_sitemap: (id) => isListed[id],
    canonical: (id) => canonicals[id],
    depth: (id) => places.depths[id],
    found_on: (id) => places.foundOn[id],
    inlinks: support.inlinks,
    referrers: support.referrers,
    strong_referrers: support.strong,
    leads_on: (id) => support.leadsOn[id],
    link_score: (id) => scores[id],
    redirect_to: (id) => hops[id],
    final: (id) => finals[id],
    navigable: (id) => navigable[id],
    is_entry: (id) => ((ways[id] as number) & ~Edge.hop) !== 0,
    blocked: (id) => blocked.has(id),
    series: (id) => kinship.series.of(id),
    is_later_page: (id) => kinship.laterPages.has(id),
    alternates: (id) => kinship.alternates.of(id),
    twins: (id) => kinship.twins.of(id),
    kin: (id) => kinship.kin.of(id),
  };
  const readers = Object.values(columns);
  await db.run(`
    CREATE OR REPLACE TEMP TABLE places (${Object.keys(columns).map((name) => `${name} INTEGER`)});
    CREATE OR REPLACE TEMP TABLE redirect_steps (id INTEGER, step INTEGER, target INTEGER)`);
  const blocks: { cells: Int32Array; rows: number }[] = [];
  for (let first = 0; first < order.length; first += CHUNK_ROWS) {
    const part = order.subarray(first, first + CHUNK_ROWS);
    const cells = new Int32Array(CHUNK_ROWS * readers.length);
    for (const [column, reader] of readers.entries())
      for (let row = 0; row < part.length; row++)
        cells[column * CHUNK_ROWS + row] = Number(reader(part[row] as number));
    if (blocks.push({ cells, rows: part.length }) === 30) await db.appendIntegers('places', blocks.splice(0));
    await breathe();
  }
  await db.appendIntegers('places', blocks);
  release(support.tallies, hops, canonicals, finals, positions, places.depths, places.foundOn);
  await db.append('redirect_steps', steps);
  return order.length;
}
