import { realpath } from 'node:fs/promises';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { dirname, resolve } from 'node:path';
import {
  type DuckDBAppender,
  type DuckDBConnection,
  DuckDBDataChunk,
  DuckDBInstance,
  type DuckDBMaterializedResult,
  type DuckDBResult,
  type DuckDBValue,
  INTEGER,
} from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { writeError } from './files.ts';
import { literal } from './sql.ts';
import { createTemporaryPath } from './temporary-files.ts';
import { breathe, inSlices } from './turns.ts';

export type Cell = string | number | boolean | Uint8Array | null;
export type Values = Record<string, DuckDBValue>;

export const CHUNK_ROWS = 2_048;
const ROWS_A_TURN = 250;
/** An appender's buffer cannot be spilled to disk, and counts against the memory limit. */
const MAX_APPENDER_BYTES = 4e6;

// An audit file may come from someone else, so nothing in it may reach other files or the network.
const CONFIGURATION = {
  enable_external_access: 'false',
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  memory_limit: '1GB',
  // The version that Sitewalk 0.1.0 wrote. The default, `latest`, would change the file format with a DuckDB upgrade.
  storage_compatibility_version: 'v2.0.0',
};

const perThread = 50 * availableParallelism();

/** In megabytes. DuckDB fills what it is allowed, if only as a cache. */
const ALLOWANCES = {
  /** While the link graph is held beside it, and it only scans. */
  least: 40 + perThread / 2,
  /** While the frontier is held beside it. */
  little: 100 + perThread,
  much: 260 + perThread,
  /** While someone browses a running crawl, whose writes must not run short. */
  browsing: 1_000 + perThread,
  most: Math.max(2_000, Math.floor(totalmem() / 2e6)),
};
export type Allowance = keyof typeof ALLOWANCES;

export const isOutOfMemory = (error: unknown): boolean => /Out of Memory Error/.test(String(error));

// What does not fit in memory goes to a folder beside the file.
const WHILE_AUDITING = {
  memory_limit: `${ALLOWANCES.little}MB`,
  // The default checkpoints every few seconds of a fast crawl, and rewrites the same rows each time.
  checkpoint_threshold: '64MB',
  // Merging small row groups would rewrite them at each checkpoint.
  max_vacuum_tasks: '0',
  allocator_background_threads: 'true',
};

/** Counts a string by its UTF-16 code units, and ignores cells of fixed size. */
export function estimateRowBytes(row: Cell[]): number {
  let byteCount = 0;
  for (const cell of row) if (typeof cell === 'string' || cell instanceof Uint8Array) byteCount += cell.length;
  return byteCount;
}

function withNumbers<Row>(rows: Record<string, unknown>[]): Row[] {
  for (const row of rows) for (const name in row) if (typeof row[name] === 'bigint') row[name] = Number(row[name]);
  return rows as Row[];
}

/** Views of DuckDB's memory, which last only as long as the chunk. */
const integersIn = ({ chunk, columnCount, rowCount }: DuckDBDataChunk): Int32Array[] =>
  Array.from({ length: columnCount }, (_, column) => {
    const bytes = duckdb.vector_get_data(duckdb.data_chunk_get_vector(chunk, column), rowCount * 4);
    return new Int32Array(bytes.buffer, bytes.byteOffset, rowCount);
  });

/** A DuckDB file. Writes share one connection; each read has its own, so it sees only what is committed. */
export class Database {
  /** The first failure of the disk or the file. A caller may have swallowed it, as the check runner does. */
  private storageFailure: unknown;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly writer: DuckDBConnection,
    /** How errors name the file. */
    private readonly displayName: string,
  ) {}

  static async open(path: string, mode: 'READ_ONLY' | 'READ_WRITE', displayName = path): Promise<Database> {
    // Through a symbolic link, DuckDB would deny itself access to the write-ahead log.
    const absolutePath = await realpath(path).catch(() => resolve(path));
    const instance = await DuckDBInstance.create(absolutePath, {
      // DuckDB creates it only if it needs it, and removes it on closing. The default is shared by all readers.
      temp_directory: createTemporaryPath(dirname(absolutePath), 'spill'),
      ...CONFIGURATION,
      ...(mode === 'READ_WRITE' && WHILE_AUDITING),
      access_mode: mode,
    });
    return new Database(instance, await instance.connect(), displayName);
  }

  /** An empty database in memory that can read these files, by these names, and no others. */
  static async over(files: Record<string, string>): Promise<Database> {
    const instance = await DuckDBInstance.create(':memory:', {
      ...CONFIGURATION,
      enable_external_access: 'true',
      temp_directory: createTemporaryPath(tmpdir(), 'spill'),
    });
    const db = new Database(instance, await instance.connect(), Object.values(files).join(' or '));
    for (const [name, path] of Object.entries(files))
      await db.run(`ATTACH ${literal(resolve(path))} AS "${name}" (READ_ONLY)`);
    await db.run('SET enable_external_access = false');
    return db;
  }

  async allowMemory(allowance: Allowance): Promise<void> {
    await this.runAside(`SET memory_limit = '${ALLOWANCES[allowance]}MB'`);
  }

  /** Returns the number of rows changed. */
  async run(sql: string, values?: Values): Promise<number> {
    return (await this.writer.run(sql, values).catch(this.rethrow)).rowsChanged;
  }

  /** A statement on a connection of its own, so that it can run beside others. */
  async runAside(sql: string, values?: Values): Promise<DuckDBMaterializedResult> {
    const connection = await this.instance.connect();
    return connection
      .run(sql, values)
      .catch(this.rethrow)
      .finally(() => connection.closeSync());
  }

  async transaction(work: () => Promise<unknown>): Promise<void> {
    if (this.storageFailure) throw this.storageFailure;
    await this.run('BEGIN');
    try {
      await work();
    } catch (error) {
      await this.run('ROLLBACK').catch(() => undefined);
      throw error;
    }
    await this.run('COMMIT');
  }

  async all<Row>(sql: string, values?: Values): Promise<Row[]> {
    const batches: Row[][] = [];
    // Not streamed, since a thread that waits for a stream spins.
    const result = await this.runAside(sql, values);
    for await (const rows of result.yieldRowObjectJs()) batches.push(withNumbers(rows));
    result.closeSync();
    return batches.flat();
  }

  /** For columns that are all INTEGER and never null: an array for each, with no objects made. */
  async integers(sql: string): Promise<Int32Array[]> {
    const result = await this.runAside(sql);
    const columns = Array.from({ length: result.columnCount }, () => new Int32Array(result.rowCount));
    let filled = 0;
    const copyChunk = (index: number) => {
      const chunk = result.getChunk(index);
      for (const [column, cells] of integersIn(chunk).entries()) columns[column]?.set(cells, filled);
      filled += chunk.rowCount;
    };
    await inSlices(result.chunkCount, copyChunk, 128);
    result.closeSync();
    return columns;
  }

  async ids(sql: string): Promise<Int32Array> {
    return (await this.integers(sql))[0] as Int32Array;
  }

  async one<Row>(sql: string, values?: Values): Promise<Row | undefined> {
    return (await this.all<Row>(sql, values))[0];
  }

  async *batches<Row>(sql: string, values?: Values, signal?: AbortSignal): AsyncGenerator<Row[]> {
    for await (const rows of this.stream(sql, values, signal, (result) => result.yieldRowObjectJs()))
      yield withNumbers<Row>(rows);
  }

  /** As `integers`, for more rows than fit in memory. */
  async *integerBatches(sql: string, values?: Values, signal?: AbortSignal): AsyncGenerator<Int32Array[]> {
    for await (const chunk of this.stream(sql, values, signal, (result) => result))
      yield integersIn(chunk).map((cells) => cells.slice());
  }

  async append(table: string, rows: Cell[][]): Promise<void> {
    await this.appendInSteps(table, rows, 4_000, (appender, row) => {
      for (const cell of row) {
        if (cell === null) appender.appendNull();
        else if (typeof cell === 'string') appender.appendVarchar(cell);
        else if (typeof cell === 'number') appender.appendDouble(cell);
        else if (typeof cell === 'boolean') appender.appendBoolean(cell);
        else appender.appendBlob(cell);
      }
      appender.endRow();
      return estimateRowBytes(row);
    });
  }

  /** Each block holds its columns one after another, CHUNK_ROWS apart. */
  async appendIntegers(table: string, blocks: { cells: Int32Array; rows: number }[]): Promise<void> {
    const width = (blocks[0]?.cells.length ?? 0) / CHUNK_ROWS;
    let chunk: DuckDBDataChunk | undefined;
    await this.appendInSteps(table, blocks, 24, (appender, { cells, rows }) => {
      chunk ??= DuckDBDataChunk.create(Array(width).fill(INTEGER));
      chunk.rowCount = rows;
      for (let column = 0; column < width; column++) {
        const vector = duckdb.data_chunk_get_vector(chunk.chunk, column);
        duckdb.copy_data_to_vector(vector, 0, cells.buffer as ArrayBuffer, column * CHUNK_ROWS * 4, rows * 4);
      }
      appender.appendDataChunk(chunk);
      return cells.byteLength;
    });
  }

  close(): void {
    this.writer.closeSync();
    this.instance.closeSync();
  }

  /** Names a damaged file or a full disk as such, whichever statement met it. */
  private readonly rethrow = (error: unknown): never => {
    const explained = writeError(this.displayName, error);
    if (explained !== error) this.storageFailure ??= explained;
    throw explained;
  };

  private async *stream<Part>(
    sql: string,
    values: Values | undefined,
    signal: AbortSignal | undefined,
    partsOf: (result: DuckDBResult) => AsyncIterable<Part>,
  ): AsyncGenerator<Part> {
    const connection = await this.instance.connect();
    const interrupt = () => connection.interrupt();
    signal?.addEventListener('abort', interrupt);
    try {
      signal?.throwIfAborted();
      yield* partsOf(await connection.stream(sql, values));
      // An interrupted stream may simply end, and must not pass for a whole one.
      signal?.throwIfAborted();
    } catch (error) {
      this.rethrow(error);
    } finally {
      signal?.removeEventListener('abort', interrupt);
      connection.closeSync();
    }
  }

  /** An appender works on the calling thread, so a large load goes in steps. `add` returns the item's size in bytes. */
  private async appendInSteps<Item>(
    table: string,
    items: Item[],
    step: number,
    add: (appender: DuckDBAppender, item: Item) => number,
  ): Promise<void> {
    if (items.length === 0) return;
    const appender = await this.writer.createAppender(table).catch(this.rethrow);
    try {
      let bufferedBytes = 0;
      for (let index = 0; index < items.length; index++) {
        bufferedBytes += add(appender, items[index] as Item);
        if (index % ROWS_A_TURN === ROWS_A_TURN - 1) await breathe();
        if (index % step < step - 1 && bufferedBytes < MAX_APPENDER_BYTES) continue;
        appender.flushSync();
        bufferedBytes = 0;
        await breathe();
      }
      appender.flushSync();
    } catch (error) {
      appender.clear();
      this.rethrow(error);
    } finally {
      appender.closeSync();
    }
  }
}
