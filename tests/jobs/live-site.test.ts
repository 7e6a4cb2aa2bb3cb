import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { open } from '../support/app.ts';
import { audit, cli, scratch } from '../support/audit.ts';
import { links, serve, words } from '../support/site.ts';

const LIVE_ORIGIN = 'https://live.example.test';
const boots = `<title>Boots</title>${words('boots')}`;
const old = await serve({ '/': links('/boots.html', '/gone.html'), '/boots.html': boots, '/gone.html': words('gone') });
const staging = await serve({ '/': links('/boots/'), '/boots/': boots });

test('the API stores the live site, and no rule leads to staging after a restart', async () => {
  const first = await open();
  const move = { old: await first.audit(old.url), id: await first.audit(staging.url) };
  await first.call('jobs.redirects', { ...move, liveSite: 'live.example.test', show: 'open' });
  await first.call('jobs.correct', {
    ...move,
    corrections: [{ from: `${old.url}gone.html`, to: `${staging.url}boots/` }],
  });
  await first.close();

  const { call, dataDir } = await open(first.dataDir);
  const saved = await call('jobs.saveRedirects', { ...move, format: 'nginx' });
  const rules = await readFile(join(dataDir, (saved as { name: string }).name), 'utf8');
  expect(rules).toContain(`"/gone.html" { return 301 "${LIVE_ORIGIN}/boots/`);
  expect(rules).not.toContain(staging.origin);
  const reset = await call('jobs.redirects', { ...move, liveSite: null, show: 'open' });
  expect(reset.targetOrigin).toBe(staging.origin);
});

test('map-redirects stores --live-site for its next run', async () => {
  const files = [(await audit(old.url)).file, (await audit(staging.url)).file];
  await cli('map-redirects', ...files, '--live-site', LIVE_ORIGIN, '--out', scratch('csv'));
  const map = scratch('csv');
  await cli('map-redirects', ...files, '--out', map);
  expect(await readFile(map, 'utf8')).toContain(`${LIVE_ORIGIN}/boots/`);
});
