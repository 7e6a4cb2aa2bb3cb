import { expect, test } from 'vitest';
import { begin } from '../support/audit.ts';
import { links, range, serve } from '../support/site.ts';

test('large pages are not fetched faster than they are parsed', async () => {
  const body = Buffer.from(`<p>${'many ordinary words '.repeat(600_000)}`);
  const paths = range(16).map((index) => `/p/${index}`);
  let peakBacklogCount = 0;
  const site = await serve(({ path }) => {
    if (path === '/') return links(...paths);
    if (!paths.includes(path)) return undefined;
    const parsedCount = started.run.progress().byKind.pages - 1;
    peakBacklogCount = Math.max(peakBacklogCount, site.paths(/^\/p\//).length - parsedCount);
    return { body };
  });
  const started = await begin(site.url);
  await started.run.done;
  expect(site.paths(/^\/p\//).length).toBeGreaterThanOrEqual(16);
  // The 5 threads start before any size is known; after that, 50 MB holds 5 pages of 12 MB.
  expect(peakBacklogCount).toBeLessThanOrEqual(5);
});
