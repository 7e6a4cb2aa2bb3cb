import { once } from 'node:events';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { startServe } from '../support/browser-server.ts';
import { scratchFolder, siteForTest } from '../support/browser-site.ts';

const scratch = await scratchFolder();
const server = await startServe(scratch.path);
const { origin, search } = new URL(server.url);

afterAll(async () => {
  await server.stop();
  await scratch.remove();
});

async function connect(query: string, options?: ClientOptions) {
  const socket = new WebSocket(`${origin}/api${query}`, options);
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  const replies = new Map();
  socket.on('message', (data) => {
    const { id, reply } = JSON.parse(String(data));
    replies.set(id, reply);
  });
  let lastId = 0;
  function ask(method: string, input = {}) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, input }));
    return vi.waitUntil(() => replies.get(id), { timeout: 30_000, interval: 5 });
  }
  return { socket, ask };
}

test('the API answers only with the key in the printed address', async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?key=[\w-]{32}$/);
  for (const query of ['', '?key=', '?key=wrong']) await expect(connect(query)).rejects.toThrow('401');
  expect(await (await connect(search)).ask('app.state')).toMatchObject({ ok: true, value: { local: false } });
});

test('a page of another site, or another host name, is refused even with the key', async () => {
  await expect(connect(search, { origin: 'https://other.test' })).rejects.toThrow('403');
  await expect(connect(search, { headers: { host: 'other.test' } })).rejects.toThrow('403');
});

test('the interface comes with a content security policy, and does not pass its key on as a referrer', async () => {
  const { headers } = await fetch(origin);
  expect(headers.get('content-security-policy')).toContain("default-src 'self'");
  expect(headers.get('referrer-policy')).toBe('no-referrer');
});

test('a message that is no request closes its own connection and no other', async () => {
  const [careless, other] = [await connect(search), await connect(search)];
  careless.socket.send('hello');
  expect((await once(careless.socket, 'close'))[0]).toBe(1007);
  expect(await other.ask('app.state')).toMatchObject({ ok: true });
});

test('the address of a download works once', async () => {
  const site = await siteForTest(1);
  const { ask } = await connect(search);
  const { id } = (await ask('audits.start', { settings: { address: site.url, rate: null } })).value;
  await vi.waitUntil(async () => (await ask('results.overview', { id })).ok, { timeout: 30_000 });
  const { href } = (await ask('exports.table', { id, view: { table: 'urls' } })).value;
  expect(await (await fetch(origin + href)).text()).toContain(`${site.url}item/001`);
  expect((await fetch(origin + href)).status).toBe(404);
});

test('a second server on the same data is refused in one sentence', async () => {
  await expect(startServe(scratch.path)).rejects.toThrow(/Another Sitewalk \(process \d+\) is using/);
});
