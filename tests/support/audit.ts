import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { startAudit } from '../../src-main/app/audit-run.ts';
import { openResults } from '../../src-main/app/results.ts';
import type { AccessInput, SettingsInput } from '../../src-shared/settings.ts';
import type { Rows, TableName } from '../../src-shared/tables.ts';

const folder = mkdtempSync(join(tmpdir(), 'sitewalk-test-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

let files = 0;
export const scratch = (extension = 'sitewalk'): string => join(folder, `${files++}.${extension}`);

/** All of an audit, with the site's own origin taken out of every text. */
export async function read(file: string) {
  const results = await openResults(file);
  const overview = await results.overview();
  const { origin } = new URL(overview.siteUrl);
  const table = async <Name extends TableName>(name: Name): Promise<Rows[Name][]> =>
    JSON.parse(JSON.stringify((await results.rows({ table: name }, 0, 1e6)).rows).replaceAll(`${origin}/`, '/'));
  const [tasks, accepted, urls, links, findings] = await Promise.all([
    table('tasks'),
    table('accepted'),
    table('urls'),
    table('links'),
    table('findings'),
  ]);
  await results.close();
  return {
    file,
    overview,
    urls,
    links,
    findings,
    tasks,
    accepted,
    ending: overview.ending,
    coverage: overview.coverage.sentences.join(' '),
    row: (url: string) => urls.find((row) => row.url === url),
    fetched: urls
      .filter(({ status, kind, scope }) => status !== null && kind === 'page' && scope === 'internal')
      .map(({ url }) => url),
    /** The URLs on which a check, or any whose id starts so, fired. */
    flagged: (check: string) => findings.filter((row) => row.check.startsWith(check)).map(({ url }) => url),
    evidence: (check: string, url: string) => findings.find((row) => row.check === check && row.url === url)?.evidence,
    outcome: (check: string) => overview.checks.find(({ id }) => id === check)?.outcome,
  };
}
export type Audit = Awaited<ReturnType<typeof read>>;

/** With no rate limit, unless the settings give one. */
export async function begin(address: string, settings: SettingsInput = {}, access?: AccessInput) {
  const file = scratch();
  return { file, run: await startAudit({ file, settings: { address, rate: null, ...settings }, access }) };
}

export async function audit(address: string, settings?: SettingsInput, access?: AccessInput): Promise<Audit> {
  const { file, run } = await begin(address, settings, access);
  await run.done;
  return read(file);
}

/** Runs the built command. `shell` is run first, in the same shell. */
export function spawnCli(args: string[], { env = {}, shell = '' }: { env?: NodeJS.ProcessEnv; shell?: string } = {}) {
  const command = [process.execPath, resolve('dist/main/sitewalk.cjs'), ...args];
  const [program = '', ...rest] = shell ? ['sh', '-c', `${shell}; exec "$@"`, 'sh', ...command] : command;
  const child = spawn(program, rest, { cwd: folder, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (chunk) => (output[name] += chunk));
  return { child, done: once(child, 'close').then(([code]) => ({ code: code as number | null, ...output })) };
}

export const cli = (...args: string[]) => spawnCli(args).done;
