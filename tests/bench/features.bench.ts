import { copyFile, rm, writeFile } from 'node:fs/promises';
import { beforeAll, test } from 'vitest';
import { openResults } from '../../src-main/app/results.ts';
import type { UrlRow } from '../../src-shared/tables.ts';
import { scratch } from '../support/audit.ts';
import { measure, print } from './measure.ts';

// AUDIT is a finished audit, which is copied. Verifying needs its site to be up; add SITE_IS_UP=1 if it is.
const { AUDIT = '', SITE_IS_UP } = process.env;
const [copy, robots, visits] = [scratch(), scratch('txt'), scratch('csv')];
let task = '';

beforeAll(async () => {
  if (!AUDIT) return;
  await copyFile(AUDIT, copy);
  const results = await openResults(AUDIT);
  task = (await results.rows({ table: 'tasks', sort: { column: 'pages', descending: true } }, 0, 1)).rows[0]?.id ?? '';
  const pages: UrlRow[] = (await results.rows({ table: 'urls' }, 0, 1_000)).rows;
  await results.close();
  await writeFile(robots, 'User-agent: *\nDisallow: /*1$');
  await writeFile(visits, ['URL,Clicks', ...pages.map(({ url }, at) => `${url},${at}`)].join('\n'));
});

const exporting = (table: string, ending: string) => (out: string) => [
  'export',
  copy,
  table,
  '--out',
  `${out}.${ending}`,
];

const JOBS: Record<string, (out: string) => string[]> = {
  trend: () => ['trend', copy],
  'tasks.csv': exporting('tasks', 'csv'),
  'urls.csv': exporting('urls', 'csv'),
  'urls.xlsx': exporting('urls', 'xlsx'),
  'urls.json': exporting('urls', 'json'),
  'findings.csv': exporting('findings', 'csv'),
  'links.csv': exporting('links', 'csv'),
  'report.pdf': (out) => ['report', copy, '--out', `${out}.pdf`],
  compare: () => ['compare', AUDIT, copy],
  rehearse: () => ['rehearse', copy, robots],
  ...(SITE_IS_UP && { verify: () => ['verify', copy, '--task', task, '--no-limit'] }),
  judge: () => ['judge', copy],
  traffic: () => ['traffic', copy, visits],
  resume: () => ['resume', copy],
};

test.skipIf(!AUDIT).each(Object.entries(JOBS))('%s', async (name, argsFor) => {
  const args = argsFor(scratch('out'));
  print(name, await measure(args));
  if (args.includes('--out')) await rm(args.at(-1) as string);
});
