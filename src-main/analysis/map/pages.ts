import { inSlices } from '../../store/turns.ts';
import { inSegment } from '../segments.ts';
import type { Site } from '../site.ts';

/** `none` is any URL that the map does not count: a resource, an external URL, or a page outside the segment. */
export const Standing = { none: 0, indexable: 1, nonIndexable: 2, unjudged: 3 } as const;

/** What the map is built from, in arrays by URL id: a million rows cost a few megabytes and no objects. */
export interface Pages {
  standings: Uint8Array;
  /** -1 where no link path leads. */
  depths: Int32Array;
  /** The URL with the first link, or 0. */
  foundOn: Int32Array;
  /** The ids of the pages that count, in the order that siblings take. */
  order: Int32Array;
  /** The start page, or 0 if there is none. */
  start: number;
}

/** The same pages as the overview counts. */
export const CRAWLED = 'internal AND is_page AND status IS NOT NULL';

export async function loadPages(site: Site, segment: string | undefined): Promise<Pages> {
  const { db, siteUrl, settings } = site;
  const facts = await db.one<{ size: number; start: number | null }>(
    'SELECT coalesce(max(id), 0) + 1 AS size, min(id) FILTER (url = $siteUrl AND depth = 0) AS start FROM report',
    { siteUrl },
  );
  const size = facts?.size ?? 1;
  const [standings, depths, foundOn] = [new Uint8Array(size), new Int32Array(size), new Int32Array(size)];
  const order = new Int32Array(size);
  let count = 0;
  // The table is stored by depth and address, so the order does not depend on which page answered first.
  const sql = `
    SELECT id, coalesce(depth, -1), coalesce(found_on, 0), CASE
      WHEN NOT (${CRAWLED} AND ${inSegment(site, segment)}) THEN ${Standing.none} WHEN is_indexable THEN ${Standing.indexable}
      WHEN indexability <> 'indexable' THEN ${Standing.nonIndexable} ELSE ${Standing.unjudged} END
    FROM report`;
  const [ids, levels, referrers, states] = (await db.integers(sql)) as [Int32Array, Int32Array, Int32Array, Int32Array];
  const take = (row: number) => {
    const id = ids[row] as number;
    depths[id] = levels[row] as number;
    foundOn[id] = referrers[row] as number;
    standings[id] = states[row] as number;
    if (states[row] !== Standing.none) order[count++] = id;
  };
  await inSlices(ids.length, take, 50_000);
  const start = settings.source === 'list' ? 0 : (facts?.start ?? 0);
  return { standings, depths, foundOn, order: order.subarray(0, count), start };
}
