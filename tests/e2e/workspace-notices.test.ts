import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSession } from './session.ts';

const session = await openSession();
const { user } = session;

test('the notice of a repaired workspace file is shown until it is dismissed', async () => {
  await session.kill();
  for (const name of ['workspace.json', 'keys.json']) await writeFile(join(session.folder, 'data', name), '{"vers');
  await session.restart();
  await user.page.reload();
  const notice = await user.page.waitForSelector('.workspace-notices');
  expect(await notice?.evaluate(({ textContent }) => textContent)).toContain('keys.json was damaged and was restored');
  await user.press('Dismiss');
  await user.page.waitForSelector('.workspace-notices', { hidden: true });
});
