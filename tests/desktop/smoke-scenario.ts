import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { User } from '../support/browser.ts';

/** Audits the sample site, then prints and exports it. The app must save its files into `outputDirectory`. */
export async function runSmokeScenario(user: User, outputDirectory: string): Promise<void> {
  async function waitForOutput(suffix: string): Promise<string> {
    await user.see(suffix, '.toasts');
    return join(outputDirectory, (await readdir(outputDirectory)).find((name) => name.endsWith(suffix)) ?? suffix);
  }

  await user.press('Audit the sample site');
  expect(Number(await user.stat('Pages crawled'))).toBeGreaterThan(100);
  await user.press('Report');
  await user.press('Save PDF');
  expect(await readFile(await waitForOutput('-report.pdf'), 'latin1')).toContain('/Title (Summary)');

  await user.pick('Export data', 'A folder of CSV files');
  expect(await readdir(await waitForOutput('-tables'))).toEqual(expect.arrayContaining(['urls.csv', 'links.csv']));
  expect(user.faults).toEqual([]);
}
