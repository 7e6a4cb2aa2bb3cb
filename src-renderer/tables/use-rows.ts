import { useEffect, useReducer, useRef } from 'react';
import type { Rows, TableName, TableView } from '../../src-shared/tables.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import { call, problemOf, useConnection, useRevision } from '../api/client.ts';

const PAGE_ROWS = 100;
const KEPT_PAGES = 20;

export type ViewOf<Name extends TableName> = TableView & { table: Name };

export interface RowSource<Row> {
  /** Names the view that the rows belong to, which lags behind the one asked for while that loads. */
  key: string;
  /** Whether it is such an earlier view. */
  outdated?: boolean;
  total: number | null;
  problem: Problem | null;
  rowAt(index: number): Row | undefined;
  onWindow(first: number, end: number): void;
}

/** Loads the pages in view, one at a time, so that dragging the scroll bar queues no stale queries. */
function createPager<Row>(key: string, changed: () => void) {
  const pages = new Map<number, Row[]>();
  let wanted = [0];
  let loading = false;

  async function load(): Promise<void> {
    const page = wanted.find((index) => !pages.has(index));
    if (loading || page === undefined) return;
    loading = true;
    try {
      const answer = await call('results.rows', { ...JSON.parse(key), offset: page * PAGE_ROWS, limit: PAGE_ROWS });
      pages.set(page, answer.rows as Row[]);
      source.total = answer.total;
      source.problem = null;
      for (const old of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(old);
    } catch (error) {
      source.problem = problemOf(error);
    }
    loading = false;
    changed();
    if (!source.problem) await load();
  }

  const source: RowSource<Row> = {
    key,
    total: null,
    problem: null,
    rowAt: (index) => pages.get(Math.floor(index / PAGE_ROWS))?.[index % PAGE_ROWS],
    onWindow(first, end) {
      const from = Math.floor(first / PAGE_ROWS);
      wanted = Array.from({ length: Math.ceil(end / PAGE_ROWS) - from }, (_, offset) => from + offset);
      void load();
    },
  };
  return { source, load };
}

/** The rows of a view. The previous view stays until the new one has its first page, so that sorting does not flash. */
export function useRows<Name extends TableName>(
  id: string,
  view: ViewOf<Name>,
  base?: string,
): RowSource<Rows[Name]> | null {
  const key = JSON.stringify({ id, view, base });
  const online = useConnection((connection) => connection === 'open');
  const revision = useRevision();
  const shown = useRef<RowSource<Rows[Name]>>(null);
  const [, redraw] = useReducer((draws: number) => draws + 1, 0);

  useEffect(() => {
    if (!online) return;
    let current = true;
    const { source, load } = createPager<Rows[Name]>(key, () => {
      if (!current) return;
      shown.current = source;
      redraw();
    });
    void load();
    return () => {
      current = false;
    };
  }, [key, online, revision]);

  return shown.current && { ...shown.current, outdated: shown.current.key !== key };
}
