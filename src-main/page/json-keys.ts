/** The keys that some object of a valid JSON text has twice. `JSON.parse` keeps the last and says nothing. */
export function repeatedKeys(json: string): string[] {
  const open: Set<string>[] = [];
  const repeated = new Set<string>();
  for (const [token, key, colon] of json.matchAll(/"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?|[{}]/g)) {
    const keys = open.at(-1);
    if (token === '{') open.push(new Set());
    else if (token === '}') open.pop();
    else if (colon && key !== undefined && keys && keys.size === keys.add(key).size) repeated.add(key);
  }
  return [...repeated];
}
