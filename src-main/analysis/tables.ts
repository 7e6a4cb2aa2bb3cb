import { SEVERITIES } from '../../src-shared/checks.ts';
import type { ColumnInfo, Filter, RowPage, Rows, TableName, TableView } from '../../src-shared/tables.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import type { Values } from '../store/database.ts';
import { pageOfLinks, type Reader } from './link-pages.ts';
import { inSegment } from './segments.ts';
import type { Site } from './site.ts';
import { type Column, EXTRA_URL_COLUMNS, TABLES, type Table } from './table-columns.ts';
import { conditionFor, passes } from './table-filters.ts';
import { trafficColumns } from './traffic-columns.ts';

export const NEWLY_EXCLUDED = `field = 'indexability' AND before = 'indexable' AND after IN ('blocked', 'noindex', 'canonicalised')`;

/** Filters that are no columns. */
const QUESTIONS = new Map([
  ['urls fetched', 'r.status IS NOT NULL'],
  ['urls indexable', 'r.is_indexable'],
  ['resources fetched', 'r.status IS NOT NULL'],
  ['changes newly_excluded', NEWLY_EXCLUDED],
]);

/** What a table is read from. */
export type Source = Pick<Site, 'db' | 'rules' | 'settings' | 'traffic'>;

/** What the rows on a screen are read from, which may also be a crawl that is still running. */
export type RowSource = Omit<Source, 'db'> & { db: Reader };

/** Names that no extractor or imported column may take. */
export const URL_COLUMN_NAMES = [...Object.keys(TABLES.urls.columns), 'fetched'];

/** Some tables exist only in the audits that call for them. */
export function hasTable({ settings, traffic }: RowSource, table: TableName): boolean {
  if (table === 'migration') return settings.expected.length > 0;
  return table !== 'traffic' || traffic.length > 0;
}

/** An extractor's name becomes a column's. */
export function checkColumnNames(columns: { name: string }[]): void {
  const taken = new Set(URL_COLUMN_NAMES);
  for (const { name } of columns) {
    if (taken.size === taken.add(name.toLowerCase()).size)
      throw new UserError(`The URL table has a column “${name}” already; choose another name.`);
  }
}

function tableFor(source: RowSource, { table, segment }: TableView): Table {
  if (!hasTable(source, table)) throw new UserError(`This audit has no ${table} table.`);
  const base = TABLES[table] as Table;
  if (table === 'tasks' && segment !== undefined) {
    const reach = `(SELECT task, count(DISTINCT url) AS pages FROM members WHERE is_counted AND ${inSegment(source, segment)} GROUP BY task)`;
    return {
      ...base,
      from: `${base.from} JOIN ${reach} part ON part.task = r.id`,
      columns: { ...base.columns, pages: { sql: 'part.pages', type: 'integer' } },
    };
  }
  if (table !== 'urls') return base;
  const extracted = source.settings.extractors.map(({ name, kind }, index): [string, Column] => [
    name,
    kind === 'search'
      ? { sql: `(r.extracted ->> ${index})::INTEGER`, type: 'integer' }
      : { sql: `(r.extracted ->> ${index})`, type: 'text' },
  ]);
  const traffic = trafficColumns(source);
  const imported = traffic.columns.map(({ name, ...column }) => [name, column]);
  const columns = { ...base.columns, ...Object.fromEntries([...extracted, ...imported]) };
  return {
    ...base,
    joins: { ...base.joins, 'traffic_\\d+': traffic.join },
    columns: { ...columns, ...EXTRA_URL_COLUMNS, ...columns },
  };
}

/** Every column that a view of the table may show, sort or filter by. */
export const columnsOf = (source: RowSource, table: TableName): ColumnInfo[] =>
  Object.entries(tableFor(source, { table }).columns).map(([name, { type }]) => ({ name, type }));

/** Names are looked up and values are bound, so nothing typed or crawled becomes SQL. */
export function queryFor(source: RowSource, view: TableView) {
  const { table, segment, where = {}, filters = [], search, sort } = view;
  const {
    from,
    joins = {},
    only = 'true',
    columns,
    searched,
    located = 'url',
    key,
    order = key,
  } = tableFor(source, view);
  const column = (name: string) => {
    if (!Object.hasOwn(columns, name)) throw new UserError(`The ${table} table has no column ${name}.`);
    return columns[name] as Column;
  };
  const values: Values = {};
  const bind = (value: string | number | boolean) => {
    const name = `v${Object.keys(values).length}`;
    values[name] = value;
    return `$${name}`;
  };
  const meets = (filter: Filter) => conditionFor(filter, column(filter.column), bind);
  const conditions = Object.entries(where).map(([name, value]) => {
    const question = QUESTIONS.get(`${table} ${name}`);
    if (question) return `(${question}) IS ${value ? '' : 'NOT '}TRUE`;
    if (value === null) return passes(column(name), (sql) => `${sql} IS NULL`);
    if (table === 'findings' && name === 'task')
      return `(r."check", r.url) IN (SELECT "check", url FROM members WHERE task = ${bind(value)})`;
    if (table === 'urls' && name === 'in_task')
      return `r.url IN (SELECT url FROM members WHERE is_counted AND task = ${bind(value)})`;
    return meets({ column: name, operator: 'is', value });
  });
  conditions.push(only, ...filters.map(meets));
  if (table !== 'tasks' && segment !== undefined)
    conditions.push(passes(column(located), (sql) => inSegment(source, segment, sql)));
  const value = search?.trim();
  // Each further column would cost a pass over all the links.
  const shownTexts = table === 'links' ? [] : (view.columns ?? []).filter((name) => column(name).type === 'text');
  const sought = shownTexts.length > 0 ? shownTexts : searched;
  if (value)
    conditions.push(`(${sought.map((name) => meets({ column: name, operator: 'contains', value })).join(' OR ')})`);

  const sorted = sort && `(${column(sort.column).sql})`;
  const rank =
    sort?.column === 'severity' && table !== 'urls'
      ? `list_position(['${SEVERITIES.join("', '")}'], ${sorted})`
      : sorted;
  const ordering = `${sort ? `${rank} ${sort.descending ? 'DESC' : 'ASC'} NULLS LAST, ` : ''}${order}`;
  const names = [...new Set(view.columns ?? Object.keys(columns).filter((name) => !column(name).isExtra))];
  const list = names.map((name) => `${column(name).sql} AS "${name.replaceAll('"', '""')}"`).join(', ');
  const query = (selected: string, condition: string, rest = '') => {
    const used = Object.entries(joins).filter(([alias]) =>
      new RegExp(`\\b${alias}\\.`).test(`${selected} ${condition} ${rest}`),
    );
    return `SELECT ${selected} FROM ${from} ${used.map(([, join]) => join).join(' ')} WHERE ${condition} ${rest}`;
  };
  const condition = conditions.join(' AND ');
  /** Any expressions over the view's rows, in order, kept to those that also meet a condition. */
  const pick = (selected: string, also = 'true') => query(selected, `${condition} AND ${also}`, `ORDER BY ${ordering}`);
  return {
    select: pick(list),
    pick,
    count: query('count(*) AS total', condition),
    condition,
    key,
    /** The rows that a list or a query of keys names, in order. */
    byKeys: (keys: string) => query(list, `${key} IN (${keys})`, `ORDER BY ${ordering}`),
    values,
    names,
    types: names.map((name) => column(name).type),
  };
}
export type Query = ReturnType<typeof queryFor>;

async function readPage<Row>(source: RowSource, view: TableView, offset: number, limit: number): Promise<RowPage<Row>> {
  const { db } = source;
  const query = queryFor(source, view);
  const { pick, key, byKeys, count, values } = query;
  if (view.table === 'links') return (await pageOfLinks(db, query, view.sort, offset, limit)) as RowPage<Row>;
  // Keys are far less to sort than whole rows.
  const [rows, counted] = await Promise.all([
    db.all<Row>(byKeys(`${pick(key)} LIMIT $limit OFFSET $offset`), { ...values, limit, offset }),
    db.one<{ total: number }>(count, values),
  ]);
  return { total: counted?.total ?? 0, rows };
}

export function readRows<Name extends TableName>(
  source: RowSource,
  view: TableView & { table: Name },
  offset: number,
  limit: number,
): Promise<RowPage<Rows[Name]>> {
  return readPage<Rows[Name]>(source, view, offset, limit).catch((error: unknown) => {
    const fault =
      view.filters?.some(({ operator }) => operator === 'matches') &&
      /Invalid Input Error: (.*)/.exec(messageOf(error));
    throw fault ? new UserError(`The filter’s regular expression cannot be used: ${fault[1]}.`) : error;
  });
}
