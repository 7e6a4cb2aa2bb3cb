import { Flag, isHop, isResource, Kind, Region } from '../page/references.ts';
import type { Database } from '../store/database.ts';

/** What a reference means for the graph. Bits, so that a walk can name several. */
export const Edge = { followed: 1, unfollowed: 2, hop: 4, resource: 8, declared: 16 } as const;
export const LINKS = Edge.followed | Edge.unfollowed;

const EDGE_BITS = 5;
export const targetIn = (cell: number): number => cell >>> EDGE_BITS;
export const edgeIn = (cell: number): number => cell & ((1 << EDGE_BITS) - 1);

/** All references, at four bytes each. A menu that many pages have is held once. */
export interface Graph {
  /** One more than the highest URL id. */
  size: number;
  /** A target and an edge each. */
  cells: Int32Array;
  /** Pairs of a start and an end in `cells`. Those of URL `id` lie from `starts[id]` to `ends[id]`, in document order. */
  spans: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** The URLs that have references, in the order of `cells`. */
  sources: number[];
  /** The end of each span that several pages have, by its start. */
  shared: Map<number, number>;
  /** Where each URL redirects to, or 0. */
  hops: Int32Array;
  /** What each names as its canonical, or 0. */
  canonicals: Int32Array;
  internal: Uint8Array;
}

/** A walk that need see each menu only once passes a set, in which the menus seen are kept. */
export function eachReference(
  { cells, spans, starts, ends, shared }: Graph,
  source: number,
  visit: (target: number, edge: number) => void,
  seenMenus?: Set<number>,
): void {
  for (let span = starts[source] as number; span < (ends[source] as number); span += 2) {
    const start = spans[span] as number;
    if (seenMenus && shared.has(start) && seenMenus.size === seenMenus.add(start).size) continue;
    for (let at = start, end = spans[span + 1] as number; at < end; at++)
      visit(targetIn(cells[at] as number), edgeIn(cells[at] as number));
  }
}

const REGION_BITS = 3;
const SORT_BITS = 6;

/** Two numbers for each reference: its source and region, and its target and sort, which is its kind and whether it is followed. */
const PACKED = `SELECT source * ${1 << REGION_BITS} + region, target * ${1 << SORT_BITS} + kind * 2 + (flags & ${Flag.nofollow}) FROM links`;

const EDGE_OF_SORT = Uint8Array.from({ length: 1 << SORT_BITS }, (_, sort) => {
  const kind = sort >> 1;
  if (kind === Kind.link) return sort & Flag.nofollow ? Edge.unfollowed : Edge.followed;
  return isHop(kind) ? Edge.hop : isResource(kind) ? Edge.resource : Edge.declared;
});

/** Eight of DuckDB's row groups. */
const PART_ROWS = 8 * 122_880;
const MIN_SHARED = 8;
const MAX_REMEMBERED = 100_000;

/** Takes references in their stored order, and ends a span wherever the source or the region changes. */
class GraphBuilder {
  readonly graph: Graph;
  private readonly seen = new Map<number, number>();
  private length = 0;
  private spanCount = 0;
  private origin = 0;
  private start = 0;
  private hash = 0;
  private endsInOwn = false;

  constructor(size: number, references: number) {
    // Sized for the worst case. The system provides only the memory that is written to.
    const [cells, spans] = [
      new Int32Array(references),
      new Int32Array(2 * size + Math.ceil((4 * references) / MIN_SHARED)),
    ];
    const [starts, ends, hops] = [new Int32Array(size), new Int32Array(size), new Int32Array(size)];
    this.graph = {
      size,
      cells,
      spans,
      starts,
      ends,
      hops,
      canonicals: new Int32Array(size),
      sources: [],
      shared: new Map(),
      internal: new Uint8Array(size),
    };
  }

  add(origins: Int32Array, given: Int32Array): void {
    const { cells, hops, canonicals } = this.graph;
    let { length, hash } = this;
    for (let row = 0; row < origins.length; row++) {
      if (origins[row] !== this.origin) {
        this.length = length;
        this.hash = hash;
        this.endSpan();
        ({ length, hash } = this);
        this.origin = origins[row] as number;
        this.start = length;
      }
      const target = (given[row] as number) >>> SORT_BITS;
      const sort = (given[row] as number) & ((1 << SORT_BITS) - 1);
      const edge = EDGE_OF_SORT[sort] as number;
      if (edge === Edge.hop) hops[this.origin >>> REGION_BITS] = target;
      else if (sort >> 1 === Kind.canonical) canonicals[this.origin >>> REGION_BITS] = target;
      const cell = (target << EDGE_BITS) | edge;
      cells[length++] = cell;
      hash = (Math.imul(hash, 0x01000193) + cell) | 0;
    }
    this.length = length;
    this.hash = hash;
  }

  endSpan(): void {
    const { spans, starts, ends, sources, shared } = this.graph;
    const { start, origin } = this;
    const source = origin >>> REGION_BITS;
    const region = origin & ((1 << REGION_BITS) - 1);
    const length = this.length - start;
    if (length === 0) return;
    const isMenu = region > Region.main && length >= MIN_SHARED;
    const from = isMenu ? this.firstLike(start, length) : start;
    this.hash = 0;
    if (from !== start) {
      this.length = start;
      shared.set(from, from + length);
    }
    const isFirst = ends[source] === 0;
    if (isFirst) {
      starts[source] = this.spanCount;
      sources.push(source);
    }
    if (isFirst || isMenu || !this.endsInOwn) {
      spans[this.spanCount] = from;
      this.spanCount += 2;
    }
    spans[this.spanCount - 1] = from + length;
    ends[source] = this.spanCount;
    this.endsInOwn = !isMenu;
  }

  private firstLike(start: number, length: number): number {
    const { cells } = this.graph;
    const key = (this.hash ^ length) >> 1;
    const earlier = this.seen.get(key);
    if (earlier === undefined) {
      if (this.seen.size >= MAX_REMEMBERED) this.seen.clear();
      this.seen.set(key, start * 2 ** 20 + length);
      return start;
    }
    const from = Math.floor(earlier / 2 ** 20);
    if (earlier % 2 ** 20 !== length) return start;
    for (let at = 0; at < length; at++) if (cells[from + at] !== cells[start + at]) return start;
    return from;
  }
}

export async function loadGraph(db: Database): Promise<Graph> {
  const { size = 1, rows = 0 } =
    (await db.one<{ size: number; rows: number }>(
      'SELECT (SELECT count(*) + 1 FROM urls) AS size, (SELECT coalesce(max(rowid) + 1, 0) FROM links) AS rows',
    )) ?? {};
  const builder = new GraphBuilder(size, rows);
  for (let first = 0; first < rows; first += PART_ROWS) {
    const part = await db.integers(`${PACKED} WHERE rowid BETWEEN ${first} AND ${first + PART_ROWS - 1}`);
    builder.add(...(part as [Int32Array, Int32Array]));
    release(...part);
  }
  builder.endSpan();
  const { graph } = builder;
  for (const id of await db.ids('SELECT id FROM urls WHERE internal')) graph.internal[id] = 1;
  return graph;
}

/** Frees the buffers of `arrays` now, since the next major collection may come only after peak memory use. */
export function release(...arrays: ArrayBufferView[]): void {
  for (const buffer of new Set(arrays.map((array) => array.buffer as ArrayBuffer))) buffer.transfer(0);
}

/** The URLs that redirects lead through, up to the end or to the first one met twice. */
export function redirectPath({ hops }: Graph, start: number): { path: number[]; loops: boolean } {
  const seen = new Set([start]);
  const path: number[] = [];
  for (let id = hops[start] as number; id !== 0 && path.length < 50; id = hops[id] as number) {
    path.push(id);
    if (seen.has(id)) return { path, loops: true };
    seen.add(id);
  }
  return { path, loops: false };
}
