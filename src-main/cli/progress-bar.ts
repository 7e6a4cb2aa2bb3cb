import type { Progress } from '../../src-shared/progress.ts';
import { duration } from '../../src-shared/words.ts';

const BAR_WIDTH = 20;
const EVERY_MS = { terminal: 100, log: 5_000 };

function lineOf({ phase, step, crawled, queued, speed, remainingMs, bottleneck }: Progress): string {
  const share = step?.done ?? crawled / Math.max(1, crawled + queued);
  const bar = '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  if (step) return `${bar} ${step.label}`;
  const parts = [
    `${crawled.toLocaleString('en')} crawled`,
    `${queued.toLocaleString('en')} queued`,
    `${speed.currentHtml.toFixed(speed.currentHtml < 100 ? 1 : 0)} pages/s`,
    phase === 'second-look' ? 'taking a second look' : remainingMs === null ? '' : `${duration(remainingMs)} left`,
    phase === 'crawling' && bottleneck ? `held by ${bottleneck.replace('rate-', 'rate ')}` : '',
  ];
  return `${bar} ${parts.filter(Boolean).join(', ')}`;
}

/** Redraws one line on a terminal, and adds a line now and then to a log. Returns the function that ends it. */
export function showProgress(read: () => Progress): () => void {
  const { stderr } = process;
  const clear = stderr.isTTY ? '\r\x1b[K' : '';
  const told = new Set<string>();
  let loggedAt = performance.now();
  const draw = () => {
    const progress = read();
    const { waiting } = progress;
    const reason = waiting?.replace(/\d+/g, '');
    if (reason && !told.has(reason)) {
      told.add(reason);
      stderr.write(
        `${clear}${waiting}${reason.includes('Crawl-delay') ? ' --ignore-crawl-delay overrides it.' : ''}\n`,
      );
    }
    if (stderr.isTTY) stderr.write(clear + lineOf(progress).slice(0, (stderr.columns || 80) - 1));
    else if (performance.now() - loggedAt >= EVERY_MS.log) {
      loggedAt = performance.now();
      stderr.write(`${lineOf(progress)}\n`);
    }
  };
  const timer = setInterval(draw, EVERY_MS.terminal);
  return () => {
    clearInterval(timer);
    stderr.write(clear);
  };
}
