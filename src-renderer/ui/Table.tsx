import './table.css';
import { ArrowDown, ArrowUp } from 'lucide-react';
import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { TableView } from '../../src-shared/tables.ts';
import { rowWindow, scrollTopFor } from './row-window.ts';
import { useSize } from './use-size.ts';

const HEAD_HEIGHT = 34;
const MIN_WIDTH = 56;
/** With more columns than this a table scrolls sideways, and its first column stays. */
const PINNED_FROM = 7;

export interface Column<Row> {
  key: keyof Row & string;
  label: string;
  /** In pixels. A column that grows takes this as its least width. */
  width: number;
  grow?: boolean;
  numeric?: boolean;
  /** A control in its heading. Such a column can also be resized. */
  action?: ReactNode;
  cell(row: Row): ReactNode;
}

/** A cell whose menu was asked for, and where on the screen. */
export interface CellMenu<Row> {
  row: Row;
  column: keyof Row & string;
  x: number;
  y: number;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  total: number;
  /** Undefined while the row is on its way. */
  rowAt(index: number): Row | undefined;
  rowHeight?: number;
  /** When this changes, the table returns to its top. */
  contentKey?: string;
  /** Told which rows are in view. */
  onWindow?(first: number, end: number): void;
  sort?: TableView['sort'];
  onSort?(sort: TableView['sort']): void;
  onOpen?(row: Row): void;
  isOpen?(row: Row): boolean;
  onMenu?(cell: CellMenu<Row>): void;
  onCopy?(row: Row): void;
  /** Its rows are about to be replaced. */
  busy?: boolean;
}

type HeadingProps<Row> = Pick<TableProps<Row>, 'sort' | 'onSort'> & {
  column: Column<Row>;
  onResize(width: number): void;
};

function Heading<Row>({ column, sort, onSort, onResize }: HeadingProps<Row>) {
  const { key, label, width, grow, numeric, action } = column;
  const descending = sort?.column === key ? sort.descending : undefined;
  const order = descending ? 'descending' : 'ascending';
  const Arrow = descending ? ArrowDown : ArrowUp;

  function drag({ currentTarget: grip, pointerId, clientX }: PointerEvent<HTMLElement>): void {
    const { left } = (grip.parentElement as HTMLElement).getBoundingClientRect();
    if (grip.hasPointerCapture(pointerId)) onResize(Math.max(MIN_WIDTH, clientX - left));
  }

  return (
    <th
      className={numeric ? 'number' : undefined}
      style={grow ? undefined : { width }}
      aria-sort={descending === undefined ? undefined : order}
    >
      {onSort ? (
        <button
          type="button"
          onClick={() => onSort(descending ? undefined : { column: key, descending: descending === false })}
        >
          {label}
          {descending !== undefined && <Arrow />}
        </button>
      ) : (
        label
      )}
      {action}
      {action && (
        <span
          className="grip"
          onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
          onPointerMove={drag}
        />
      )}
    </th>
  );
}

/** Draws only the rows in view, so that its length costs nothing. The Tab key stops once in it; the arrows do the rest. */
export function Table<Row>(props: TableProps<Row>) {
  const {
    label,
    total,
    rowAt,
    rowHeight = 32,
    contentKey,
    onWindow,
    sort,
    onSort,
    onOpen,
    isOpen,
    onMenu,
    onCopy,
    busy,
  } = props;
  const scroller = useRef<HTMLElement>(null);
  const viewHeight = Math.max(0, useSize(scroller).height - HEAD_HEIGHT);
  const [scrollTop, setScrollTop] = useState(0);
  const [widths, setWidths] = useState<Record<string, number>>({});
  const [active, setActive] = useState(0);
  /** The row that a key has moved to, which may not be drawn or loaded yet. */
  const awaited = useRef<{ index: number; opens: boolean }>(null);
  const { first, end, above, below } = rowWindow(total, rowHeight, viewHeight, scrollTop);
  const columns = props.columns.map((column) =>
    Object.hasOwn(widths, column.key) ? { ...column, width: widths[column.key] as number, grow: false } : column,
  );

  useLayoutEffect(() => {
    awaited.current = null;
    scroller.current?.scrollTo({ top: 0 });
    setScrollTop(0);
    setActive(0);
  }, [contentKey]);
  useEffect(() => onWindow?.(first, end), [onWindow, first, end]);
  useEffect(() => {
    if (!awaited.current) return;
    const { index, opens } = awaited.current;
    // A resize or a late scroll event may have moved the view off the row while it loaded.
    if (index < first || index >= end) reveal(index);
    const row = scroller.current?.querySelector<HTMLElement>(`tr[aria-rowindex="${index + 2}"][tabindex]`);
    if (!row) return;
    awaited.current = null;
    row.focus({ preventScroll: true });
    if (opens) row.click();
  });

  function reveal(index: number): void {
    const top = scrollTopFor(index, total, rowHeight, viewHeight, scrollTop);
    scroller.current?.scrollTo({ top });
    setScrollTop(top);
  }

  function onKey(event: KeyboardEvent<HTMLElement>, index: number, row: Row): void {
    const { key, currentTarget, target } = event;
    if (target !== currentTarget) return;
    if (key === 'Enter') currentTarget.click();
    if (key === 'c' && (event.ctrlKey || event.metaKey) && getSelection()?.isCollapsed) onCopy?.(row);
    const page = Math.max(1, Math.floor(viewHeight / rowHeight) - 1);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: total, Home: -total }[key];
    if (step === undefined) return;
    event.preventDefault();
    const next = Math.min(total - 1, Math.max(0, index + step));
    if (next === index) return;
    // Open details follow the keys.
    awaited.current = { index: next, opens: isOpen?.(row) ?? false };
    reveal(next);
    setActive(next);
  }

  const stop = active >= first && active < end ? active : Math.floor((first + end) / 2);

  function drawRow(index: number) {
    const row = rowAt(index);
    const opens = row &&
      onOpen && {
        tabIndex: index === stop ? 0 : -1,
        onClick: () => onOpen(row),
        onFocus: () => setActive(index),
        onKeyDown: (event: KeyboardEvent<HTMLElement>) => onKey(event, index, row),
      };

    function openMenu(event: MouseEvent): void {
      if (!row || !onMenu) return;
      event.preventDefault();
      const column = columns[(event.target as Element).closest('td')?.cellIndex ?? 0] as Column<Row>;
      onMenu({ row, column: column.key, x: event.clientX, y: event.clientY });
    }

    return (
      <tr
        key={index}
        aria-rowindex={index + 2}
        aria-current={row && isOpen?.(row)}
        style={{ height: rowHeight }}
        onContextMenu={openMenu}
        {...opens}
      >
        {columns.map(({ key, numeric, cell }) => (
          <td key={key} className={numeric ? 'number' : undefined}>
            {row ? cell(row) : <span className="skeleton" />}
          </td>
        ))}
      </tr>
    );
  }

  return (
    <section
      ref={scroller}
      className={columns.length > PINNED_FROM ? 'table pinned' : 'table'}
      aria-label={`${label} table`}
      aria-busy={busy}
      tabIndex={onOpen ? undefined : 0}
      style={{ scrollPaddingTop: HEAD_HEIGHT }}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <table aria-rowcount={total + 1} style={{ minWidth: columns.reduce((sum, { width }) => sum + width, 0) }}>
        <thead>
          <tr style={{ height: HEAD_HEIGHT }}>
            {columns.map((column) => (
              <Heading
                key={column.key}
                column={column}
                sort={sort}
                onSort={onSort}
                onResize={(width) => setWidths({ ...widths, [column.key]: width })}
              />
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: above }} />
          {Array.from({ length: end - first }, (_, offset) => drawRow(first + offset))}
          <tr style={{ height: below }} />
        </tbody>
      </table>
    </section>
  );
}
