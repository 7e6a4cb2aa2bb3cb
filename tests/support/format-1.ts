import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { folderForTest } from './app.ts';
import { extractZip } from './workbook.ts';

export const PROJECT_ID = '8fd1419e-c9e7-4c88-9ea4-7065f668f454';
export const AUDIT_ID = 'e5ad4957-5c08-4231-94c5-5b68cd5798d9';

/** The fixture was written by Sitewalk 0.1.0 and must never be regenerated: it stands for the files that users have. */
export async function unpackFormat1() {
  const directory = await folderForTest();
  for (const [name, bytes] of Object.entries(await extractZip(await readFile('tests/store/format-1.zip')))) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), bytes);
  }
  return { directory, audit: join(directory, 'audits', `${AUDIT_ID}.sitewalk`) };
}
