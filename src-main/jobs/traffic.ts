import type { TrafficColumn, TrafficImport } from '../../src-shared/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { analyse } from '../analysis/analyse.ts';
import { loadSite, type Site } from '../analysis/site.ts';
import { URL_COLUMN_NAMES } from '../analysis/tables.ts';
import { Need, UNLINKED } from '../crawl/frontier.ts';
import { Scope } from '../crawl/scope.ts';
import { isClicks } from '../import/metrics.ts';
import type { TrafficFile } from '../import/traffic-file.ts';
import { LIMITS } from '../page/limits.ts';
import { type AuditFile, editAudit } from '../store/audit-file.ts';
import { writeNotes } from '../store/notes.ts';
import { matchAddresses } from './traffic-match.ts';
import { chooseWeights, type MetricColumn, type MetricValues, mergeRows, type WeightOptions } from './traffic-merge.ts';

type ImportOptions = WeightOptions & { name: string };

const MAX_IMPORTS = 10;

function columnNames(site: Site, { columns }: TrafficFile, name: string): string[] {
  const others = site.traffic.filter((other) => other.name !== name).flatMap((other) => other.columns);
  const names = [...URL_COLUMN_NAMES, ...[...site.settings.extractors, ...others].map((column) => column.name)];
  const taken = new Set(names.map((known) => known.toLowerCase()));
  return columns.map(({ heading }) => {
    let free = heading.slice(0, 60);
    for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${heading.slice(0, 60)} ${count}`;
    taken.add(free.toLowerCase());
    return free;
  });
}

async function store(file: AuditFile, name: string, fill: () => Promise<TrafficImport[]>): Promise<void> {
  const { db, notes } = file;
  await db.transaction(async () => {
    await db.run(
      'CREATE TABLE IF NOT EXISTS traffic (source VARCHAR, url VARCHAR, visits DOUBLE, row_count INTEGER, metrics DOUBLE[])',
    );
    // The source rows of each page that has several, so that they can be averaged by another column.
    await db.run('CREATE TABLE IF NOT EXISTS traffic_rows (source VARCHAR, url VARCHAR, metrics DOUBLE[])');
    for (const table of ['traffic', 'traffic_rows'])
      await db.run(`DELETE FROM ${table} WHERE source = $name`, { name });
    const imports = notes.traffic ?? [];
    const index = imports.findIndex((other) => other.name === name);
    notes.traffic = index < 0 ? [...imports, ...(await fill())] : imports.toSpliced(index, 1, ...(await fill()));
    await writeNotes(db, { traffic: notes.traffic, checks: undefined });
  });
  // After a killed resume, `report` predates the last batches.
  await analyse(file, { keepsReport: notes.checks !== undefined });
}

/** Merges `rows` into one for each URL, and stores them in place of any import of the same name. */
async function saveImport(
  file: AuditFile,
  { name, columns, matched }: { name: string; columns: (MetricColumn & { name: string })[]; matched: number },
  rows: { url: string; values: MetricValues }[],
  options: WeightOptions,
): Promise<TrafficImport> {
  const { visitsIndex, denominatorIndex } = chooseWeights(columns, options);
  const pages = Array.from(
    Map.groupBy(rows, ({ url }) => url),
    ([url, sourceRows]) => ({
      url,
      sourceRows,
      values: mergeRows(
        sourceRows.map(({ values }) => values),
        columns,
        denominatorIndex,
      ),
    }),
  ).sort((a, b) => (b.values[visitsIndex] ?? 0) - (a.values[visitsIndex] ?? 0));
  const weighs = columns[visitsIndex]?.heading as string;
  const imported = {
    name,
    columns: columns.map((column, index) => ({
      ...column,
      isWhole: !column.isAverage && pages.every(({ values }) => Number.isSafeInteger(values[index] ?? 0)),
    })),
    weighs,
    averageBy: columns[denominatorIndex]?.heading,
    isSearch: isClicks(weighs),
    rows: rows.length,
    matched,
  };
  await store(file, name, async () => {
    await file.db.append(
      'traffic',
      pages.map(({ url, sourceRows, values }) => [
        name,
        url,
        values[visitsIndex] ?? 0,
        sourceRows.length,
        JSON.stringify(values),
      ]),
    );
    await file.db.append(
      'traffic_rows',
      pages
        .flatMap(({ sourceRows }) => (sourceRows.length > 1 ? sourceRows : []))
        .map(({ url, values }) => [name, url, JSON.stringify(values)]),
    );
    return [imported];
  });
  return imported;
}

/** Adds a file's numbers to an audit, and judges it again. Returns the import, and what was left out of it. */
export function importTraffic(path: string, data: TrafficFile, { name, ...options }: ImportOptions) {
  return editAudit(path, async (file) => {
    if (!file.notes.checks) await analyse(file);
    const site = await loadSite(file);
    if (site.traffic.filter((other) => other.name !== name).length >= MAX_IMPORTS)
      throw new UserError(`An audit holds at most ${MAX_IMPORTS} imports; remove one first.`);
    const matches = await matchAddresses(
      site,
      data.rows.map(({ address }) => address),
    );
    const matched = matches.filter(({ isKnown }) => isKnown).length;
    if (matched === 0) {
      throw new UserError(
        `No row of the file names a URL of this audit of ${site.siteUrl}; its first is ${data.rows[0]?.address}.`,
      );
    }
    const names = columnNames(site, data, name);
    const columns = data.columns.map((column, index) => ({ ...column, name: names[index] as string }));
    const rows = matches.map(({ url }, index) => ({ url, values: data.rows[index]?.values ?? [] }));
    return { imported: await saveImport(file, { name, columns, matched }, rows, options), remarks: data.remarks };
  });
}

/** `name` may be omitted if the audit has one import. */
function findImport({ notes: { traffic = [] } }: AuditFile, name: string | undefined): TrafficImport {
  const [found, other] = traffic.filter((imported) => name === undefined || imported.name === name);
  if (!found) throw new UserError(`This audit has no import${name === undefined ? '' : ` called “${name}”`}.`);
  if (other)
    throw new UserError(
      `This audit has several imports; name one of ${traffic.map((imported) => imported.name).join(', ')}.`,
    );
  return found;
}

/** Changes the weight columns of a stored import. One that `options` omits stays as it is. */
export const setTrafficWeights = (path: string, options: Partial<ImportOptions>): Promise<TrafficImport> =>
  editAudit(path, async (file) => {
    const { name, columns, matched, weighs, averageBy } = findImport(file, options.name);
    if (averageBy === undefined)
      throw new UserError(`The import “${name}” did not keep its source rows; import the file again.`);
    const stored = await file.db.all<{ url: string; metrics: string }>(
      `SELECT url, metrics::VARCHAR AS metrics FROM traffic WHERE source = $name AND row_count = 1
       UNION ALL SELECT url, metrics::VARCHAR FROM traffic_rows WHERE source = $name`,
      { name },
    );
    const rows = stored.map(({ url, metrics }) => ({ url, values: JSON.parse(metrics.toLowerCase()) }));
    return saveImport(file, { name, columns: columns as Required<TrafficColumn>[], matched }, rows, {
      weighs: options.weighs ?? weighs,
      averageBy: options.averageBy ?? averageBy,
    });
  });

export const removeTraffic = (path: string, name: string): Promise<void> =>
  editAudit(path, async (file) => {
    await store(file, findImport(file, name).name, async () => []);
  });

/** The site's URLs that have traffic and that the crawl did not meet. */
export async function unmetUrls({ db, traffic, siteUrl, settings }: Site): Promise<string[]> {
  if (traffic.length === 0) return [];
  const scope = new Scope(siteUrl, settings);
  const rows = await db.all<{ url: string }>(
    'SELECT DISTINCT url FROM traffic ANTI JOIN urls USING (url) WHERE visits > 0 ORDER BY url',
  );
  return rows
    .map(({ url }) => url)
    .filter((url) => url.length <= LIMITS.urlLength && /^https?:/.test(url) && scope.isInternal(url));
}

/** Queues those URLs, so that resuming the audit fetches them. Returns how many there are. */
export const queueUnmet = (path: string): Promise<number> =>
  editAudit(path, async (file) => {
    const { db, notes } = file;
    if (notes.origin.isSample)
      throw new UserError('The sample site runs only while it is audited, so nothing can be fetched.');
    const urls = await unmetUrls(await loadSite(file));
    if (urls.length === 0) return 0;
    const first = ((await db.one<{ id: number }>('SELECT max(id) AS id FROM urls'))?.id ?? 0) + 1;
    await db.transaction(async () => {
      await db.append(
        'urls',
        urls.map((url, at) => [first + at, url, true]),
      );
      await db.append(
        'frontier',
        urls.map((_, at) => [first + at, Need.page, UNLINKED, 0, null, false]),
      );
      await writeNotes(db, { state: { ...notes.state, ending: { kind: 'paused' } }, checks: undefined });
    });
    return urls.length;
  });
