import { availableParallelism } from 'node:os';
import { circumstancesOf, type Site } from '../analysis/site.ts';
import { Lane } from '../store/lane.ts';
import { breathe } from '../store/turns.ts';
import { judgePages, type Numbered, type Verdicts } from './page-judge.ts';
import type { JudgeSetup } from './worker.ts';

/** So few are judged sooner than a worker starts. */
const FEW_PAGES = 2_000;
const MAX_WORKERS = 3;
/** A part is fetched at once. Structured data can make a page's facts a thousand times the usual size. */
const MAX_PART_BYTES = 6_000_000;
/** A batch this small is garbage before the collector has to move it, and does not hold up the event loop. */
const BATCH_PAGES = 100;

const batchesFrom = (first: number, end: number) => `
  SELECT string_agg(concat('[', id, ',', to_json(url), ',', is_shell OR error IS NOT NULL, ',', text_hash, ',', facts, ']'), chr(10)) AS pages
  FROM (SELECT rowid // ${BATCH_PAGES} AS batch, id, is_shell, text_hash, facts FROM pages WHERE rowid >= ${first} AND rowid < ${end})
  JOIN urls USING (id) JOIN responses USING (id) WHERE internal GROUP BY batch`;

const KEEP = `
  INSERT INTO scratch.page_lines
  SELECT unnest(flatten(from_json($batches, '[[{"number": "INTEGER", "line": "VARCHAR", "ids": ["INTEGER"]}]]')), max_depth := 2)`;

/** Divides `pages` into ranges of rowids whose facts take at most `MAX_PART_BYTES`, or that hold one larger page. */
async function listPartRanges({ db }: Site): Promise<[first: number, end: number][]> {
  const [rowIds = [], byteCounts] = await db.integers(
    'SELECT rowid::INTEGER, strlen(facts)::INTEGER FROM pages ORDER BY rowid',
  );
  const ranges: [number, number][] = [];
  let partBytes = 0;
  rowIds.forEach((rowId, index) => {
    const pageBytes = byteCounts?.[index] as number;
    const range = ranges.at(-1);
    partBytes += pageBytes;
    if (range && partBytes <= MAX_PART_BYTES) range[1] = rowId + 1;
    else {
      ranges.push([rowId, rowId + 1]);
      partBytes = pageBytes;
    }
  });
  return ranges;
}

/**
 * Runs all page checks in one pass over the facts, into `scratch.page_lines`. It judges every page, indexable or not,
 * so that it need not wait for the walk over the links. Returns the messages of the checks that threw, by number.
 */
export async function passOverPages(
  site: Site,
  checks: Numbered[],
  signal: AbortSignal,
  onDone: (share: number) => void,
): Promise<Map<number, string>> {
  const { db } = site;
  const ranges = await listPartRanges(site);
  const size = ranges.at(-1)?.[1] ?? 0;
  const setup: JudgeSetup = { site: circumstancesOf(site), checks: checks.map(([number, { id }]) => [number, id]) };
  const workers = Math.min(MAX_WORKERS, availableParallelism() - 1, Math.floor(size / FEW_PAGES));
  const lanes = Array.from({ length: workers }, () => new Lane('check-worker', setup));
  const crashes = new Map<number, string>();
  let next = 0;

  /** Apart from `work`, which would keep the texts alive, and so make old garbage of them, while it waits. */
  async function handOut(lane?: Lane): Promise<(Verdicts | Promise<Verdicts>)[]> {
    const rows = await db.all<{ pages: string }>(batchesFrom(...(ranges[next++] as [number, number])));
    const verdicts = [];
    for (const { pages } of rows)
      verdicts.push(lane ? lane.ask<Verdicts>(pages) : await breathe().then(() => judgePages(checks, site, pages)));
    return verdicts;
  }

  async function work(lane?: Lane): Promise<void> {
    while (next < ranges.length && checks.length > 0 && !signal.aborted) {
      const batches = await Promise.all(await handOut(lane));
      for (const [number, message] of batches.flatMap((batch) => batch.crashes)) crashes.set(number, message);
      await db.runAside(KEEP, { batches: `[${batches.map(({ lines }) => lines)}]` });
      onDone(next / ranges.length);
    }
  }

  // Two for each worker, so that it has one part while the other is fetched.
  const loops = lanes.length > 0 ? [...lanes, ...lanes].map(work) : [work()];
  await Promise.allSettled(loops);
  await Promise.all([...loops, ...lanes.map((lane) => lane.close())]);
  return crashes;
}
