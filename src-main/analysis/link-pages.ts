import type { LinkRow, RowPage, TableView } from '../../src-shared/tables.ts';
import type { Database } from '../store/database.ts';
import { type Lookup, TABLES } from './table-columns.ts';
import type { Query } from './tables.ts';

// Sorting 20 million links for one screenful takes many seconds. So the links are first only counted, by their value in
// the sorted column. The counts say which few values the screenful holds, and only their links are sorted. Where one
// value has too many, as the home page has among the targets, they are counted again by the page that they are on.

export type Reader = Pick<Database, 'all' | 'one' | 'batches'>;

/** So many links are sorted outright. */
const FEW_LINKS = 20_000;
const FIRST_PAGES = 200;
const KEPT_COUNTS = 16;

const BY_PAGE: Lookup = { key: 'l.source', values: 'SELECT id, position AS value FROM report' };

/** For each value in order, a key that has it and how many links do. A missing value comes last in both directions. */
interface Counts {
  keys: Int32Array;
  sizes: Int32Array;
  hasMissing: boolean;
  total: number;
}

/** A run of values, and the part of its links that is wanted. */
interface Stretch {
  keys: number[];
  size: number;
  offset: number;
  limit: number;
}

const remembered = new WeakMap<Reader, Map<string, Promise<unknown>>>();

function remember<Value>(db: Reader, question: unknown, ask: () => Promise<Value>): Promise<Value> {
  const answers = remembered.get(db) ?? new Map<string, Promise<unknown>>();
  remembered.set(db, answers);
  const name = JSON.stringify(question);
  const answer = (answers.get(name) as Promise<Value> | undefined) ?? ask();
  answers.delete(name);
  answers.set(name, answer);
  answer.catch(() => answers.delete(name));
  for (const old of [...answers.keys()].slice(0, -KEPT_COUNTS)) answers.delete(old);
  return answer;
}

function countBy(db: Reader, { condition, values }: Query, lookup: Lookup, also = 'true'): Promise<Counts> {
  const sql = `
    SELECT any_value(id) AS id, sum(size)::INTEGER AS size, value IS NULL AS missing
    FROM (SELECT ${lookup.key} AS id, count(*) AS size FROM links l WHERE ${condition} AND ${also} GROUP BY 1)
    JOIN (${lookup.values}) USING (id) GROUP BY value ORDER BY value NULLS LAST`;
  return remember(db, [sql, values], async () => {
    const [keys, sizes]: [number[], number[]] = [[], []];
    let hasMissing = false;
    for await (const rows of db.batches<{ id: number; size: number; missing: boolean }>(sql, values)) {
      for (const { id, size, missing } of rows) {
        keys.push(id);
        sizes.push(size);
        hasMissing = missing;
      }
    }
    return {
      keys: Int32Array.from(keys),
      sizes: Int32Array.from(sizes),
      hasMissing,
      total: sizes.reduce((sum, size) => sum + size, 0),
    };
  });
}

/** The values that rows `offset` to `offset + limit` have. One with more than `few` links is a stretch by itself. */
function stretchesOf(
  { keys, sizes, hasMissing }: Counts,
  descending: boolean,
  offset: number,
  limit: number,
  few: number,
) {
  const present = keys.length - Number(hasMissing);
  const stretches: Stretch[] = [];
  for (let step = 0, start = 0; step < keys.length && start < offset + limit; step++) {
    const at = descending && step < present ? present - 1 - step : step;
    const [key, size] = [keys[at] as number, sizes[at] as number];
    const wanted = Math.min(start + size, offset + limit) - Math.max(start, offset);
    const last = stretches.at(-1);
    if (wanted > 0 && last && last.size + size <= few) {
      last.keys.push(key);
      last.size += size;
      last.limit += wanted;
    } else if (wanted > 0) stretches.push({ keys: [key], size, offset: Math.max(0, offset - start), limit: wanted });
    start += size;
  }
  return stretches;
}

/** Several keys may share a value: two ids of one text, or every target with one status. */
const among = ({ key, values }: Lookup, keys: number[]) =>
  `${key} IN (SELECT id FROM (${values}) a SEMI JOIN (FROM (${values}) WHERE id IN (${keys})) b ON a.value IS NOT DISTINCT FROM b.value)`;

const lookupOf = (column: string) => TABLES.links.columns[column as 'source'].lookup as Lookup;

/** Counts ahead for the sorts of a view, so that the first click on a heading need not wait. */
export async function prepareLinkSorts(db: Reader, query: Query): Promise<void> {
  for (const column of ['target', 'status', 'source', 'anchor', 'region', 'followed', 'rel'])
    await countBy(db, query, lookupOf(column));
  await countBy(db, query, BY_PAGE);
}

/** A link as its keys, by column. */
type Keyed = Record<string, number>;

async function withValues(db: Reader, links: Keyed[], names: string[]): Promise<LinkRow[]> {
  if (links.length === 0) return [];
  const columns = await Promise.all(
    names.map(async (name) => {
      const keys = [...new Set(links.map((link) => link[name]))];
      const rows = await db.all<{ id: number; value: unknown }>(
        `FROM (${lookupOf(name).values}) WHERE id IN (${keys})`,
      );
      return { name, values: new Map(rows.map(({ id, value }) => [id, value])) };
    }),
  );
  return links.map(
    (link) =>
      Object.fromEntries(
        columns.map(({ name, values }) => [name, values.get(link[name] as number)]),
      ) as unknown as LinkRow,
  );
}

/** Some rows of a view of links, in the order that its `select` gives. */
export async function pageOfLinks(
  db: Reader,
  query: Query,
  sort: TableView['sort'],
  offset: number,
  limit: number,
  few = FEW_LINKS,
): Promise<RowPage<LinkRow>> {
  const { condition, count, values, names } = query;
  const lookup = sort && lookupOf(sort.column);
  const keys = Object.keys(TABLES.links.columns).map((name) => `${lookupOf(name).key} AS ${name}`);

  const sorted = (also: string, offset: number, limit: number) =>
    db.all<Keyed>(
      `SELECT link.* FROM (SELECT ${keys}, l.rowid AS place FROM links l WHERE ${condition} AND ${also}) link
      JOIN report page ON page.id = link.source ${lookup ? `JOIN (${lookup.values}) v ON v.id = link.${sort.column}` : ''}
      ORDER BY ${lookup ? `v.value ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST,` : ''} page.position, place LIMIT $limit OFFSET $offset`,
      { ...values, limit, offset },
    );

  /** For links that tie in the sorted column. Where they are dense, the first pages hold enough, and none is counted. */
  async function inPageOrder(
    also: string,
    offset: number,
    limit: number,
  ): Promise<{ links: Keyed[]; counts?: Counts }> {
    if (offset < few) {
      const links = await sorted(
        `${also} AND l.source IN (SELECT id FROM report WHERE position <= ${FIRST_PAGES})`,
        offset,
        limit,
      );
      if (links.length === limit) return { links };
    }
    const counts = await countBy(db, query, BY_PAGE, also);
    const [pages] = stretchesOf(counts, false, offset, limit, Number.POSITIVE_INFINITY);
    return {
      counts,
      links: pages ? await sorted(`${also} AND l.source IN (${pages.keys})`, pages.offset, pages.limit) : [],
    };
  }

  async function inColumnOrder(lookup: Lookup, descending: boolean) {
    const counts = await countBy(db, query, lookup);
    const parts = stretchesOf(counts, descending, offset, limit, few).map(async ({ keys, size, offset, limit }) =>
      size > few
        ? (await inPageOrder(among(lookup, keys), offset, limit)).links
        : sorted(among(lookup, keys), offset, limit),
    );
    return { counts, links: (await Promise.all(parts)).flat() };
  }

  const { links, counts } = await (lookup
    ? inColumnOrder(lookup, sort.descending)
    : inPageOrder('true', offset, limit));
  const [rows, counted] = await Promise.all([
    withValues(db, links, names),
    counts ?? remember(db, [count, values], () => db.one<{ total: number }>(count, values)),
  ]);
  return { total: counted?.total ?? 0, rows };
}
