import { mkdir } from 'node:fs/promises';
import { test } from 'vitest';
import { openSession } from '../e2e/session.ts';

// Writes the README's pictures. SITE is a site to audit in place of the built-in shop.
const { SITE } = process.env;
const FOLDER = 'docs/images';
const PICTURES = [
  { name: 'overview', view: 'Overview', theme: 'Light', ready: '[data-stat]' },
  { name: 'tasks', view: 'Tasks', theme: 'Light', ready: '.audit-body tbody tr' },
  { name: 'map', view: 'Crawl map', theme: 'Dark', ready: '[aria-label="Crawl map"][aria-busy="false"]' },
];

const session = await openSession();

test('the pictures of the README', async () => {
  const { user } = session;
  const { page } = user;
  await mkdir(FOLDER, { recursive: true });
  await page.setViewport({ width: 1_440, height: 860 });
  if (SITE) await session.prepare(SITE, '5');
  await user.press(SITE ? 'Start audit' : 'Audit the sample site');
  await page.waitForSelector('a::-p-text(Crawl map)', { timeout: 0 });

  for (const { name, view, theme, ready } of PICTURES) {
    await user.press(`${theme} theme`);
    await user.press(view);
    await page.waitForSelector(ready);
    await page.mouse.move(0, 0);
    await page.waitForFunction(
      () => !document.querySelector('.loading, .toast') && document.getAnimations().length === 0,
    );
    await page.screenshot({ path: `${FOLDER}/${name}.png` });
  }
});
