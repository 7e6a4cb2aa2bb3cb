import { downloadChrome, findChrome } from '../../src-main/render/find-chrome.ts';

/** Runs once before all tests, so that no two of them download at the same time. */
export default async function getBrowser(): Promise<void> {
  if (await findChrome()) return;
  console.error('No Chrome, Edge or Chromium is installed, so the tests download one.');
  await downloadChrome();
}
