import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { constants, createSecureServer } from 'node:http2';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { describe, expect, onTestFinished, test } from 'vitest';
import { statusOf } from '../../src-main/fetch/result.ts';
import { scratch } from '../support/audit.ts';
import { issueChain } from '../support/certificates.ts';
import { startNginx } from '../support/nginx.ts';
import { listen, range } from '../support/site.ts';
import { createFetcher, trustRoots } from './client-fixture.ts';

const POST = { method: 'POST', body: Buffer.from('order') };

async function startHttp2Nginx(directives: string): Promise<string> {
  const { key, cert, root } = issueChain('complete');
  trustRoots(root);
  const pemPath = scratch('pem');
  writeFileSync(pemPath, key + cert);
  const { port, close } = await listen(createServer());
  close();
  await startNginx(
    `listen 127.0.0.1:${port} ssl http2; ssl_certificate ${pemPath}; ssl_certificate_key ${pemPath}; ${directives}`,
  );
  return `https://127.0.0.1:${port}/`;
}

describe('HTTP/2 response headers', () => {
  test('a value that ends in a space is kept', async () => {
    const url = await startHttp2Nginx('add_header X-Robots-Tag "noindex "; return 200 $server_protocol;');
    expect(await (await createFetcher())(url)).toMatchObject({
      body: Buffer.from('HTTP/2.0'),
      headers: { 'x-robots-tag': ['noindex'] },
    });
  });

  test('repeated lines stay separate, so that the bot name of one does not apply to the next', async () => {
    const url = await startHttp2Nginx(
      'add_header X-Robots-Tag "bingbot: noarchive"; add_header X-Robots-Tag noindex; return 200;',
    );
    expect(await (await createFetcher())(url)).toMatchObject({
      headers: { 'x-robots-tag': ['bingbot: noarchive', 'noindex'] },
    });
  });

  test('a response with 200 header lines and 100 KB of headers is read', async () => {
    const directives = range(200).map((index) => `add_header X-${index} ${'a'.repeat(500)};`);
    const url = await startHttp2Nginx(`location = / { ${directives.join(' ')} return 200; }`);
    expect(await (await createFetcher())(url)).toMatchObject({ status: 200 });
  });
});

describe('GOAWAY', () => {
  test.each([
    ['GET', 1, {}],
    ['GET', 5, {}],
    ['POST', 3, POST],
  ])('no %s fails against nginx with keepalive_requests %i', async (_method, requestLimit, request) => {
    const url = await startHttp2Nginx(`keepalive_requests ${requestLimit}; return 200 ok;`);
    const fetchUrl = await createFetcher();
    const failures: unknown[] = [];
    await Promise.all(
      range(16).map(async () => {
        for (const _ of range(10)) {
          const result = await fetchUrl(url, request);
          if (statusOf(result) !== 200) failures.push(result);
        }
      }),
    );
    expect(failures).toEqual([]);
  });

  test('a server that refuses every connection is a reset after a few attempts', async () => {
    const { root, ...identity } = issueChain('complete');
    trustRoots(root);
    let connectionCount = 0;
    const server = createSecureServer(identity).on('session', (session) => {
      connectionCount++;
      session.on('error', () => {}).close();
    });
    const { port } = await listen(server);
    expect(await (await createFetcher())(`https://127.0.0.1:${port}/`)).toMatchObject({ cause: 'reset' });
    expect(connectionCount).toBeLessThanOrEqual(4);
  });

  test.each([
    ['a stream reset', 'GET', {}],
    ['a stream reset', 'POST', POST],
    ['a GOAWAY', 'POST', POST],
  ])('%s after the server accepted a %s is a reset, and nothing is resent', async (event, _method, request) => {
    const { root, ...identity } = issueChain('complete');
    trustRoots(root);
    let streamCount = 0;
    const server = createSecureServer(identity).on('stream', (stream) => {
      streamCount++;
      stream.on('error', () => {});
      if (event === 'a GOAWAY') stream.session?.destroy();
      else stream.close(constants.NGHTTP2_INTERNAL_ERROR);
    });
    const { port } = await listen(server);
    expect(await (await createFetcher())(`https://127.0.0.1:${port}/`, request)).toMatchObject({ cause: 'reset' });
    expect(streamCount).toBe(1);
  });
});

describe('an HTTP/1.1 connection that the server closes', () => {
  /** Answers the first `answerLimit` requests of each connection, and calls `closeSocket` for the next. */
  async function startServer(answerLimit: number, closeSocket: (socket: Socket) => unknown) {
    const requestCounts = new Map<Socket, number>();
    const methods: unknown[] = [];
    const server = createHttpServer(({ socket, method }, response) => {
      methods.push(method);
      const requestCount = (requestCounts.get(socket) ?? 0) + 1;
      requestCounts.set(socket, requestCount);
      if (requestCount > answerLimit) closeSocket(socket);
      else response.end('ok');
    });
    const url = `http://127.0.0.1:${(await listen(server)).port}/`;
    const fetchUrl = await createFetcher();
    // undici returns a connection to its pool one event-loop iteration after the response.
    return { methods, sendRequest: (request = {}) => sleep(10).then(() => fetchUrl(url, request)) };
  }

  test.each([
    ['FIN', (socket: Socket) => socket.end()],
    ['RST', (socket: Socket) => socket.resetAndDestroy()],
  ])('with %s as it is reused: a GET is resent', async (_name, closeSocket) => {
    const { methods, sendRequest } = await startServer(1, closeSocket);
    let sentCount = 0;
    await sendRequest();
    expect(await sendRequest({ onSent: () => sentCount++ })).toMatchObject({ status: 200 });
    expect([methods.length, sentCount]).toEqual([3, 2]);
  });

  test.each([
    ['after a POST', POST, (socket: Socket) => socket.end()],
    ['within the response headers', {}, (socket: Socket) => socket.end('HTTP/1.1 200 OK\r\n')],
    ['after 1.5 s of work', {}, (socket: Socket) => setTimeout(() => socket.resetAndDestroy(), 1_500)],
  ])('%s: the request is a reset and is not resent', async (_name, request, closeSocket) => {
    const { methods, sendRequest } = await startServer(1, closeSocket);
    await sendRequest();
    expect(await sendRequest(request)).toMatchObject({ cause: 'reset' });
    expect(methods).toHaveLength(2);
  });

  test('on its first request: the request is a reset and is not resent', async () => {
    const { methods, sendRequest } = await startServer(0, (socket) => socket.resetAndDestroy());
    expect(await sendRequest()).toMatchObject({ cause: 'reset' });
    expect(methods).toHaveLength(1);
  });

  test('over TLS: a GET is resent only if the connection was reused', async () => {
    const { root, ...identity } = issueChain('complete');
    trustRoots(root);
    const paths: unknown[] = [];
    const server = createHttpsServer(identity, ({ url, socket }, response) => {
      paths.push(url);
      if (url === '/reset') socket.destroy();
      else response.end();
    });
    const origin = `https://127.0.0.1:${(await listen(server)).port}`;
    const fetchUrl = await createFetcher();
    for (const path of ['/reset', '/', '/reset']) await sleep(10).then(() => fetchUrl(origin + path));
    expect(paths).toEqual(['/reset', '/', '/reset', '/reset']);
  });
});

test.runIf(process.platform === 'linux')('a dual-stack host that takes a second to connect is read', async () => {
  // While the worker is blocked its accept queue fills, and Linux drops further SYNs until the client retransmits.
  const acceptFlag = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
     const server = require('node:http').createServer((_, response) => response.end());
     server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
       parentPort.postMessage(server.address().port);
       Atomics.wait(workerData, 0, 0);
     });`,
    { eval: true, workerData: acceptFlag },
  );
  onTestFinished(async () => void (await worker.terminate()));
  const [port] = await once(worker, 'message');
  for (const _ of range(2))
    await once(
      connect(port, '127.0.0.1').on('error', () => {}),
      'connect',
    );
  const result = (await createFetcher())(`http://localhost:${port}/`);
  await sleep(700);
  Atomics.notify(acceptFlag, 0);
  expect(await result).toMatchObject({ status: 200 });
});
