import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import manifest from '../../package.json' with { type: 'json' };

/** Runs the built `sitewalk serve`, and waits for the address that it prints. */
export async function startServe(dataDir: string, port = 0) {
  const args = [manifest.bin.sitewalk, 'serve', '--port', String(port), '--data', dataDir];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'close');
  let complaints = '';
  child.stderr.on('data', (chunk) => {
    complaints += chunk;
  });

  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    child.kill(signal);
    await exited;
  }

  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith('http://')) return { url: line, port: Number(new URL(line).port), stop };
  }
  await exited;
  throw new Error(`sitewalk serve printed no address: ${complaints}`);
}
