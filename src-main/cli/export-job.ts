import type { ViewOptions } from '../export/export-table.ts';
import { EXIT, SIGNALS } from './messages.ts';

const EVERY_MS = { terminal: 200, log: 5_000 };

/** Shows the progress of `work`, which returns what to say at its end. Ctrl+C cancels it, and leaves nothing behind. */
export async function runExport(work: (options: ViewOptions) => Promise<string>): Promise<void> {
  const { stderr } = process;
  const controller = new AbortController();
  const cancel = () => controller.abort();
  const clear = stderr.isTTY ? '\r\x1b[K' : '';
  let [done, total] = [0, 0];
  const draw = () =>
    total > 0 &&
    stderr.write(`${clear}${done.toLocaleString('en')} of ${total.toLocaleString('en')} rows${clear ? '' : '\n'}`);
  const timer = setInterval(draw, EVERY_MS[stderr.isTTY ? 'terminal' : 'log']);
  for (const name of SIGNALS) process.once(name, cancel);
  try {
    const news = await work({
      signal: controller.signal,
      onTotal: (more) => (total += more),
      onRows: (more) => (done += more),
    }).finally(() => stderr.write(clear));
    console.log(news);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    console.error('Cancelled; nothing was written.');
    process.exitCode = EXIT.interrupted;
  } finally {
    clearInterval(timer);
    for (const name of SIGNALS) process.off(name, cancel);
  }
}
