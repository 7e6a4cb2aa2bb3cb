import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openApp } from '../../src-main/app/app.ts';
import type { Input, Method, Output } from '../../src-shared/contract.ts';
import type { Caller } from '../../src-shared/roles.ts';
import type { RulesInput } from '../../src-shared/rules.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { scratchFolder } from './browser-site.ts';

export const WAIT_OPTIONS = { timeout: 30_000, interval: 20 };

export async function folderForTest(): Promise<string> {
  const scratch = await scratchFolder();
  onTestFinished(scratch.remove);
  return scratch.path;
}

/** The API in this process, for one test: a server's, or with `local` the desktop app's. */
export async function open(folder?: string, local = false) {
  const dataDir = folder ?? (await folderForTest());
  const deliver = async (name: string, write: (path: string) => Promise<unknown>) => {
    await write(join(dataDir, name));
    return { kind: 'saved', name } as const;
  };
  const app = await openApp({ dataDir, local, deliver }, () => undefined);
  onTestFinished(app.close);

  async function call<M extends Method>(method: M, input: Input<M>, caller?: Caller): Promise<Output<M>> {
    const reply = await app.dispatch({ method, input }, caller);
    if (!reply.ok) throw new UserError(reply.problem.message, reply.problem.remedy);
    return reply.value as Output<M>;
  }
  const projects = async () => (await call('app.state', {})).projects;
  const queue = async () => (await call('team.status', {})).queue;
  const ended = (id: string) =>
    vi.waitUntil(async () => {
      if ((await queue()).audits.some((other) => other.id === id)) return false;
      const audit = (await projects()).flatMap(({ audits }) => audits).find((other) => other.id === id);
      return audit?.state.kind !== 'running' && audit;
    }, WAIT_OPTIONS);
  const audit = async (address: string) =>
    (await ended((await call('audits.start', { settings: { address, rate: null } })).id)).id;
  const setRules = async (rules: RulesInput) =>
    call('projects.setRules', { id: (await projects())[0]?.id ?? '', rules });
  const outcome = async (id: string, check: string) =>
    (await call('results.overview', { id })).checks.find((other) => other.id === check)?.outcome;
  return {
    ...app,
    dataDir,
    call,
    projects,
    queue,
    ended,
    audit,
    setRules,
    outcome,
    files: () => readdir(join(dataDir, 'audits')),
  };
}
