import { ROW_WIDTH } from '../page/references.ts';
import type { AuditFile } from './audit-file.ts';
import { type Cell, CHUNK_ROWS, estimateRowBytes } from './database.ts';
import { fileError } from './files.ts';
import { type CrawlState, writeNotes } from './notes.ts';
import type { LogTable } from './schema.ts';

const MAX_WAITING = { rows: 100_000, linkBlocks: 500, bytes: 32e6 };
const MIN_CHECKPOINT_INTERVAL_MS = 30_000;
/** Periodic checkpoints take at most this share of a crawl's time. */
const MAX_CHECKPOINT_SHARE = 0.01;
/**
 * A scan holds up to 2,048 rows of a row group in memory for each thread, and each checkpoint starts a new row group.
 * So `pages` is checkpointed once its rows above `LARGE_ROW_BYTES` add up to `MAX_LARGE_ROWS_BYTES`.
 */
const LARGE_ROW_BYTES = 20_000;
const MAX_LARGE_ROWS_BYTES = 12e6;

class Batch {
  readonly tables = new Map<LogTable, Cell[][]>();
  readonly links: { cells: Int32Array; rows: number }[] = [];
  readonly forgotten: number[] = [];
  rowCount = 0;
  byteCount = 0;
}

/** Gathers rows, and commits them together: whatever is added in one turn of the event loop is stored whole or not at all. */
export class BatchWriter {
  private batch = new Batch();
  private committed: Promise<void> = Promise.resolve();
  private largeRowsByteCount = 0;
  private nextCheckpointMs = performance.now() + MIN_CHECKPOINT_INTERVAL_MS;

  constructor(
    private readonly file: AuditFile,
    private lastTextId: number,
    /** Called as a batch closes, to add what belongs with it. */
    private readonly seal: () => CrawlState,
  ) {}

  /** A slow disk must slow the crawl, not fill the memory. */
  get isFull(): boolean {
    const { rowCount, links, byteCount } = this.batch;
    return rowCount > MAX_WAITING.rows || links.length > MAX_WAITING.linkBlocks || byteCount > MAX_WAITING.bytes;
  }

  add(table: LogTable, row: Cell[]): void {
    const { batch } = this;
    const rows = batch.tables.get(table);
    if (rows) rows.push(row);
    else batch.tables.set(table, [row]);
    batch.rowCount++;
    const byteCount = estimateRowBytes(row);
    batch.byteCount += byteCount;
    if (table === 'pages' && byteCount > LARGE_ROW_BYTES) this.largeRowsByteCount += byteCount;
  }

  /** The caller remembers it. After a resume a text gets a second id, which costs a little space and nothing else. */
  textId(text: string): number {
    this.add('texts', [++this.lastTextId, text]);
    return this.lastTextId;
  }

  addLinks(source: number, rows: Int32Array): void {
    const { links } = this.batch;
    let block = links.at(-1);
    for (let at = 0; at < rows.length; at += ROW_WIDTH) {
      if (!block || block.rows === CHUNK_ROWS) {
        block = { cells: new Int32Array(CHUNK_ROWS * (ROW_WIDTH + 1)), rows: 0 };
        links.push(block);
      }
      const { cells } = block;
      const row = block.rows++;
      cells[row] = source;
      for (let column = 0; column < ROW_WIDTH; column++) {
        cells[(column + 1) * CHUNK_ROWS + row] = rows[at + column] as number;
      }
    }
  }

  /** Removes what is stored about a URL's answer. Its new answer must wait for a later batch. */
  forget(id: number): void {
    this.batch.forgotten.push(id);
  }

  /** Resolves once everything added so far is on disk. After one failure every flush fails, so no gap is stored. */
  flush(): Promise<void> {
    this.committed = this.committed.then(() => this.commit());
    return this.committed;
  }

  private async commit(): Promise<void> {
    const { db, path, notes } = this.file;
    const state = structuredClone(this.seal());
    const { tables, links, forgotten } = this.batch;
    this.batch = new Batch();
    try {
      await db.transaction(async () => {
        for (const [table, rows] of tables) await db.append(table, rows);
        await db.appendIntegers('links', links);
        if (forgotten.length > 0) {
          await db.run(
            `DELETE FROM responses WHERE id IN (${forgotten}); DELETE FROM links WHERE source IN (${forgotten})`,
          );
        }
        await writeNotes(db, { state });
      });
    } catch (error) {
      throw fileError('write', path, error);
    }
    notes.state = state;
    if (performance.now() >= this.nextCheckpointMs || this.largeRowsByteCount > MAX_LARGE_ROWS_BYTES)
      await this.runCheckpoint();
  }

  /** Moves the write-ahead log into the file, so that a copy of the file alone holds most of a killed crawl. */
  private async runCheckpoint(): Promise<void> {
    const startMs = performance.now();
    this.largeRowsByteCount = 0;
    // A concurrent query may refuse it, which loses nothing. After a failure of the disk, the next commit fails.
    await this.file.db.run('CHECKPOINT').catch(() => undefined);
    const endMs = performance.now();
    this.nextCheckpointMs = endMs + Math.max(MIN_CHECKPOINT_INTERVAL_MS, (endMs - startMs) / MAX_CHECKPOINT_SHARE);
  }
}
