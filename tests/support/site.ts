import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterAll } from 'vitest';

export interface Reply {
  status?: number;
  type?: string;
  headers?: Record<string, string | string[]>;
  body?: string | Buffer;
  delayMs?: number;
  gzip?: boolean;
}

export interface Hit {
  path: string;
  method: string;
  at: number;
  headers: IncomingHttpHeaders;
  /** How often this path has been asked for, this time included. */
  count: number;
  /** Requests being answered, this one included. */
  open: number;
}

/** A string is an HTML page. Undefined is a 404, and 'taken' means that the handler answers by itself, or never. */
export type Answer = string | Reply | undefined;
export type Handler = (hit: Hit, response: ServerResponse) => Answer | 'taken';
export type Routes = Record<string, Answer | Handler>;

const closers: (() => void)[] = [];
afterAll(() => {
  for (const close of closers.splice(0)) close();
});

/** Listens on loopback until the test file ends. */
export async function listen(server: Server): Promise<{ port: number; close(): void }> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) =>
    sockets.add(socket.on('close', () => sockets.delete(socket)).on('error', () => {})),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  closers.push(close);
  return { port: (server.address() as AddressInfo).port, close };
}

export function listener(routes: Routes | Handler, hits: Hit[]) {
  const counts = new Map<string, number>();
  let open = 0;
  return (request: IncomingMessage, response: ServerResponse) => {
    const path = request.url ?? '';
    counts.set(path, (counts.get(path) ?? 0) + 1);
    const { method = 'GET', headers } = request;
    const hit = { path, method, headers, at: performance.now(), count: counts.get(path) ?? 0, open: ++open };
    hits.push(hit);
    const route = typeof routes === 'function' ? routes : routes[path];
    const answer = typeof route === 'function' ? route(hit, response) : route;
    if (answer === 'taken') {
      response.on('close', () => open--);
      return;
    }
    const reply: Reply =
      typeof answer === 'string' ? { body: answer } : (answer ?? { status: 404, body: 'Nothing here' });
    const { status = 200, type = 'text/html; charset=utf-8', body = '', delayMs } = reply;
    const send = () => {
      open--;
      const origin = headers.host ? `http://${headers.host}` : `https://${headers[':authority']}`;
      const content = typeof body === 'string' ? body.replaceAll('{origin}', origin) : body;
      response.writeHead(status, {
        'content-type': type,
        ...(reply.gzip && { 'content-encoding': 'gzip' }),
        ...reply.headers,
      });
      response.end(reply.gzip ? gzipSync(content) : content);
    };
    if (delayMs) setTimeout(send, delayMs);
    else send();
  };
}

/** In a body, `{origin}` becomes the site's own. */
export async function serve(routes: Routes | Handler) {
  const hits: Hit[] = [];
  const { port, close } = await listen(createServer({ maxHeaderSize: 100_000 }, listener(routes, hits)));
  const origin = `http://127.0.0.1:${port}`;
  const paths = (pattern = /./) => hits.map(({ path }) => path).filter((path) => pattern.test(path));
  return { origin, url: `${origin}/`, port, hits, paths, close };
}
export type Site = Awaited<ReturnType<typeof serve>>;

export const links = (...hrefs: string[]): string => hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join(' ');
export const range = (count: number, from = 0): number[] => Array.from({ length: count }, (_, index) => from + index);
export const redirect = (location: string, status = 301): Reply => ({ status, headers: { location } });
export const text = (body: string): Reply => ({ type: 'text/plain', body });
export const script = (body: string): Reply => ({ type: 'text/javascript', body });
export const urlset = (...paths: string[]): string =>
  `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${paths.map((path) => `<url><loc>{origin}${path}</loc></url>`).join('')}</urlset>`;
export const sitemapIndex = (...paths: string[]): string =>
  urlset(...paths)
    .replaceAll('urlset', 'sitemapindex')
    .replace(/<(\/?)url>/g, '<$1sitemap>');
export const xml = (body: string | Buffer): Reply => ({ type: 'application/xml', body });

/** Words that no other seed gives. */
export const words = (seed: string, count = 160): string =>
  range(count)
    .map((index) => `${seed.replace(/\W/g, '')}w${index}`)
    .join(' ');

/** A tree of `count` pages, /p/0 being home, in which each links to `width` children. */
export function tree(count: number, width = 5): (hit: Hit) => Reply | undefined {
  return ({ path }) => {
    const id = path === '/' ? 0 : Number(/^\/p\/(\d+)$/.exec(path)?.[1]);
    if (!(id < count)) return undefined;
    const children = range(width, id * width + 1).filter((child) => child < count);
    return {
      body: `<title>Page ${id}</title><h1>Page ${id}</h1>${links('/', ...children.map((child) => `/p/${child}`))}`,
    };
  };
}

export async function until(isSo: () => unknown): Promise<void> {
  while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 10));
}

export const slowly = (reply: Reply | undefined, delayMs: number): Reply => ({
  ...(reply ?? { status: 404 }),
  delayMs,
});
