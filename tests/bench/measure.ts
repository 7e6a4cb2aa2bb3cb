import { expect } from 'vitest';
import { spawnCli } from '../support/audit.ts';

// Runs in the measured process, and reports on it as it ends.
const PROBE = `
  import { monitorEventLoopDelay } from 'node:perf_hooks';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) {
    const delays = monitorEventLoopDelay({ resolution: 5 });
    delays.enable();
    process.on('exit', () => console.error('\\n' + JSON.stringify({
      megabytes: process.resourceUsage().maxRSS / 1e3, heldP99Ms: delays.percentile(99) / 1e6, heldMaxMs: delays.max / 1e6,
    })));
  }`;

/** Runs the built command, from the start of its process to the end. */
export async function measure(args: string[], env: NodeJS.ProcessEnv = {}) {
  const startedAt = performance.now();
  const NODE_OPTIONS = `--import=data:text/javascript;base64,${btoa(PROBE)}`;
  const { code, stderr } = await spawnCli(args, { env: { ...env, NODE_OPTIONS } }).done;
  expect(code, stderr).toBe(0);
  const own: { megabytes: number; heldP99Ms: number; heldMaxMs: number } = JSON.parse(
    stderr.trim().split('\n').at(-1) as string,
  );
  return { seconds: (performance.now() - startedAt) / 1000, ...own };
}

export function print(name: string, figures: Record<string, number>): void {
  console.log(
    name,
    JSON.stringify(figures, (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value)),
  );
}
