import { counted } from '../../src-shared/words.ts';
import './explorer.css';
import { Funnel, SearchX } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { ColumnInfo, Filter, TableName } from '../../src-shared/tables.ts';
import { useQuery } from '../api/use-query.ts';
import { ExportButton } from '../export/ExportButton.tsx';
import { copy } from '../state/clipboard.ts';
import { browseUrl, setParams, showUrl, stepTo, useRoute, type Where } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { absoluteUrl } from '../ui/format.ts';
import { Popover } from '../ui/Popover.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import type { CellMenu } from '../ui/Table.tsx';
import { CellActions } from './CellActions.tsx';
import { ColumnPicker, useChosenColumns } from './ColumnPicker.tsx';
import { type AnyRow, columnFor } from './columns.tsx';
import { FilterChip, FilterChips } from './FilterChips.tsx';
import { FilterForm } from './FilterForm.tsx';
import { RowsTable } from './RowsTable.tsx';
import { SavedViews } from './SavedViews.tsx';
import { describeFilter } from './url-filters.ts';
import { type RowSource, useRows } from './use-rows.ts';

type Usual = string[] | ((all: string[]) => string[]);

/** One of a table's main parts. A view belongs to the narrowest set whose conditions it has. */
export interface RowSet {
  label: string;
  where: Where;
  columns?: Usual;
}

interface Props {
  id: string;
  siteUrl: string;
  segment?: string;
  table: TableName;
  label: string;
  noun: string;
  /** Those shown until the user chooses; all, if not given. */
  columns?: Usual;
  sets?: RowSet[];
  /** The column whose URL a row opens. */
  opens?: string;
  /** The rows are those of a running crawl, which cannot be exported. */
  provisional?: boolean;
  /** For a table that has no rows even without filters. */
  empty?: ReactNode;
  /** Further controls, at the start of the toolbar. */
  children?: ReactNode;
}

const NO_SET: RowSet = { label: '', where: {} };

function Grid({ available, ...props }: Props & { available: ColumnInfo[] }) {
  const { id, siteUrl, segment, table, label, noun, sets = [], opens = 'url', provisional, empty, children } = props;
  const params = useRoute((route) => route.params);
  const { where = sets[0]?.where ?? {}, filters = [], search, sort, url } = params;
  const set =
    sets
      .filter((each) => Object.entries(each.where).every(([column, value]) => where[column] === value))
      .sort((a, b) => Object.keys(b.where).length - Object.keys(a.where).length)[0] ?? NO_SET;
  const [menu, setMenu] = useState<CellMenu<AnyRow> | null>(null);

  const all = available.map(({ name }) => name);
  const memory = `${table} ${set.label}`;
  const usual = set.columns ?? props.columns ?? all;
  const chosen = useChosenColumns((byTable) => byTable[memory]);
  // Columns chosen for another audit may be missing from this one, and a row must say which URL it opens.
  const wanted = params.columns ?? chosen ?? (Array.isArray(usual) ? usual : usual(all));
  const shown = [...new Set([...(wanted.includes(opens) ? [] : [opens]), ...wanted])].filter((name) =>
    all.includes(name),
  );

  const view = { table, segment, where, filters, search, sort, columns: shown };
  const rows = useRows(id, view) as RowSource<AnyRow> | null;
  const urlOf = (row: AnyRow) => String(row[opens]);

  const setFilters = (next: Filter[]) => stepTo({ filters: next.length > 0 ? next : undefined });
  const addFilter = (filter: Filter) => setFilters([...filters, filter]);
  const filterPopover = (trigger: ReactElement, initial: Partial<Filter>, apply = addFilter) => (
    <Popover label="Filter" trigger={trigger}>
      {(close) => (
        <FilterForm
          table={table}
          columns={available}
          initial={initial}
          onDone={(filter) => {
            close();
            apply(filter);
          }}
        />
      )}
    </Popover>
  );

  const columns = shown.map((name) => {
    const column = columnFor(table, available[all.indexOf(name)] as ColumnInfo, siteUrl);
    const trigger = (
      <button type="button" className="heading-action" tabIndex={-1} aria-label={`Filter by ${column.label}`}>
        <Funnel />
      </button>
    );
    return { ...column, action: filterPopover(trigger, { column: name }) };
  });

  const isFiltered = filters.length > 0 || Object.keys(where).some((column) => !(column in set.where));
  const clear = () => stepTo({ where: set.where, filters: undefined, search: undefined });
  const nothing =
    isFiltered || search ? (
      <Empty icon={SearchX} title={`No ${noun} matches`}>
        <div className="row">
          <Button onClick={clear}>Show all</Button>
          {!provisional && search && /^(https?:\/)?\//.test(search) && (
            <Button onClick={() => showUrl(absoluteUrl(search, siteUrl))}>Was it crawled?</Button>
          )}
        </div>
      </Empty>
    ) : (
      (empty ?? (
        <Empty icon={SearchX} title={`There are none${provisional ? ' yet' : segment ? ' in this segment' : ''}`} />
      ))
    );

  return (
    <>
      <div className="toolbar">
        {children}
        {sets.length > 0 && (
          <Segmented
            label={`Kind of ${noun}`}
            value={set}
            options={sets.map((value) => ({ label: value.label, value }))}
            onChange={(next) => stepTo({ where: next.where, columns: undefined })}
          />
        )}
        <SearchBox
          label={`Search ${noun}s`}
          value={search ?? ''}
          onChange={(text) => setParams({ search: text || undefined })}
        />
        {filterPopover(<Button icon={Funnel}>Filter</Button>, {})}
        <output className="muted number">{typeof rows?.total === 'number' && counted(rows.total, noun)}</output>
        <SavedViews view={view} />
        <ColumnPicker
          table={table}
          all={all}
          shown={shown}
          opens={opens}
          onChange={(next) => {
            useChosenColumns.setState({ [memory]: next });
            setParams({ columns: undefined });
          }}
        />
        {!provisional && <ExportButton id={id} view={view} disabled={!rows?.total} />}
      </div>
      {isFiltered && (
        <div className="filter-bar chips">
          <FilterChips where={where} shown={set.where} />
          {filters.map((filter, at) => {
            const text = describeFilter(table, filter);
            return (
              <FilterChip key={at} text={text} onRemove={() => setFilters(filters.toSpliced(at, 1))}>
                {filterPopover(<button type="button">{text}</button>, filter, (next) =>
                  setFilters(filters.with(at, next)),
                )}
              </FilterChip>
            );
          })}
          <button type="button" className="muted small" onClick={clear}>
            Clear
          </button>
        </div>
      )}
      <RowsTable
        label={label}
        rows={rows}
        columns={columns}
        empty={nothing}
        sort={sort}
        onSort={(next) => setParams({ sort: next })}
        onOpen={(row) => browseUrl(urlOf(row))}
        isOpen={table === 'links' ? undefined : (row) => urlOf(row) === url}
        onMenu={setMenu}
        onCopy={(row) => copy(urlOf(row), 'URL')}
      />
      {menu && (
        <CellActions
          {...menu}
          table={table}
          rowUrl={urlOf(menu.row)}
          onFilter={addFilter}
          onClose={() => setMenu(null)}
        />
      )}
    </>
  );
}

/** A table to sort, filter, search and export. The engine names its columns, and the route holds the view. */
export function Explorer(props: Props) {
  const columns = useQuery('results.columns', { id: props.id, table: props.table });
  return <Loaded query={columns}>{(available) => <Grid key={props.table} {...props} available={available} />}</Loaded>;
}
