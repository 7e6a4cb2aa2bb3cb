import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { messageOf } from '../../src-shared/user-error.ts';
import { serve } from '../server/serve.ts';
import { shippedFile } from '../store/paths.ts';

// What `npm start` runs, under plain Node: the desktop app where it can open, else the same interface in a browser.

/** A failure later than this is a crash of the app, not a computer that cannot run it. */
const START_UP_MS = 10_000;
const ROOT = shippedFile('.');

const lastLine = (text: string) => text.trim().split('\n').at(-1) ?? '';

/** Resolves when the app has closed, or with the reason why it could not open. */
async function runElectron(): Promise<string | null> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'there is no display';
  console.error('Starting Electron, which is downloaded the first time…');
  // In a process of its own, because a failed download prints a stack trace.
  const found = spawnSync(process.execPath, ['-p', 'require("electron")'], { cwd: ROOT, encoding: 'utf8' });
  const program = lastLine(found.stdout);
  if (found.status !== 0 || !existsSync(program)) return 'Electron could not be downloaded';

  const startedAt = Date.now();
  const startingUp = () => Date.now() - startedAt < START_UP_MS;
  // Editors built on Electron leave this set in their terminals, and it turns Electron into plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const electron = spawn(program, [ROOT], { env, stdio: ['ignore', 'inherit', 'pipe'] });
  let complaint = '';
  electron.stderr.on('data', (chunk: Buffer) => {
    if (startingUp()) complaint += chunk;
    else process.stderr.write(chunk);
  });
  const [status] = await once(electron, 'close');
  if (status !== 0 && startingUp()) return lastLine(complaint) || 'Electron closed at once';
  process.exitCode = status ?? 1;
  return null;
}

async function launch(): Promise<void> {
  const obstacle = await runElectron().catch(messageOf);
  if (obstacle === null) return;
  console.error(`The desktop window cannot open (${obstacle}), so open Sitewalk in a browser:`);
  const server = await serve();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.close().then(() => process.exit()));
  console.log(server.url);
}

launch().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
