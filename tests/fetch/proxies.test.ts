import { once } from 'node:events';
import { createServer as createHttpServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import type { Duplex } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { issueChain, serveSecurely } from '../support/certificates.ts';
import { listen, serve } from '../support/site.ts';
import { createFetcher, trustRoots } from './client-fixture.ts';

const ROUTES = { '/': { headers: { 'content-security-policy': 'a'.repeat(20_000) }, body: 'Home' } };
const PROXY_IDENTITY = issueChain('complete');

function relayToLoopback(socket: Duplex, port: number, preamble = ''): void {
  const upstream = connect(port, '127.0.0.1');
  upstream.write(preamble);
  socket.pipe(upstream.on('error', () => socket.destroy())).pipe(socket);
}

/** `logins` receives the user name and password of each connection or request. */
function createHttpProxy(scheme: string, logins: string[]) {
  const recordLogin = (header = '') => logins.push(atob(header.replace('Basic ', '')));
  const forwardRequest: RequestListener = ({ url = '', headers, socket }) => {
    recordLogin(headers['proxy-authorization']);
    const { port, pathname, host } = new URL(url);
    relayToLoopback(socket, Number(port), `GET ${pathname} HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`);
  };
  const server =
    scheme === 'https' ? createHttpsServer(PROXY_IDENTITY, forwardRequest) : createHttpServer(forwardRequest);
  return server.on('connect', ({ url = '', headers }, socket) => {
    recordLogin(headers['proxy-authorization']);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    relayToLoopback(socket, Number(url.split(':').at(-1)));
  });
}

/** RFC 1928, with the password authentication of RFC 1929. */
function createSocksProxy(logins: string[]) {
  return createServer(async (socket) => {
    await once(socket, 'data');
    socket.write(Buffer.from([5, 2]));
    const [login] = await once(socket, 'data');
    logins.push(`${login.subarray(2, 2 + login[1])}:${login.subarray(3 + login[1])}`);
    socket.write(Buffer.from([1, 0]));
    const [command] = await once(socket, 'data');
    socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    relayToLoopback(socket, command.readUInt16BE(command.length - 2));
  });
}

describe.each(['http', 'https', 'socks5'])('through a %s proxy', (scheme) => {
  async function startProxy(...siteRoots: string[]) {
    trustRoots(PROXY_IDENTITY.root, ...siteRoots);
    const logins: string[] = [];
    const { port } = await listen(scheme === 'socks5' ? createSocksProxy(logins) : createHttpProxy(scheme, logins));
    return { logins, fetchUrl: await createFetcher({ proxy: `${scheme}://user:p%40ss@127.0.0.1:${port}` }) };
  }

  test('an HTTP site with 20 KB of headers is read', async () => {
    const site = await serve(ROUTES);
    const { logins, fetchUrl } = await startProxy();
    expect(await fetchUrl(site.url)).toMatchObject({ status: 200, body: Buffer.from('Home') });
    expect(logins).toEqual(['user:p@ss']);
  });

  test.each(['127.0.0.1', 'localhost'])('an HTTPS site at %s is read over HTTP/2', async (host) => {
    const site = await serveSecurely(ROUTES, 'complete');
    const { logins, fetchUrl } = await startProxy(site.root);
    expect(await fetchUrl(site.url.replace('127.0.0.1', host))).toMatchObject({ status: 200 });
    expect(site.hits[0]?.headers).toMatchObject({ ':scheme': 'https' });
    expect(site.hits[0]?.headers).not.toHaveProperty('proxy-authorization');
    expect(logins).toEqual(['user:p@ss']);
  });

  test('an incomplete chain is told from an invalid certificate', async () => {
    const incompleteSite = await serveSecurely(ROUTES, 'incomplete');
    const invalidSite = await serveSecurely(ROUTES, 'incomplete-without-ca-issuers');
    const { fetchUrl } = await startProxy();
    expect(await fetchUrl(incompleteSite.url)).toMatchObject({ status: 200 });
    expect(await fetchUrl(invalidSite.url)).toMatchObject({ cause: 'certificate' });
  });

  test('a proxy that closes every connection fails the request as the proxy’s fault', async () => {
    const site = await serveSecurely(ROUTES, 'complete');
    const { port } = await listen(createServer((socket) => socket.once('data', () => socket.end())));
    const fetchUrl = await createFetcher({ proxy: `${scheme}://127.0.0.1:${port}` });
    expect(await fetchUrl(site.url, { ttfbLimitMs: 5_000 })).toMatchObject({ cause: 'proxy' });
  });
});

test.each(['http', 'https'])('an untrusted proxy certificate is the proxy’s fault for an %s site', async (scheme) => {
  const logins: string[] = [];
  const { port } = await listen(createHttpProxy('https', logins));
  const site = await serve(ROUTES);
  const fetchUrl = await createFetcher({ proxy: `https://user:secret@127.0.0.1:${port}`, trusts: () => true });
  expect(await fetchUrl(site.url.replace('http', scheme))).toMatchObject({ cause: 'proxy' });
  expect(logins).toEqual([]);
});
