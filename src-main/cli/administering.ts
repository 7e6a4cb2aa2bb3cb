import { parseTypedNumber } from '../../src-shared/numbers.ts';
import { ServerSettings } from '../../src-shared/team/queue.ts';
import type { Space } from '../../src-shared/team/servers.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { connectTo, parseServerAddress, type Remote } from '../app/team/remote.ts';

async function print(address: string, linesFrom: (call: Remote['call']) => Promise<string[]>): Promise<void> {
  const { call, end } = await connectTo(parseServerAddress(address));
  for (const line of await linesFrom(call).finally(end)) console.log(line.replace(/[^\P{Cc}\t]/gu, ' '));
}

const spaceOf = ({ freeBytes, totalBytes }: Space) =>
  `${(freeBytes / 1e9).toFixed(1)} of ${(totalBytes / 1e9).toFixed(1)} GB free`;

export const showStatus = (address: string) =>
  print(address, async (call) => {
    const { queue, memory, disk } = await call('team.status', {});
    return [
      `Threads: ${queue.free} of ${queue.capacity} free, ${queue.reserved} reserved`,
      `Memory:  ${spaceOf(memory)}`,
      `Disk:    ${spaceOf(disk)}`,
      ...queue.audits.map(({ site, threads, by, wait }) =>
        [wait ? 'waiting' : 'running', site, counted(threads, 'thread'), by, wait?.reason ?? []].flat().join('\t'),
      ),
      ...queue.failures.map(({ site, problem }) => `failed\t${site}\t${problem.message}`),
    ];
  });

function settingFrom(change: string): [string, unknown] {
  const [name = '', text] = change.split('=');
  const names = Object.keys(ServerSettings.shape);
  if (text === undefined || !names.includes(name)) {
    throw new UserError(`Write each change as NAME=VALUE. The names are ${names.join(', ')}.`);
  }
  if (name === 'allowedHosts') return [name, text.split(',').filter(Boolean)];
  if (text === 'true' || text === 'false') return [name, text === 'true'];
  if (text === '') return [name, null];
  try {
    return [name, parseTypedNumber(text, { isInteger: name !== 'maxMinutes' })];
  } catch (error) {
    const isBoolean = name === 'concurrent' || name === 'ownNetwork';
    throw new UserError(`${name} is not valid. ${isBoolean ? 'Enter true or false.' : messageOf(error)}`);
  }
}

export const changeSettings = (address: string, changes: string[]) =>
  print(address, async (call) => {
    const changed = Object.fromEntries(changes.map(settingFrom));
    if (changes.length > 0) await call('team.configure', { ...(await call('team.settings', {})), ...changed });
    return Object.entries(await call('team.settings', {})).map(([name, value]) => `${name}=${value ?? ''}`);
  });

export const listKeys = (address: string) =>
  print(address, async (call) =>
    (await call('keys.list', {})).map(({ name, usedAt }) => `${name}\t${usedAt ? `used ${usedAt}` : 'never used'}`),
  );

export const addKey = (address: string, name: string) =>
  print(address, async (call) => {
    const { key } = await call('keys.create', { name });
    return [`${parseServerAddress(address).origin}/?key=${key}`];
  });

export const revokeKey = (address: string, name: string) =>
  print(address, async (call) => {
    const key = (await call('keys.list', {})).find((other) => other.name === name);
    if (!key) throw new UserError(`There is no key named “${name}”.`);
    await call('keys.revoke', { id: key.id });
    return [];
  });
