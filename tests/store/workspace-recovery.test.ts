import { copyFile, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { open } from '../support/app.ts';
import { AUDIT_ID, PROJECT_ID, unpackFormat1 } from '../support/format-1.ts';

type App = Awaited<ReturnType<typeof open>>;

const DAMAGES: Record<string, (text: string) => string> = {
  empty: () => '',
  truncated: (text) => text.slice(0, text.length / 2),
  'NUL-filled': (text) => '\0'.repeat(text.length),
  'of the wrong shape': () => '[null]',
};

async function rewriteFile(path: string, change: (text: string) => string): Promise<string> {
  const content = change(await readFile(path, 'utf8'));
  await writeFile(path, content);
  return content;
}

async function readQuarantined(directory: string, name: string): Promise<string[]> {
  const names = (await readdir(directory, { recursive: true })).filter((other) => other.startsWith(`${name}.damaged-`));
  return Promise.all(names.map((other) => readFile(join(directory, other), 'utf8')));
}

const readNotices = async (app: App) => (await app.call('notices.list', {})).map(({ message }) => message).join('\n');

const readState = async (app: App) => ({
  projects: await app.projects(),
  schedules: await app.call('schedules.list', {}),
  keys: await app.call('keys.list', {}),
  settings: await app.call('team.settings', {}),
  views: await app.call('results.views', {}),
  report: await app.call('exports.reportOptions', { id: AUDIT_ID }),
});

const JSON_FILES = [
  ...['workspace', 'queue', 'schedules', 'server', 'keys', 'views'].map((name) => `${name}.json`),
  join('reports', 'consultant.json'),
  join('reports', `${PROJECT_ID}.json`),
];

test.each(Object.entries(DAMAGES))('every file that is %s is restored, kept and reported', async (_, damage) => {
  const { directory } = await unpackFormat1();
  const first = await open(directory);
  await first.call('projects.rename', { id: PROJECT_ID, name: 'The last change' });
  const expected = await readState(first);
  expect(await readNotices(first)).toBe('');
  await first.close();
  const contents = await Promise.all(JSON_FILES.map((name) => rewriteFile(join(directory, name), damage)));

  const app = await open(directory);
  expect(await readState(app)).toEqual(expected);
  for (const [index, name] of JSON_FILES.entries()) {
    expect(await readQuarantined(directory, name)).toEqual([contents[index]]);
    expect(await readNotices(app)).toContain(name);
  }
});

test.each([
  ...Object.entries(DAMAGES),
  ['wrong in one audit record', (text: string) => text.replace('"sample": false', '"sample": 7')],
  ['deleted', null],
] as const)('a workspace.json that is %s and has no backup is rebuilt', async (_, damage) => {
  const { directory } = await unpackFormat1();
  const path = join(directory, 'workspace.json');
  await (damage ? rewriteFile(path, damage) : rm(path));

  const app = await open(directory);
  expect(await app.projects()).toMatchObject([
    {
      id: PROJECT_ID,
      rules: { segments: [{ name: 'Shoes' }] },
      audits: [{ id: AUDIT_ID, state: { kind: 'finished' }, summary: { pages: 5, health: 57 } }],
    },
  ]);
  expect((await app.call('schedules.list', {})).schedules).toHaveLength(1);
  expect(await readdir(join(directory, 'reports'))).toContain(`${PROJECT_ID}.json`);
  expect(await readNotices(app)).toMatch(/1 audit .*workspace\.json/);
});

test('no truncation or overwritten byte of workspace.json and its backup loses the audit', async () => {
  const { directory } = await unpackFormat1();
  const path = join(directory, 'workspace.json');
  const text = await readFile(path, 'utf8');
  const property = fc.asyncProperty(
    fc.nat(text.length - 1),
    fc.constantFrom('', 'x', '"', '\0'),
    async (index, character) => {
      const content = text.slice(0, index) + (character && character + text.slice(index + 1));
      for (const name of [path, `${path}.bak`]) await writeFile(name, content);
      const app = await open(directory);
      const ids = (await app.projects()).flatMap(({ audits }) => audits.map(({ id }) => id));
      await app.close();
      expect(ids).toEqual([AUDIT_ID]);
    },
  );
  await fc.assert(property, { seed: 15, numRuns: 15 });
});

test('an outdated backup gains the newer audits and loses the deleted ones; an unreadable audit is named', async () => {
  const { directory, audit } = await unpackFormat1();
  const [newerId, unreadableId] = [crypto.randomUUID(), crypto.randomUUID()];
  await (await open(directory)).close();
  await copyFile(audit, audit.replace(AUDIT_ID, newerId));
  await writeFile(audit.replace(AUDIT_ID, unreadableId), (await readFile(audit)).subarray(0, 20_000));
  await rm(audit);
  await writeFile(join(directory, 'workspace.json'), '');

  const app = await open(directory);
  expect(await app.projects()).toMatchObject([{ name: 'Shoe shop', audits: [{ id: newerId }] }]);
  expect(await readNotices(app)).toContain(`${unreadableId}.sitewalk is damaged`);
  expect(await app.files()).toContain(`${unreadableId}.sitewalk`);
});

test('a schedule and report options that no rebuilt project claims are kept aside', async () => {
  const { directory } = await unpackFormat1();
  await rm(join(directory, 'audits'), { recursive: true });
  await writeFile(join(directory, 'workspace.json'), '');
  const app = await open(directory);
  expect(await readQuarantined(directory, 'schedules.json')).toEqual([expect.stringContaining('Europe/Berlin')]);
  expect(await readQuarantined(directory, join('reports', `${PROJECT_ID}.json`))).toHaveLength(1);
  expect(await readNotices(app)).toContain('schedules.json');
});

test('a notice survives a restart until it is dismissed, and a user sees none about keys', async () => {
  const { directory } = await unpackFormat1();
  await writeFile(join(directory, 'keys.json'), '{');
  await (await open(directory)).close();
  const app = await open(directory);
  const notices = await app.call('notices.list', {});
  expect(notices).toMatchObject([{ message: expect.stringContaining('keys.json') }]);
  expect(await app.call('notices.list', {}, { name: 'Ann', role: 'user' })).toEqual([]);
  await app.call('notices.dismiss', { ids: notices.map(({ id }) => id) });
  await app.close();
  expect(await readNotices(await open(directory))).toBe('');
});

test('restoring keys.json revives no revoked key, and deleting it or server.json grants nothing', async () => {
  const first = await open();
  const { dataDir } = first;
  const [kept, revoked] = [
    await first.call('keys.create', { name: 'Kept' }),
    await first.call('keys.create', { name: 'Revoked' }),
  ];
  await first.call('keys.revoke', { id: revoked.id });
  await first.call('team.configure', { ownNetwork: true });
  await first.close();
  await writeFile(join(dataDir, 'keys.json'), '');
  const second = await open(dataDir);
  expect([second.keys.find(kept.key)?.name, second.keys.find(revoked.key)]).toEqual(['Kept', undefined]);
  await second.close();

  for (const name of ['keys.json', 'server.json']) await rm(join(dataDir, name));
  const third = await open(dataDir);
  expect([third.keys.find(kept.key), (await third.call('team.settings', {})).ownNetwork]).toEqual([undefined, false]);
});

test('without a backup, one invalid value costs only that value', async () => {
  const { directory } = await unpackFormat1();
  const settings = { maxPages: 500, ownNetwork: 'true', allowedHosts: [7, 'intranet'] };
  await writeFile(join(directory, 'server.json'), JSON.stringify({ version: 1, settings }));
  const app = await open(directory);
  expect(await app.call('team.settings', {})).toMatchObject({
    maxPages: 500,
    ownNetwork: false,
    allowedHosts: ['intranet'],
  });
});

test.each(['workspace.json', 'keys.json'])('%s from a newer version is refused, despite a backup', async (name) => {
  const { directory } = await unpackFormat1();
  await (await open(directory)).close();
  await writeFile(join(directory, name), '{"version":2}');
  // A failed start must release the lock, or the second attempt would name that.
  for (const _attempt of [1, 2]) await expect(open(directory)).rejects.toThrow('newer Sitewalk');
  expect(await readFile(join(directory, name), 'utf8')).toBe('{"version":2}');
});

test('a damaged secret is reported, and kept when a new one is saved', async () => {
  const { directory } = await unpackFormat1();
  await writeFile(join(directory, 'alerts.secret'), '{"smtpHost":"mail');
  const app = await open(directory);
  await app.call('alerts.save', { settings: {} });
  expect(await readQuarantined(directory, 'alerts.secret')).toEqual(['{"smtpHost":"mail']);
  expect(await readNotices(app)).toContain('alerts.secret');
});

test('an audit whose stored proxy or login is damaged is not repeated without it', async () => {
  const { directory } = await unpackFormat1();
  await writeFile(join(directory, 'audits', `${AUDIT_ID}.secret`), '{"proxy":"http');
  const app = await open(directory);
  await expect(app.call('audits.repeat', { id: AUDIT_ID })).rejects.toThrow('can no longer be read');
});

test('a change that cannot be written is not applied', async () => {
  const { directory } = await unpackFormat1();
  const app = await open(directory);
  const backupPath = join(directory, 'workspace.json.bak');
  await rm(backupPath);
  await mkdir(backupPath);
  await expect(app.call('projects.rename', { id: PROJECT_ID, name: 'Refused' })).rejects.toThrow('Cannot write');
  await expect(app.setRules({})).rejects.toThrow('Cannot write');
  expect(await app.projects()).toMatchObject([{ name: 'Shoe shop', rules: { segments: [{ name: 'Shoes' }] } }]);
});

test('a lock file that names a running process does not block the start, but an open workspace does', async () => {
  const { directory } = await unpackFormat1();
  await writeFile(join(directory, 'lock'), String(process.ppid));
  await writeFile(join(directory, 'lock.sqlite'), 'damaged'.repeat(100));
  await open(directory);
  await expect(open(directory)).rejects.toThrow(`Another Sitewalk (process ${process.pid}) is using`);
});
