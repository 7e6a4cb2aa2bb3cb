import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isRunning } from '../store/processes.ts';

const PREFIX = 'sitewalk-chrome-';

// The script waits for its standard input to close, which happens however Sitewalk ends, also by kill -9.
const WATCHER_SCRIPT =
  'read -r pid && { read -r _; kill -9 "-$pid"; }; rm -rf "$PROFILE" || { sleep 1; rm -rf "$PROFILE"; }';

const remove = (folder: string) => rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);

/** Removes the profiles that no watcher removed: after a power cut, or after a kill on Windows. */
async function sweep(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    if (name.startsWith(PREFIX) && !isRunning(Number.parseInt(name.slice(PREFIX.length), 10)))
      await remove(join(tmpdir(), name));
  }
}

/** Starts a process that kills Chrome and removes `directory` once Sitewalk has exited. */
function startWatcher(directory: string) {
  const child = spawn('/bin/sh', ['-c', WATCHER_SCRIPT], {
    env: { ...process.env, PROFILE: directory },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  child.stdin.on('error', () => undefined);
  return { stdin: child.stdin, exited: once(child, 'exit').catch(() => undefined) };
}

/** Creates the profile directory of one Chrome, which is removed even if Sitewalk is killed. */
export async function createProfile() {
  const [folder] = await Promise.all([mkdtemp(join(tmpdir(), `${PREFIX}${process.pid}-`)), sweep()]);
  // On Windows a detached process opens a console window. Chrome exits there when its pipe closes.
  const watcher = process.platform === 'win32' ? null : startWatcher(folder);
  return {
    folder,
    /** Chrome leads a process group of its own, with this id. */
    watch: (pid: number) => watcher?.stdin.write(`${pid}\n`),
    async dispose(): Promise<void> {
      watcher?.stdin.end();
      await watcher?.exited;
      await remove(folder);
    },
  };
}
