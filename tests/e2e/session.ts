import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, expect, vi } from 'vitest';
import { launchBrowser, userOf } from '../support/browser.ts';
import { startServe } from '../support/browser-server.ts';
import { scratchFolder } from '../support/browser-site.ts';

/** A browser on `sitewalk serve`, for the tests of one file. Any uncaught error in the page fails its test. */
export async function openSession() {
  const scratch = await scratchFolder();
  const dataDir = join(scratch.path, 'data');
  const downloadPath = join(scratch.path, 'downloads');
  let [server, browser] = await Promise.all([startServe(dataDir), launchBrowser()]);
  const context = await browser.createBrowserContext({ downloadBehavior: { policy: 'allow', downloadPath } });
  const user = userOf(await context.newPage());
  await user.page.goto(server.url);

  afterEach(() => expect(user.faults.splice(0)).toEqual([]));
  afterAll(async () => {
    await Promise.all([browser.close(), server.stop()]);
    await scratch.remove();
  });

  return {
    user,
    folder: scratch.path,
    url: server.url,

    /** Fills in the start screen, with no rate limit unless one is given, and leaves its settings open. */
    async prepare(address: string, rate = ''): Promise<void> {
      await user.page.goto(`${server.url}#/`);
      await user.page.reload();
      await user.fill('Site address', address);
      await user.press('Settings');
      await user.press('Speed');
      await user.fill('Rate limit', rate);
    },

    async download(ending: string): Promise<{ path: string; text: string }> {
      const name = await vi.waitUntil(
        async () => (await readdir(downloadPath).catch(() => [])).find((name) => name.endsWith(ending)),
        { timeout: 30_000 },
      );
      const path = join(downloadPath, name);
      return { path, text: await readFile(path, 'utf8') };
    },

    kill: () => server.stop('SIGKILL'),
    async restart(): Promise<void> {
      server = await startServe(dataDir, server.port);
    },
  };
}
