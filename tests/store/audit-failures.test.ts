import { existsSync } from 'node:fs';
import { copyFile, lstat, readdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { removeTraffic } from '../../src-main/jobs/traffic.ts';
import { createAudit, notesIn, openAudit } from '../../src-main/store/audit-file.ts';
import { BatchWriter } from '../../src-main/store/batch-writer.ts';
import { fileError } from '../../src-main/store/files.ts';
import { writeNotes } from '../../src-main/store/notes.ts';
import { folderForTest, open } from '../support/app.ts';
import { cli, read, scratch, spawnCli } from '../support/audit.ts';
import { AUDIT_ID, unpackFormat1 } from '../support/format-1.ts';

const HEADER_BYTES = 12_288;
const BLOCK_BYTES = 262_144;

async function createEmptyAudit(path: string) {
  const { origin, state, rules } = await notesIn((await unpackFormat1()).audit);
  const file = await createAudit(path, { origin, rules, state: { ...state, ending: { kind: 'interrupted' } } });
  return { file, writer: new BatchWriter(file, 0, () => file.notes.state) };
}

test('a corrupt block that only a later query reads is reported as damage to the audit', async () => {
  const { directory, audit } = await unpackFormat1();
  const { db } = await openAudit(audit, 'READ_ONLY');
  const block = await db.one<{ id: number }>("SELECT max(block_id) AS id FROM pragma_storage_info('report')");
  db.close();
  const offset = HEADER_BYTES + (block?.id ?? 0) * BLOCK_BYTES;
  await writeFile(audit, (await readFile(audit)).fill(0xff, offset + 100, offset + 200));

  for (const args of [
    ['export', audit, 'urls', '--out', scratch('csv')],
    ['why', audit, '/shoes'],
    ['judge', audit],
  ])
    expect(await cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(`${audit} is damaged`) });
  const app = await open(directory);
  await expect(app.call('exports.table', { id: AUDIT_ID, view: { table: 'urls' } })).rejects.toThrow(
    `${audit} is damaged`,
  );
});

test('an audit whose header is zeroed is reported as damaged', async () => {
  const { audit } = await unpackFormat1();
  await writeFile(audit, (await readFile(audit)).fill(0, 0, 4_096));
  await expect(notesIn(audit)).rejects.toThrow('is damaged');
});

test('a copy of a killed audit names its missing .wal file, and opens once that is copied too', async () => {
  const { file } = await createEmptyAudit(scratch());
  const copy = scratch();
  await copyFile(file.path, copy);
  await expect(notesIn(copy)).rejects.toThrow(`${copy}.wal, which is missing`);
  await copyFile(`${file.path}.wal`, `${copy}.wal`);
  file.db.close();
  expect((await notesIn(copy)).format).toBe(1);
});

test('a long crawl is checkpointed, so a copy without its .wal file opens with a warning', async () => {
  const { file, writer } = await createEmptyAudit(scratch());
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
  writer.add('urls', [1, file.notes.origin.siteUrl, true]);
  writer.add('frontier', [1, 2, 0, 0, null, false]);
  await writer.flush();
  clock.mockRestore();
  const copy = scratch();
  await copyFile(file.path, copy);
  file.db.close();
  expect(await cli('export', copy, 'urls', '--out', scratch('csv'))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`${copy}.wal`),
  });
});

test('the batch writer is full after a few large rows, until they are committed', async () => {
  const { file, writer } = await createEmptyAudit(scratch());
  for (let id = 0; id < 40; id++) writer.add('sources', [id, new Uint8Array(1e6)]);
  expect(writer.isFull).toBe(true);
  await writer.flush();
  expect(writer.isFull).toBe(false);
  file.db.close();
});

// `ulimit -f` counts blocks of 512 bytes, and the fixture has 12,312. The first limit stops a copy, the second any growth.
test.each([
  ['judge', 100],
  ['judge', 12_320],
  ['traffic', 12_320],
])('%s under a file size limit of %i blocks names the full disk and changes nothing', async (command, blockCount) => {
  const { audit } = await unpackFormat1();
  const [bytes, names] = [await readFile(audit), await readdir(dirname(audit))];
  const input = scratch(command === 'judge' ? 'json' : 'csv');
  await writeFile(input, command === 'judge' ? '{}' : 'URL,Sessions\n/shoes,7\n');
  const args = command === 'judge' ? ['judge', audit, '--rules', input] : ['traffic', audit, input];
  const result = await spawnCli(args, { shell: `trap "" XFSZ; ulimit -f ${blockCount}` }).done;
  expect(result).toMatchObject({ code: 1, stderr: `Cannot write ${audit}: the disk is full.\n` });
  expect([bytes.equals(await readFile(audit)), await readdir(dirname(audit))]).toEqual([true, names]);
});

test('judging through a symbolic link changes the audit and keeps the link', async () => {
  const { audit } = await unpackFormat1();
  const [link, rules] = [scratch(), scratch('json')];
  await symlink(audit, link);
  await writeFile(rules, '{}');
  expect((await cli('judge', link, '--rules', rules)).code).toBe(0);
  expect([(await lstat(link)).isSymbolicLink(), (await notesIn(audit)).rules.accepted]).toEqual([true, []]);
});

test('removing a traffic import after a killed resume evaluates the batches of that resume', async () => {
  const { audit } = await unpackFormat1();
  const { db, notes } = await openAudit(audit, 'READ_WRITE');
  await db.run("UPDATE pages SET title = 'Stored by the resume'");
  await writeNotes(db, { checks: undefined });
  db.close();
  await removeTraffic(audit, notes.traffic?.[0]?.name ?? '');
  expect((await read(audit)).row('/shoes')?.title).toBe('Stored by the resume');
});

test('the draft of an edit is kept while its process lives, and removed by the next run once it is killed', async () => {
  const { audit } = await unpackFormat1();
  const other = join(dirname(audit), 'other.sitewalk');
  await copyFile(audit, other);
  const names = await readdir(dirname(audit));
  const listDrafts = async () => (await readdir(dirname(audit))).filter((name) => name.endsWith('.part'));
  const { child, done } = spawnCli(['judge', audit]);
  await vi.waitUntil(async () => (await listDrafts()).length > 0, { timeout: 20_000, interval: 2 });
  child.kill('SIGSTOP');
  await cli('rules', other);
  const liveDrafts = await listDrafts();
  child.kill('SIGKILL');
  await done;
  expect(liveDrafts).toHaveLength(1);
  expect((await cli('rules', audit)).code).toBe(0);
  expect(await readdir(dirname(audit))).toEqual(names);
});

test('the copy of a killed verification is removed by the next command', async () => {
  const { audit } = await unpackFormat1();
  const env = { TMPDIR: await folderForTest() };
  const task = (await read(audit)).tasks.find(({ verified_at }) => verified_at)?.id ?? '';
  const { child, done } = spawnCli(['verify', audit, '--task', task], { env });
  await vi.waitUntil(async () => (await readdir(env.TMPDIR)).length > 0, { timeout: 20_000, interval: 2 });
  child.kill('SIGKILL');
  await done;
  await spawnCli(['rules', audit], { env }).done;
  expect(await readdir(env.TMPDIR)).toEqual([]);
});

test('a temporary file of another computer is kept', async () => {
  const { audit } = await unpackFormat1();
  const draft = join(dirname(audit), 'sitewalk-export-4194999-00000000-0123456789ab.part');
  await writeFile(draft, '');
  await notesIn(audit);
  expect(existsSync(draft)).toBe(true);
});

test.each([
  [
    'IO Error: Cannot open file "a": Der Prozess kann nicht zugreifen.\nFile is already open in \nC:\\Sitewalk.exe (PID 7)',
    'another Sitewalk process has it open',
  ],
  ["EBUSY: resource busy or locked, open 'a'", 'another program has it open; close it first'],
  ["EPERM: operation not permitted, rename 'b' -> 'a'", 'if another program has it open, close it first'],
])('the Windows error %j is explained', (message, expectedReason) => {
  expect(fileError('write', 'a', new Error(message)).message).toContain(expectedReason);
});

test('a query that exceeds the memory limit spills to a temporary directory, which closing removes', async () => {
  const { audit } = await unpackFormat1();
  const listSpills = async () => (await readdir(dirname(audit))).filter((name) => name.startsWith('sitewalk-spill-'));
  const { db } = await openAudit(audit, 'READ_ONLY');
  await db.run(
    "SET memory_limit = '30MB'; CREATE TEMP TABLE large AS SELECT repeat(md5(range::VARCHAR), 30) FROM range(80000)",
  );
  const openSpills = await listSpills();
  db.close();
  expect([openSpills.length, await listSpills()]).toEqual([1, []]);
});
