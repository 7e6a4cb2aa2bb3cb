import { availableParallelism } from 'node:os';
import { Lane } from '../store/lane.ts';
import type { Extracted } from './custom.ts';
import { IdTable } from './id-table.ts';
import type { Reading, ReadJob } from './jobs.ts';
import type { Sitemap } from './read-sitemap.ts';
import { Column, ROW_WIDTH } from './references.ts';
import type { TablesMessage, WorkerJob, WorkerSettings } from './worker.ts';

/** Gives strings their ids in the audit file. */
export interface Dictionary {
  urlId(url: string): number;
  textId(text: string): number;
}

/** A reading whose rows hold the audit's own ids. */
export type Parsed = Pick<Reading, 'rows' | 'page' | 'robots' | 'noindex' | 'error'>;

const MAX_WORKERS = 6;

/** Parses in worker threads, started as the work calls for them. */
export class ParserPool {
  private readonly lanes: Lane[] = [];
  private readonly maxLanes = Math.min(MAX_WORKERS, Math.max(2, availableParallelism() - 1));
  private urls = new IdTable();
  private texts = new IdTable();
  private readonly sent = new Map<Lane, TablesMessage>();

  constructor(private readonly settings: WorkerSettings) {
    this.addLane();
  }

  /** A pool serves one audit, so `dictionary` must always be the same. */
  async read(job: ReadJob, dictionary: Dictionary): Promise<Parsed> {
    const reading = await this.submit<Reading>(job);
    const { rows, newUrls, newTexts } = reading;
    const urlIds = newUrls.map((url) => this.urls.idOf(url, () => dictionary.urlId(url)));
    const textIds = newTexts.map((text) => this.texts.idOf(text, () => dictionary.textId(text)));
    for (let at = 0; urlIds.length + textIds.length > 0 && at < rows.length; at++) {
      const cell = rows[at] as number;
      if (cell < 0) rows[at] = (at % ROW_WIDTH === Column.target ? urlIds : textIds)[~cell] as number;
    }
    return reading;
  }

  readSitemap(body: Uint8Array): Promise<Sitemap> {
    return this.submit({ type: 'sitemap', body });
  }

  /** Runs the extractors over stored pages. */
  extract(pages: Uint8Array[]): Promise<Extracted[]> {
    return this.submit({ type: 'stored', pages });
  }

  async close(): Promise<void> {
    [this.urls, this.texts] = [new IdTable(), new IdTable()];
    this.sent.clear();
    await Promise.all(this.lanes.map((lane) => lane.close()));
  }

  private submit<Answer>(job: WorkerJob): Promise<Answer> {
    let lane = this.lanes.reduce((best, other) => (other.backlog < best.backlog ? other : best));
    if (lane.backlog >= 8 && this.lanes.length < this.maxLanes) lane = this.addLane();
    const sent = this.sent.get(lane);
    if (sent?.urls !== this.urls.shared || sent.texts !== this.texts.shared) {
      const tables: TablesMessage = { type: 'tables', urls: this.urls.shared, texts: this.texts.shared };
      this.sent.set(lane, tables);
      lane.tell(tables);
    }
    return lane.ask(job);
  }

  private addLane(): Lane {
    const { extractors, storeHtml } = this.settings;
    const lane = new Lane('page-worker', { extractors, storeHtml });
    this.lanes.push(lane);
    return lane;
  }
}
