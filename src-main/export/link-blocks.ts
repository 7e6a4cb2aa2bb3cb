import { TABLES } from '../analysis/table-columns.ts';
import type { queryFor } from '../analysis/tables.ts';
import type { Database } from '../store/database.ts';
import { BLOCK_SIZE, type Block, type Spelling, type Value } from './sheet.ts';

// A site has a hundred links for each URL, and their cells repeat. So each distinct cell is spelt once, the database
// sorts and sends nothing but ids, and a row is made by copying bytes.

type Query = ReturnType<typeof queryFor>;

const ofUrl = (alias: string, field: string) => ({ key: `l.${field}`, id: `${alias}.id`, from: `report ${alias}` });
const ofText = (field: string) => ({ key: `l.${field}`, id: `${field}.id`, from: `texts ${field}` });
const ofCode = (field: string) => ({
  key: `l.${field}`,
  id: `l.${field}`,
  from: `(SELECT DISTINCT ${field} FROM links) l`,
});

/** For each column, the field of a link that decides it, and where to look up what each id stands for. */
const LOOKUPS: Record<keyof typeof TABLES.links.columns, { key: string; id: string; from: string }> = {
  source: ofUrl('s', 'source'),
  target: ofUrl('t', 'target'),
  anchor: ofText('anchor'),
  rel: ofText('rel'),
  region: ofCode('region'),
  followed: ofCode('flags'),
  status: ofUrl('t', 'target'),
};
type Name = keyof typeof LOOKUPS;

const SLICE_ROWS = 1_000_000;
/** Cells are copied sixteen bytes at a time, so a few more are read and written than belong to one. */
const SLACK = 15;

interface Cells {
  bytes: DataView;
  /** By id. An id that stands for nothing has the empty cell. */
  starts: Uint32Array;
  lengths: Uint32Array;
  longest: number;
}

const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

async function spellCells(
  db: Database,
  name: Name,
  spell: (value: Value) => string,
  signal?: AbortSignal,
): Promise<Cells> {
  const { key, id, from } = LOOKUPS[name];
  const size = 1 + ((await db.one<{ last: number | null }>(`SELECT max(${key}) AS last FROM links l`))?.last ?? 0);
  const empty = Buffer.from(spell(null));
  const parts = [empty];
  const starts = new Uint32Array(size);
  const lengths = new Uint32Array(size).fill(empty.length);
  let [end, longest] = [empty.length, empty.length];
  const sql = `SELECT ${id} AS id, ${TABLES.links.columns[name].sql} AS value FROM ${from} WHERE ${id} IN (SELECT DISTINCT ${key} FROM links l)`;
  for await (const rows of db.batches<{ id: number; value: Value }>(sql, undefined, signal)) {
    const texts = rows.map((row) => {
      const text = spell(row.value);
      const length = Buffer.byteLength(text);
      [starts[row.id], lengths[row.id]] = [end, length];
      end += length;
      longest = Math.max(longest, length);
      return text;
    });
    parts.push(Buffer.from(texts.join('')));
  }
  return { bytes: viewOf(Buffer.concat(parts, end + SLACK)), starts, lengths, longest };
}

/** Conditions that cut the links, in their usual order, into runs that sort in little memory. */
async function slicesOf(db: Database, sliceRows: number): Promise<string[]> {
  const ranges = await db.all<{ first: number; last: number }>(`
    SELECT min(position) AS first, max(position) AS last FROM (
      SELECT position, sum(links) OVER (ORDER BY position) AS so_far
      FROM (SELECT source AS id, count(*) AS links FROM links GROUP BY source) JOIN report USING (id)
    ) GROUP BY so_far // ${sliceRows} ORDER BY first`);
  return ranges.map(({ first, last }) => `s.position BETWEEN ${first} AND ${last}`);
}

/** Adds rows from `first` on while they are sure to fit. Returns where it stopped, in the ids and in the bytes. */
function copyRows(columns: Cells[], ids: Int32Array[], first: number, out: DataView, start: number): [number, number] {
  const rows = (ids[0] as Int32Array).length;
  let [row, at] = [first, start];
  for (; row < rows && at < BLOCK_SIZE; row++) {
    for (let column = 0; column < columns.length; column++) {
      const { bytes, starts, lengths } = columns[column] as Cells;
      const id = (ids[column] as Int32Array)[row] as number;
      const from = starts[id] as number;
      const length = lengths[id] as number;
      for (let read = from, write = at; read < from + length; read += 16, write += 16) {
        out.setInt32(write, bytes.getInt32(read, true), true);
        out.setInt32(write + 4, bytes.getInt32(read + 4, true), true);
        out.setInt32(write + 8, bytes.getInt32(read + 8, true), true);
        out.setInt32(write + 12, bytes.getInt32(read + 12, true), true);
      }
      at += length;
    }
  }
  return [row, at];
}

/** Yields what each query does, in turn, while the database is already sorting for the next. */
async function* inTurn<Part>(queries: AsyncGenerator<Part>[]): AsyncGenerator<Part> {
  const start = (at: number) => {
    const first = queries[at]?.next();
    // Its failure is met when its turn comes.
    first?.catch(() => undefined);
    return first;
  };
  try {
    let ahead = start(0);
    for (const [at, query] of queries.entries()) {
      const first = await ahead;
      ahead = start(at + 1);
      if (first && !first.done) yield first.value;
      yield* query;
    }
  } finally {
    await Promise.allSettled(queries.map((query) => query.return(undefined)));
  }
}

interface Options {
  isSorted: boolean;
  signal?: AbortSignal;
  sliceRows?: number;
}

/** The same bytes as spelling each row of a view of the links would give. */
export async function* linkBlocks(
  db: Database,
  { names, pick, values }: Query,
  spell: Spelling,
  { isSorted, signal, sliceRows = SLICE_ROWS }: Options,
): AsyncGenerator<Block> {
  const columns = await Promise.all(
    names.map((name, column) => spellCells(db, name as Name, (value) => spell(value, column), signal)),
  );
  const keys = names.map((name) => LOOKUPS[name as Name].key).join(', ');
  const capacity = columns.reduce((sum, { longest }) => sum + longest, BLOCK_SIZE + SLACK);

  let [bytes, size, rows] = [Buffer.allocUnsafe(capacity), 0, 0];
  const slices = isSorted ? [undefined] : await slicesOf(db, sliceRows);
  for await (const ids of inTurn(slices.map((slice) => db.integerBatches(pick(keys, slice), values, signal)))) {
    for (let row = 0; row < (ids[0] as Int32Array).length;) {
      const [next, end] = copyRows(columns, ids, row, viewOf(bytes), size);
      [rows, row, size] = [rows + next - row, next, end];
      if (size < BLOCK_SIZE) continue;
      yield { bytes: bytes.subarray(0, size), rows };
      [bytes, size, rows] = [Buffer.allocUnsafe(capacity), 0, 0];
    }
  }
  if (rows > 0) yield { bytes: bytes.subarray(0, size), rows };
}
