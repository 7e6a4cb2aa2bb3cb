import { UserError } from '../../src-shared/user-error.ts';
import { type Comparison, openComparison } from './compare.ts';
import { openResults, type Results } from './results.ts';

/** Each open audit or comparison holds a database's memory. */
const MAX_OPEN = 3;

interface Entry {
  /** The audits whose files it holds open. */
  ids: string[];
  opened: Promise<Results | Comparison>;
  reads: Set<Promise<unknown>>;
}

/** Lends out audit files, of which a process may hold each only once: to many readers, or to one job. */
export function createResultsShelf(fileOf: (id: string) => string) {
  /** Least recently read first. */
  const open = new Map<string, Entry>();
  const closing = new Map<Entry, Promise<void>>();
  const edits = new Map<string, Promise<unknown>>();
  const taken = new Set<string>();

  function putAway(key: string, entry: Entry): void {
    open.delete(key);
    const closed = Promise.allSettled(entry.reads)
      .then(async () => (await entry.opened.catch(() => null))?.close())
      .catch(console.error)
      .then(() => void closing.delete(entry));
    closing.set(entry, closed);
  }

  const whenClosed = (ids: string[]) =>
    Promise.all([...closing].flatMap(([entry, closed]) => (entry.ids.some((id) => ids.includes(id)) ? closed : [])));

  function close(id: string): Promise<unknown> {
    for (const [key, entry] of open) if (entry.ids.includes(id)) putAway(key, entry);
    return whenClosed([id]);
  }

  /** Calls `next` in the very turn in which the files are found free, so that nothing gets in between. */
  async function whenFree<Value>(ids: string[], next: () => Promise<Value>): Promise<Value> {
    while (ids.some((id) => edits.has(id))) await Promise.allSettled(ids.map((id) => edits.get(id)));
    if (ids.some((id) => taken.has(id))) throw new UserError('This audit is still running: pause or stop it first.');
    return next();
  }

  function lend<Opened extends Results | Comparison, Value>(
    ids: string[],
    openFiles: () => Promise<Opened>,
    query: (opened: Opened) => Promise<Value>,
  ): Promise<Value> {
    const key = ids.join(' ');
    return whenFree(ids, () => {
      const entry = open.get(key) ?? { ids, opened: whenClosed(ids).then(openFiles), reads: new Set() };
      // A file that would not open is tried afresh by the next reader.
      entry.opened.catch(() => open.get(key) === entry && open.delete(key));
      open.delete(key);
      open.set(key, entry);
      for (const stale of [...open].slice(0, -MAX_OPEN)) putAway(...stale);
      const reading = (entry.opened as Promise<Opened>).then(query);
      entry.reads.add(reading);
      return reading.finally(() => entry.reads.delete(reading));
    });
  }

  return {
    read: <Value>(id: string, query: (results: Results) => Promise<Value>) =>
      lend([id], () => openResults(fileOf(id)), query),

    compare: <Value>(older: string, newer: string, query: (comparison: Comparison) => Promise<Value>) =>
      lend([older, newer], () => openComparison(fileOf(older), fileOf(newer)), query),

    /** Closes the file for a short job. Readers and other jobs wait for it. */
    edit: (id: string, job: (file: string) => Promise<unknown>): Promise<unknown> =>
      whenFree([id], () => {
        const editing = close(id)
          .then(() => job(fileOf(id)))
          .finally(() => edits.delete(id));
        edits.set(id, editing);
        return editing;
      }),

    /** Closes the file, and turns readers away until the returned function is called. */
    take: (id: string): Promise<() => void> =>
      whenFree([id], async () => {
        taken.add(id);
        await close(id);
        return () => taken.delete(id);
      }),

    async closeAll(): Promise<void> {
      while (edits.size > 0) await Promise.allSettled(edits.values());
      for (const held of open) putAway(...held);
      await Promise.all(closing.values());
    },
  };
}
export type ResultsShelf = ReturnType<typeof createResultsShelf>;
