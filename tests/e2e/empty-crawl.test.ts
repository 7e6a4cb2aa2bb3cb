import { expect, test } from 'vitest';
import { serve } from '../support/site.ts';
import { openSession } from './session.ts';

const { user, prepare } = await openSession();

test('a mistyped address shows its cause and no score, also after a reload, and offers the home page', async () => {
  const site = await serve({ '/': '<title>Home</title><h1>Home</h1>' });
  await prepare(`${site.origin}/blgo`);
  await user.press('Start audit');
  await user.see('No page could be read.');
  await user.page.reload();
  await user.see('answered 404', '.audit-notices');
  await user.see('No page was read', '.health');
  expect((await user.texts('.audit')).join()).not.toMatch(/Finished|Whole site/);
  await user.press(`Audit 127.0.0.1:${site.port} instead`);
  await user.see('Finished');
});
