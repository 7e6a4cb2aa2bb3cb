import { onCLS, onLCP } from 'web-vitals';
import type { Vitals } from '../../page/facts.ts';
import type { Agent } from '../snapshot.ts';

const LONG_TASK_MS = 50;

const agent: Agent | undefined = Reflect.get(window, '__sitewalk');
if (agent) {
  const vitals: Vitals = { lcpMs: null, lcpIsLazyImage: false, cls: 0, blockingMs: 0 };
  const always = { reportAllChanges: true };
  onCLS(({ value }) => (vitals.cls = value), always);
  onLCP(({ value, entries }) => {
    const element = entries.at(-1)?.element;
    vitals.lcpMs = value;
    vitals.lcpIsLazyImage = element instanceof HTMLImageElement && element.loading === 'lazy';
  }, always);
  const longTasks: PerformanceEntry[] = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask', buffered: true });
  agent.vitals = () => {
    // Total Blocking Time starts at the first paint: before it there is nothing to tap.
    const paintedAt = performance.getEntriesByName('first-contentful-paint')[0]?.startTime ?? 0;
    const blocked = longTasks.map(
      ({ startTime, duration }) => startTime + duration - Math.max(startTime, paintedAt) - LONG_TASK_MS,
    );
    return { ...vitals, blockingMs: blocked.reduce((sum, ms) => sum + Math.max(0, ms), 0) };
  };
}
