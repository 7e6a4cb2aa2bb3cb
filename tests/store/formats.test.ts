import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { openAudit } from '../../src-main/store/audit-file.ts';
import { writeNotes } from '../../src-main/store/notes.ts';
import { open } from '../support/app.ts';
import { cli, read, scratch } from '../support/audit.ts';
import { unpackFormat1 } from '../support/format-1.ts';

test('an audit of format 1 opens whole, and can be judged again', async () => {
  const { audit } = await unpackFormat1();
  for (const isJudgedAgain of [false, true]) {
    if (isJudgedAgain) expect((await cli('judge', audit)).code).toBe(0);
    const result = await read(audit);
    expect(result.fetched).toEqual(['/', '/gone', '/old', '/shoes', '/orphan']);
    expect(result.row('/shoes')).toMatchObject({ title: 'Schuhe für alle', depth: 1, price: '9 €', Clicks: 120 });
    expect(result.links).toHaveLength(4);
    expect(result.flagged('links/broken-internal')).toEqual(['/']);
    expect(result.accepted).toContainEqual(expect.objectContaining({ url: '/orphan', reason: 'A landing page' }));
    expect(result.tasks.filter(({ verified_at }) => verified_at)).toHaveLength(1);
  }
  expect((await cli('source', audit, '/shoes')).stdout).toContain('<b class="price">9 €</b>');
  expect((await cli('export', audit, 'all', '--out', scratch('xlsx'))).code).toBe(0);
  expect((await cli('report', audit, '--out', scratch('html'))).code).toBe(0);
});

test('a workspace of version 1 opens with its project, rules, schedule, keys, views and branding', async () => {
  const app = await open((await unpackFormat1()).directory);
  const [project] = await app.projects();
  expect(project).toMatchObject({ name: 'Shoe shop', rules: { segments: [{ name: 'Shoes' }] } });
  const id = project?.audits.at(-1)?.id ?? '';
  expect((await app.call('results.overview', { id })).totals.pages).toBe(5);
  expect((await app.call('schedules.list', {})).schedules).toMatchObject([{ recurrence: { every: 'month' } }]);
  expect(await app.call('keys.list', {})).toMatchObject([{ name: 'Laptop' }]);
  expect(await app.call('results.views', {})).toMatchObject([{ name: 'Errors' }]);
  expect(JSON.stringify(await app.call('exports.reportOptions', { id }))).toContain('Example Agency');
});

test('a file that is newer, damaged or held by another process is named so, and left as it is', async () => {
  const { audit } = await unpackFormat1();
  const refusal = async (path: string) => {
    const before = await readFile(path);
    const { code, stderr } = await cli('judge', path);
    expect([code, before.equals(await readFile(path))]).toEqual([1, true]);
    return stderr;
  };
  const cut = scratch();
  await writeFile(cut, (await readFile(audit)).subarray(0, 300_000));
  expect(await refusal(cut)).toContain('damaged');

  const { db } = await openAudit(audit, 'READ_WRITE');
  // Reading the file here would drop this process's lock on it.
  expect((await cli('judge', audit)).stderr).toContain('another Sitewalk process');
  await db.transaction(() => writeNotes(db, { format: 2 }));
  db.close();
  expect(await refusal(audit)).toContain('newer Sitewalk');
});
