// Pieces of SQL about URLs, and the one way for text to enter SQL where it cannot be bound.

export const literal = (text: string): string => `'${text.replaceAll("'", "''").replaceAll('\0', '')}'`;

export const pathAndQuerySql = (url: string): string => `regexp_replace(${url}, '^https?://[^/]+', '')`;
export const pathSql = (url: string): string => `split_part(${pathAndQuerySql(url)}, '?', 1)`;
export const originSql = (url: string): string => `regexp_extract(${url}, '^https?://[^/]+')`;

/** Keeps the top folder and the number of levels: `/products/red-hat?size=9` has the shape `/products/*?`. Inside a CASE it is ten times slower. */
export function shapeOf(url: string): string {
  const parts = `list_filter(string_split(${pathSql(url)}, '/'), lambda part: part <> '')`;
  return `(CASE WHEN len(${parts}) < 2 THEN '/' || repeat('*', len(${parts}))
    ELSE '/' || regexp_replace((${parts})[1], '^[0-9]+$', '*') || repeat('/*', least(len(${parts}) - 1, 4)) END
    || CASE WHEN contains(${url}, '?') THEN '?' ELSE '' END)`;
}

/** As include and exclude patterns match: in the whole URL, or in its path and query. */
export const matchesSql = (url: string, pattern: string): string =>
  `(regexp_matches(${url}, ${literal(pattern)}) OR regexp_matches(${pathAndQuerySql(url)}, ${literal(pattern)}))`;

/** The texts of a JSON array that is bound as `$name`, for use after IN. */
export const boundList = (name: string): string => `(SELECT unnest(from_json($${name}, '["VARCHAR"]')))`;

/** DuckDB refuses JSON with half of a surrogate pair, which a page's own JSON or a cut text may hold. */
export const jsonForSql = (value: unknown): string =>
  JSON.stringify(value).replace(/(\\\\)|\\ud[89a-f][\da-f]{2}/g, (_, backslash) => backslash ?? '\ufffd');
