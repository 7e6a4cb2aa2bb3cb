import { execFile } from 'node:child_process';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../support/browser-site.ts';

// Packs the app around a placeholder for the Electron binary. That checks the configuration, and runs no Electron.

/** In the binary, this marker is followed by a version byte, the fuse count, and "0" or "1" for each fuse. */
const FUSE_SENTINEL = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
const FUSE_NAMES = ['runAsNode', 'cookieEncryption', 'nodeOptions', 'nodeCliInspect', 'asarIntegrity', 'onlyAsar'];

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('electron-builder', async () => {
  const scratch = await scratchFolder();
  const outputDirectory = join(scratch.path, 'release');
  afterAll(scratch.remove);

  beforeAll(async () => {
    const electronDirectory = join(scratch.path, 'electron');
    await mkdir(join(electronDirectory, 'resources'), { recursive: true });
    await writeFile(join(electronDirectory, 'electron'), `${FUSE_SENTINEL}\x01\x09101100011`);
    const overrides = [`-c.electronDist=${electronDirectory}`, `-c.directories.output=${outputDirectory}`];
    await promisify(execFile)('npx', ['electron-builder', '--linux', 'dir', '--x64', '--arm64', ...overrides], {
      env: { ...process.env, NO_UPDATE_NOTIFIER: '1' },
    });
  });

  test('packs the DuckDB library of the target architecture and no other', async () => {
    const listLibraries = async (build: string) =>
      (await readdir(join(outputDirectory, build), { recursive: true })).filter((path) => path.endsWith('.so'));
    expect(await listLibraries('linux-unpacked')).toEqual([
      'resources/app.asar.unpacked/node_modules/@duckdb/node-bindings-linux-x64/libduckdb.so',
    ]);
    // Only the x64 library is installed, as the other architecture's is beside it when both dmgs are built.
    expect(await listLibraries('linux-arm64-unpacked')).toEqual([]);
  });

  test('turns on only the two asar fuses', async () => {
    const binary = await readFile(join(outputDirectory, 'linux-unpacked', 'sitewalk'), 'latin1');
    const fuses = binary.slice(FUSE_SENTINEL.length + 2);
    expect(FUSE_NAMES.filter((_name, index) => fuses[index] === '1')).toEqual(['asarIntegrity', 'onlyAsar']);
  });

  test('is given no arguments for the AppImage launcher, whose default is --no-sandbox', async () => {
    expect(await readFile('electron-builder.yml', 'utf8')).toMatch(/^appImage:\n( +#.*\n)* +executableArgs: \[\]$/m);
  });
});
