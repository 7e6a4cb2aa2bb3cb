import type { Drawing } from '../../../src-shared/map/drawing.ts';
import { UNLINKED } from '../../crawl/frontier.ts';
import type { Database } from '../../store/database.ts';
import { byDepth } from './colours.ts';
import { colour, sketch } from './draw.ts';
import { fold } from './fold.ts';
import { type Pages, Standing } from './pages.ts';
import { crawlTree } from './tree.ts';

const BUDGET = { perDepth: 600, total: 1_400, chain: 10 };

function widened<Column extends Uint8Array | Int32Array>(column: Column, size: number): Column {
  if (size <= column.length) return column;
  const wider = new (column.constructor as new (size: number) => Column)(size * 2);
  wider.set(column);
  return wider;
}

/** Draws the pages that a running crawl has read. Its tables only grow, so each look reads just the new rows. */
export function createLiveMap(db: Database, siteUrl: string): () => Promise<Drawing | null> {
  const read = { urls: 0, frontier: 0, pages: 0 };
  let [internal, standings] = [new Uint8Array(), new Uint8Array()];
  let [depths, foundOn, order] = [new Int32Array(), new Int32Array(), new Int32Array()];
  let [count, start] = [0, 0];
  let drawing: Drawing | null = null;
  let looking: Promise<Drawing | null> | undefined;

  type Table = keyof typeof read;
  async function readOn(table: Table, end: number, columns: string, take: (id: number, a: number, b: number) => void) {
    const sql = `SELECT id, ${columns} FROM ${table} WHERE rowid >= ${read[table]} AND rowid < ${end}`;
    for await (const [ids, first, second] of db.integerBatches(sql))
      ids?.forEach((id, row) => void take(id, first?.[row] as number, second?.[row] as number));
    read[table] = end;
  }

  async function look(): Promise<Drawing | null> {
    // One query, so that all three ends belong to the same committed batch.
    const ends = (await db.one<Record<Table | 'size', number>>(
      `SELECT (SELECT coalesce(max(id), 0) + 1 FROM urls) AS size, ${Object.keys(read).map((table) => `(SELECT coalesce(max(rowid) + 1, 0) FROM ${table}) AS ${table}`)}`,
    )) as Record<Table | 'size', number>;
    if (ends.pages === read.pages) return drawing;
    const { size } = ends;
    [internal, standings] = [widened(internal, size), widened(standings, size)];
    [depths, foundOn, order] = [widened(depths, size), widened(foundOn, size), widened(order, size)];
    await readOn('urls', ends.urls, 'internal::INTEGER', (id, isInternal) => (internal[id] = isInternal));
    await readOn('frontier', ends.frontier, 'depth, parent', (id, depth, parent) => {
      depths[id] = depth >= UNLINKED ? -1 : depth;
      foundOn[id] = parent;
    });
    await readOn('pages', ends.pages, '0', (id) => {
      if (!internal[id] || standings[id]) return;
      standings[id] = Standing.indexable;
      order[count++] = id;
    });
    start ||= (await db.one<{ id: number }>('SELECT id FROM urls WHERE url = $siteUrl', { siteUrl }))?.id ?? 0;

    const pages: Pages = {
      standings: standings.subarray(0, size),
      depths,
      foundOn: foundOn.subarray(0, size),
      order: order.subarray(0, count),
      start: depths[start] === 0 ? start : 0,
    };
    const tree = await crawlTree(pages, true);
    const folded = await fold(tree, tree.root, BUDGET, []);
    const [placed, coloured] = [await sketch(folded, 'cluster', true), await colour(folded, byDepth(pages))];
    drawing = { ...placed, ...coloured, structure: 'crawl', labels: [] };
    return drawing;
  }

  // Several people may watch one crawl.
  return () => {
    looking ??= look().finally(() => {
      looking = undefined;
    });
    return looking;
  };
}
