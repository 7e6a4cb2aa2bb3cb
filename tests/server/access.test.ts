import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import manifest from '../../package.json' with { type: 'json' };
import { connectTo, parseServerAddress } from '../../src-main/app/team/remote.ts';
import { MAX_WRONG_KEYS } from '../../src-main/server/guard.ts';
import { type ServeOptions, serve } from '../../src-main/server/serve.ts';
import { MAX_MESSAGE_BYTES } from '../../src-shared/contract.ts';
import { folderForTest } from '../support/app.ts';
import { listen } from '../support/site.ts';

async function serveForTest(options: ServeOptions = {}) {
  const dataDir = options.dataDir ?? (await folderForTest());
  const server = await serve({ port: 0, ...options, dataDir });
  onTestFinished(server.close);
  return { ...server, ...parseServerAddress(server.url), dataDir };
}

async function socketTo(origin: string, key: string, options?: ClientOptions): Promise<WebSocket> {
  const socket = new WebSocket(`${origin}/api?key=${key}`, options);
  await once(socket, 'open');
  return socket;
}

async function freePort(): Promise<number> {
  const { port, close } = await listen(createServer());
  close();
  return port;
}

test('every start prints an admin key that works, earlier ones go on working, and none is stored', async () => {
  const dataDir = await folderForTest();
  await writeFile(join(dataDir, 'key'), 'from-an-earlier-version');
  const first = await serveForTest({ dataDir });
  const user = await (await connectTo(first)).call('keys.create', { name: 'Laptop' });
  await first.close();
  const second = await serveForTest({ dataDir });
  const keys = ['from-an-earlier-version', first.key, second.key, user.key];
  const roles = async ({ origin }: { origin: string }) => {
    const roleOf = async (key: string) =>
      (await (await connectTo({ origin, key })).call('team.status', {})).caller.role;
    return Promise.all(keys.map((key) => roleOf(key).catch(() => 'refused')));
  };
  expect(await roles(second)).toEqual(['admin', 'admin', 'admin', 'user']);
  await second.close();
  for (const file of (await readdir(dataDir, { withFileTypes: true })).filter((entry) => entry.isFile())) {
    const text = await readFile(join(dataDir, file.name), 'utf8');
    expect(keys.filter((key) => text.includes(key))).toEqual([]);
  }
  expect(await roles(await serveForTest({ dataDir, newKey: true }))).toEqual(['refused', 'refused', 'refused', 'user']);
});

test('a user key cannot change the server, and revoking it ends its connection at once', async () => {
  const server = await serveForTest();
  const admin = await connectTo(server);
  const { id, key } = await admin.call('keys.create', { name: 'Laptop' });
  const user = await connectTo({ ...server, key });
  await expect(user.call('team.configure', { ownNetwork: true })).rejects.toThrow('Only the admin');
  await expect(user.call('audits.start', { settings: { address: server.origin } })).rejects.toThrow('own network');
  await admin.call('keys.revoke', { id });
  await user.closed;
  await expect(connectTo({ ...server, key })).rejects.toThrow('does not accept this key');
  expect(await admin.call('keys.list', {})).toEqual([]);
});

test('wrong keys lock their sender out, whatever it claims to be, and those connected work on', async () => {
  const server = await serveForTest();
  const connected = await connectTo(server);
  const asAnImage = request(`${server.origin}/api?key=wrong`, { headers: { 'sec-fetch-site': 'cross-site' } }).end();
  expect((await once(asAnImage, 'response'))[0].resume().statusCode).toBe(403);
  for (let attempt = 0; attempt < MAX_WRONG_KEYS; attempt++) {
    const headers = { 'x-forwarded-for': `203.0.113.${attempt}` };
    await expect(socketTo(server.origin, 'wrong', { headers })).rejects.toThrow('401');
  }
  await expect(socketTo(server.origin, server.key)).rejects.toThrow('429');
  expect((await fetch(`${server.origin}/api?key=wrong`)).status).toBe(429);
  expect(await connected.call('keys.list', {})).toEqual([]);
});

test('behind a proxy it answers to its public name, and counts wrong keys for each client', async () => {
  const port = await freePort();
  const server = await serveForTest({ port, publicUrl: new URL('https://audits.example.com') });
  expect(server.url).toMatch(/^https:\/\/audits\.example\.com\/\?key=/);
  const through = (client: string, key: string, headers = {}) =>
    socketTo(`http://127.0.0.1:${port}`, key, {
      headers: { host: 'audits.example.com', origin: server.origin, 'x-forwarded-for': client, ...headers },
    });
  await expect(through('203.0.113.1', server.key, { host: 'example.com' })).rejects.toThrow('403');
  await expect(through('203.0.113.1', server.key, { origin: 'https://example.com' })).rejects.toThrow('403');
  for (let attempt = 0; attempt < MAX_WRONG_KEYS; attempt++) {
    await expect(through(`198.51.100.${attempt}, 203.0.113.1`, 'wrong')).rejects.toThrow('401');
  }
  await expect(through('203.0.113.1', server.key)).rejects.toThrow('429');
  expect((await through('203.0.113.2', server.key)).readyState).toBe(WebSocket.OPEN);
});

test('it speaks TLS with a certificate, and answers to the names in it', async () => {
  const folder = await folderForTest();
  const tls = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };
  const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=Test'.split(' ');
  const names = 'subjectAltName=IP:127.0.0.1,DNS:audits.example.com';
  execFileSync('openssl', [...making, '-addext', names, '-keyout', tls.key, '-out', tls.cert], { stdio: 'pipe' });
  await expect(serveForTest({ tls: { ...tls, key: tls.cert } })).rejects.toThrow('not a certificate and its key');

  const server = await serveForTest({ tls });
  expect(server.origin).toMatch(/^https:/);
  const options = { ca: await readFile(tls.cert), headers: { host: 'audits.example.com' } };
  expect((await socketTo(server.origin, server.key, options)).readyState).toBe(WebSocket.OPEN);
  await expect(connectTo(server)).rejects.toThrow('self-signed certificate');
});

test('a message past the limit is refused by its announced length, before it has arrived', async () => {
  const server = await serveForTest();
  const wire = connectTcp(Number(new URL(server.origin).port), '127.0.0.1');
  const socket = await socketTo(server.origin, server.key, { createConnection: () => wire });
  // RFC 6455, 5.2: a final text frame, masked, with a 64-bit length.
  const header = Buffer.from([0x81, 0xff, ...Array(12).fill(0)]);
  header.writeBigUInt64BE(BigInt(MAX_MESSAGE_BYTES + 1), 2);
  wire.write(header);
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test('the command line administers a running server', async () => {
  const server = await serveForTest();
  const sitewalk = async (address: string, ...args: string[]) => {
    const options = { env: { ...process.env, SITEWALK_SERVER: address } };
    return (await promisify(execFile)(process.execPath, [manifest.bin.sitewalk, 'server', ...args], options)).stdout;
  };
  expect(await sitewalk(server.url, 'settings', 'capacity=16', 'reserved=3')).toContain('capacity=16\nreserved=3\n');
  const colleague = (await sitewalk(server.url, 'add-key', 'Laptop')).trim();
  expect(await sitewalk(colleague, 'status')).toContain('Threads: 13 of 16 free, 3 reserved');
  await sitewalk(server.url, 'revoke-key', 'Laptop');
  await expect(sitewalk(colleague, 'status')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('key'),
  });
});
