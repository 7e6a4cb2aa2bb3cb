import type { ColumnType, Rows, TableName } from '../../src-shared/tables.ts';
import { Flag, Kind, Region } from '../page/references.ts';
import { latest } from '../store/schema.ts';

/** A column whose rows hold a key, and whose values, far fewer, are the `id` and `value` of a query. */
export interface Lookup {
  key: string;
  values: string;
}

export interface Column {
  sql: string;
  type: ColumnType;
  /** Left out of a view that does not choose it. */
  isExtra?: true;
  lookup?: Lookup;
}

export interface Table<Row = Record<string, unknown>> {
  from: string;
  /** By alias. None adds or removes a row, so a query takes only those that it names. */
  joins?: Record<string, string>;
  /** Keeps `from` to the table's rows. */
  only?: string;
  columns: Record<keyof Row & string, Column>;
  searched: (keyof Row & string)[];
  /** The column by whose URL a row belongs to a segment, if not `url`. */
  located?: keyof Row & string;
  /** An integer that names a row. */
  key: string;
  /** The order of rows that are not sorted, or that tie, if not that of `key`. */
  order?: string;
}

const typed =
  (type: ColumnType) =>
  (sql: string): Column => ({ sql, type });
const [text, integer, boolean] = [typed('text'), typed('integer'), typed('boolean')];

const own = <Name extends string>(type: ColumnType, ...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, { sql: `r."${name}"`, type }])) as Record<Name, Column>;

const stored = (table: string) => ({ from: `${table} r`, key: 'r.rowid' });

const OF_THE_REPORT = {
  from: 'report r',
  joins: {
    referrer: 'LEFT JOIN urls referrer ON referrer.id = r.found_on',
    next: 'LEFT JOIN urls next ON next.id = r.redirect_to',
    named: 'LEFT JOIN urls named ON named.id = r.canonical',
    last: 'LEFT JOIN report last ON last.id = r.final',
  },
  key: 'r.position',
};

const scope = text(`CASE WHEN r.internal THEN 'internal' ELSE 'external' END`);
const found_on = text('referrer.url');
const redirect_to = text('next.url');
const final_url = text('CASE WHEN r.status IS NOT NULL THEN last.url END');

// A missing image answers with an HTML page, so what pages use it as comes before its content type.
const RESOURCE_TYPE = `CASE WHEN used.kind IN (${[Kind.image, Kind.decoration, Kind.socialImage, Kind.dataImage]}) THEN 'image'
  ${(['script', 'style', 'font', 'media', 'frame'] as const).map((name) => `WHEN used.kind = ${Kind[name]} THEN '${name}'`).join(' ')}
  WHEN r.status IS DISTINCT FROM 200 OR r.content_type IS NULL THEN NULL
  WHEN r.content_type LIKE 'image/%' THEN 'image' WHEN r.content_type LIKE '%script' THEN 'script'
  WHEN r.content_type = 'text/css' THEN 'style' WHEN r.content_type LIKE '%font%' THEN 'font'
  WHEN r.content_type LIKE 'video/%' OR r.content_type LIKE 'audio/%' THEN 'media'
  WHEN r.content_type LIKE '%html%' OR r.content_type LIKE '%officedocument%' OR r.content_type IN ('application/pdf', 'application/msword') THEN 'document'
  ELSE 'other' END`;

const looked = (column: Column, key: string, values: string): Column => ({ ...column, lookup: { key, values } });
const TEXTS = 'SELECT id, text AS value FROM texts UNION ALL SELECT 0, NULL';
const URLS = 'SELECT id, url AS value FROM report';
const regionOf = (number: string) =>
  `CASE ${number} ${Object.entries(Region)
    .map(([name, number]) => `WHEN ${number} THEN '${name}'`)
    .join(' ')} END`;
const NOFOLLOW = `(l.flags & ${Flag.nofollow})`;

/** Every table, with its columns in the order of the exports. */
export const TABLES: { [Name in TableName]: Table<Rows[Name]> } = {
  urls: {
    ...OF_THE_REPORT,
    columns: {
      ...own('text', 'url'),
      scope,
      kind: text(`CASE WHEN r.is_page THEN 'page' WHEN NOT r.is_page THEN 'resource' END`),
      ...own('integer', 'status'),
      ...own('text', 'error', 'indexability'),
      ...own('integer', 'depth'),
      found_on,
      redirect_to,
      ...own('text', 'content_type', 'title', 'description', 'h1'),
      canonical: text('named.url'),
      ...own('integer', 'words'),
      ...own('text', 'robots'),
      final_url,
      ...own('integer', 'inlinks', 'link_score', 'ttfb_ms', 'bytes'),
      ...own('boolean', 'in_sitemap', 'rendered'),
      ...own('text', 'not_crawled', 'template'),
    },
    searched: ['url', 'title'],
  },
  links: {
    from: 'links l',
    joins: {
      s: 'JOIN report s ON s.id = l.source',
      t: 'JOIN report t ON t.id = l.target',
      anchor: 'LEFT JOIN texts anchor ON anchor.id = l.anchor',
      rel: 'LEFT JOIN texts rel ON rel.id = l.rel',
    },
    only: `l.kind = ${Kind.link}`,
    columns: {
      source: looked(text('s.url'), 'l.source', URLS),
      target: looked(text('t.url'), 'l.target', URLS),
      anchor: looked(text('anchor.text'), 'l.anchor', TEXTS),
      rel: looked(text('rel.text'), 'l.rel', TEXTS),
      region: looked(
        text(regionOf('l.region')),
        'l.region',
        `SELECT range::INTEGER AS id, ${regionOf('range')} AS value FROM range(${Object.keys(Region).length})`,
      ),
      followed: looked(
        boolean(`${NOFOLLOW} = 0`),
        NOFOLLOW,
        `FROM (VALUES (0, true), (${Flag.nofollow}, false)) v(id, value)`,
      ),
      status: looked(integer('t.status'), 'l.target', 'SELECT id, status AS value FROM report'),
    },
    searched: ['source', 'target', 'anchor'],
    located: 'source',
    key: 'l.rowid',
    order: 's.position, l.rowid',
  },
  resources: {
    ...OF_THE_REPORT,
    joins: {
      ...OF_THE_REPORT.joins,
      used: `LEFT JOIN (SELECT target, min(kind) AS kind FROM links WHERE kind >= ${Kind.image} GROUP BY target) used ON used.target = r.id`,
    },
    only: 'NOT r.is_page',
    columns: {
      ...own('text', 'url'),
      scope,
      type: text(RESOURCE_TYPE),
      ...own('integer', 'status'),
      ...own('text', 'error', 'content_type'),
      ...own('integer', 'bytes', 'ttfb_ms'),
      compressed: boolean('CASE WHEN r.status = 200 THEN r.encoded END'),
      ...own('integer', 'width', 'height', 'inlinks'),
      found_on,
      ...own('text', 'not_crawled'),
    },
    searched: ['url'],
  },
  redirects: {
    ...OF_THE_REPORT,
    only: 'r.redirect_to IS NOT NULL',
    columns: {
      ...own('text', 'url'),
      scope,
      ...own('integer', 'status'),
      type: text(
        `CASE WHEN r.status IN (301, 308) THEN 'permanent' WHEN r.status BETWEEN 300 AND 399 THEN 'temporary' ELSE 'in-page' END`,
      ),
      redirect_to,
      final_url,
      final_status: integer('last.status'),
      ...own('integer', 'hops'),
      loops: boolean('r.final IS NULL'),
      chain: text('r.outcome'),
      ...own('integer', 'inlinks'),
      ...own('boolean', 'in_sitemap'),
      found_on,
    },
    searched: ['url', 'chain'],
  },
  sitemaps: {
    from: '(SELECT id, sitemap, min(rowid) AS place FROM listed GROUP BY ALL) entry JOIN report r USING (id)',
    columns: {
      sitemap: text('entry.sitemap'),
      ...own('text', 'url'),
      ...own('integer', 'status'),
      ...own('text', 'indexability'),
      ...own('integer', 'depth', 'inlinks'),
      ...own('text', 'title', 'not_crawled'),
    },
    searched: ['url', 'title'],
    key: 'entry.place',
  },
  findings: {
    ...stored('findings'),
    columns: own('text', 'check', 'severity', 'url', 'evidence'),
    searched: ['url', 'evidence'],
  },
  accepted: {
    ...stored('accepted'),
    columns: own('text', 'check', 'severity', 'url', 'evidence', 'reason'),
    searched: ['url', 'reason'],
  },
  changes: {
    ...stored('changes'),
    columns: own('text', 'change', 'check', 'url', 'field', 'before', 'after'),
    searched: ['url', 'before', 'after'],
  },
  migration: {
    ...stored('migration'),
    columns: {
      ...own('text', 'url', 'verdict', 'expected'),
      ...own('boolean', 'matches'),
      ...own('integer', 'hops'),
      ...own('text', 'final_url'),
      ...own('integer', 'status'),
      ...own('text', 'indexability', 'path'),
    },
    searched: ['url', 'final_url'],
  },
  traffic: {
    ...stored('traffic'),
    joins: { p: 'LEFT JOIN report p ON p.url = r.url' },
    columns: {
      ...own('text', 'source', 'url'),
      ...own('real', 'visits'),
      matched: boolean('p.id IS NOT NULL'),
      status: integer('p.status'),
      indexability: text('p.indexability'),
      depth: integer('p.depth'),
      inlinks: integer('p.inlinks'),
    },
    searched: ['url'],
  },
  tasks: {
    ...stored('tasks'),
    joins: { v: `LEFT JOIN ${latest('verifications', 'task')} v ON v.task = r.id` },
    columns: {
      ...own('text', 'id', 'title', 'severity', 'checks', 'cause'),
      ...own('integer', 'pages'),
      state: text(`coalesce(v.state, 'open')`),
      ...own('text', 'example'),
      verified_at: text('v.verified_at'),
      verification: text('v.evidence'),
    },
    searched: ['title', 'cause', 'checks'],
  },
};

/** Columns of the URL table that a view may choose. An extractor of the same name takes their place. */
export const EXTRA_URL_COLUMNS: Record<string, Column> = {
  title_length: { ...integer('length(r.title)'), isExtra: true },
  description_length: { ...integer('length(r.description)'), isExtra: true },
};
