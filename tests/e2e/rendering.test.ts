import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import sirv from 'sirv';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { siteForTest } from '../support/browser-site.ts';
import { openSession } from './session.ts';

const session = await openSession();
const { user } = session;
const DETAILS = '[aria-label="URL details"]';

async function serveReactApp() {
  const outDir = join(session.folder, 'react-app');
  const root = join(import.meta.dirname, 'react-app');
  await build({ root, configFile: false, logLevel: 'error', plugins: [react()], build: { outDir } });
  const files = sirv(outDir, { single: true });
  return siteForTest(0, (request, response) => {
    if (request.url === '/teas.json') response.end(JSON.stringify(['assam', 'sencha', 'mate']));
    else files(request, response);
    return true;
  });
}

test('a React app built with Vite is noticed as an empty shell, and audited correctly with Chrome', async () => {
  await session.prepare((await serveReactApp()).url);
  await user.press('Start audit');
  expect(await user.stat('Pages crawled')).toBe('1');

  await user.press('Audit again with Chrome');
  await user.see('Chrome crawler', '[aria-label="Settings used"]');
  expect(await user.stat('Pages crawled')).toBe('4');

  await user.press('URLs');
  await user.see('/tea/mate', 'tbody');
  const rows = (await user.texts('tbody tr[tabindex]')).map((row) => row.split(/\s*\t\s*/).slice(0, 4));
  expect(rows.sort()).toEqual([
    ['/', '200', 'Indexable', 'The tea house'],
    ['/tea/assam', '200', 'Indexable', 'All about assam'],
    ['/tea/mate', '200', 'Noindex', 'All about mate'],
    ['/tea/sencha', '200', 'Indexable', 'All about sencha'],
  ]);

  await user.choose('/tea/assam', 'tbody');
  await user.press('Rendering');
  await user.see('As rendered', DETAILS);
  expect(await user.texts('.comparison tr')).toContainEqual(expect.stringMatching(/Title\s+Loading\s+All about assam/));
  await user.press('Take a screenshot');
  const image = await user.page.waitForSelector(`${DETAILS} img`);
  expect(await image?.evaluate((img) => img.decode().then(() => img.naturalWidth))).toBeGreaterThan(300);
});
