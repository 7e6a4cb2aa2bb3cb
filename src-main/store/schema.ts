/** Raised whenever a released file would be read differently, together with a migration. */
export const FORMAT_VERSION = 1;

/** What the crawl gathers. The analysis derives its own tables from these, and can always do so again. */
export const SCHEMA = `
  CREATE TABLE audit (key VARCHAR, value VARCHAR);
  CREATE TABLE urls (id INTEGER, url VARCHAR, internal BOOLEAN);
  CREATE TABLE texts (id INTEGER, text VARCHAR);
  -- A log: a URL's last row holds.
  CREATE TABLE frontier (id INTEGER, need TINYINT, depth INTEGER, parent INTEGER, skip VARCHAR, stale BOOLEAN);
  CREATE TABLE responses (
    id INTEGER, status SMALLINT, error VARCHAR, detail VARCHAR, content_type VARCHAR, bytes BIGINT, ttfb_ms INTEGER,
    encoded BOOLEAN, headers VARCHAR, robots VARCHAR, noindex BOOLEAN, width BIGINT, height BIGINT, holds_html BOOLEAN
  );
  CREATE TABLE pages (
    id INTEGER, title VARCHAR, description VARCHAR, h1 VARCHAR, words INTEGER, text_hash BIGINT, text_shape INTEGER,
    sketch BLOB, ids VARCHAR, facts VARCHAR, is_shell BOOLEAN, rendered BOOLEAN, needs_chrome BOOLEAN, template VARCHAR,
    furniture VARCHAR, extracted VARCHAR
  );
  -- Every reference from one URL to another; a source's rows lie together, in document order.
  CREATE TABLE links (
    source INTEGER, target INTEGER, kind INTEGER, region INTEGER, flags INTEGER,
    anchor INTEGER, rel INTEGER, fragment INTEGER
  );
  -- A log of the HTML that was read, in Brotli, if the audit keeps it.
  CREATE TABLE sources (id INTEGER, html BLOB);
  CREATE TABLE retimings (id INTEGER, ttfb_ms INTEGER);
  -- A log too.
  CREATE TABLE robots (origin VARCHAR, state VARCHAR, detail VARCHAR, cause VARCHAR, body BLOB);
  CREATE TABLE sitemaps (url VARCHAR, record VARCHAR);
  CREATE TABLE listed (id INTEGER, sitemap VARCHAR);
  CREATE TABLE alternates (source INTEGER, target INTEGER, code VARCHAR);
  -- A log.
  CREATE TABLE verifications (task VARCHAR, state VARCHAR, verified_at VARCHAR, evidence VARCHAR);
`;

export type LogTable =
  | 'urls'
  | 'texts'
  | 'frontier'
  | 'responses'
  | 'pages'
  | 'sources'
  | 'retimings'
  | 'robots'
  | 'sitemaps'
  | 'listed'
  | 'alternates'
  | 'verifications';

/** The last row of each key in a table that is a log. */
export const latest = (table: LogTable, key: string): string =>
  `(SELECT * FROM ${table} WHERE rowid IN (SELECT max(rowid) FROM ${table} GROUP BY ${key}))`;
