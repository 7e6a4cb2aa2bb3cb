import { expect, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { audit, read } from '../support/audit.ts';
import { startNginx } from '../support/nginx.ts';
import { links, range, serve, tree } from '../support/site.ts';

const CACHE_KEYS = [
  ['includes', '$request_uri'],
  ['ignores', '$uri'],
];

const startCache = (origin: string, key: string) =>
  startNginx(
    `location / { proxy_pass ${origin}; proxy_cache pages; proxy_cache_key ${key}; proxy_cache_valid 200 10m; }`,
  );

test.each(CACHE_KEYS)('an outage behind a cache whose key %s the query pauses the crawl', async (_, key) => {
  const pages = tree(400, 20);
  let isRepaired = false;
  const origin = await serve((hit) => (origin.hits.length > 150 && !isRepaired ? { status: 503 } : pages(hit)));
  const paused = await audit(await startCache(origin.origin, key));
  expect(paused.ending).toMatchObject({ kind: 'safeguard', message: expect.stringContaining('from a cache') });
  expect(origin.hits.length).toBeLessThan(250);
  expect([...paused.flagged('response/'), ...paused.flagged('links/')]).toEqual([]);

  // Resuming too early pauses again.
  expect(await (await resumeAudit({ file: paused.file })).done).toMatchObject({ kind: 'safeguard' });
  isRepaired = true;
  await (await resumeAudit({ file: paused.file })).done;
  expect((await read(paused.file)).urls.filter(({ status }) => status === 200)).toHaveLength(400);
});

test.each(CACHE_KEYS)(
  'a broken section behind a cache whose key %s the query is crawled to the end',
  async (_, key) => {
    const broken = range(75).map((index) => `/broken/${index}`);
    const origin = await serve(({ path }) => {
      const pathname = path.split('?')[0];
      if (pathname === '/') return links('/a', ...broken, '/z');
      return broken.includes(pathname) ? { status: 503 } : ['/a', '/z'].includes(pathname) ? 'Fine' : undefined;
    });
    const result = await audit(await startCache(origin.origin, key));
    expect(result.ending).toEqual({ kind: 'finished' });
    expect(result.flagged('response/internal')).toEqual(broken.toSorted());
  },
);

test('errors that a cache keeps from an outage are no findings after resuming', async () => {
  const pages = tree(100, 20);
  let isRepaired = false;
  const origin = await serve((hit) =>
    origin.hits.length > 50 && !isRepaired ? { status: 503 } : pages({ ...hit, path: hit.path.split('?')[0] }),
  );
  const paused = await audit(
    await startNginx(`location / { proxy_pass ${origin.origin}; proxy_cache pages; proxy_cache_valid any 10m; }`),
  );
  isRepaired = true;
  expect(await (await resumeAudit({ file: paused.file })).done).toEqual({ kind: 'finished' });
  const result = await read(paused.file);
  expect(result.urls.filter(({ error }) => error === 'unconfirmed')).not.toEqual([]);
  expect([...result.flagged('response/internal'), ...result.flagged('links/broken')]).toEqual([]);
});
