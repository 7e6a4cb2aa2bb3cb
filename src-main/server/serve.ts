import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server, STATUS_CODES } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { availableParallelism, homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import sirv from 'sirv';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { openApp } from '../app/app.ts';
import { UI_FOLDER, UI_HEADERS } from '../app/ui-files.ts';
import { limitInstances } from '../render/instances.ts';
import { createDownloads } from './downloads.ts';
import { createGate, LOCKOUT_SECONDS, trustedUrl } from './guard.ts';
import { createSockets } from './sockets.ts';
import { readTls, type TlsFiles } from './tls.ts';

const USUAL_PORT = 7483;

export interface ServeOptions {
  port?: number;
  host?: string;
  dataDir?: string;
  tls?: TlsFiles;
  /** Where colleagues reach the server, if that is a proxy or a name that it does not know as its own. */
  publicUrl?: URL;
  /** Revokes the admin keys that earlier starts printed. */
  newKey?: boolean;
}

/** Without a chosen port: the usual one, or any if that is taken. */
async function listen(server: Server, host: string, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, host), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    if (taken && port === undefined) return listen(server, host, 0);
    throw new UserError(taken ? `Port ${port} is in use.` : `Sitewalk cannot listen on ${host}: ${messageOf(error)}.`);
  }
}

function nameToOpen(host: string): string {
  if (host === '0.0.0.0' || host === '::') return hostname();
  return isIPv6(host) ? `[${host}]` : host;
}

/** Hosts the interface and its API. The interface's files are public; all data needs the key in `url`. */
export async function serve(options: ServeOptions = {}): Promise<{ url: string; close(): Promise<void> }> {
  if (!existsSync(UI_FOLDER)) throw new UserError('The interface has not been built: run "npm run build".');
  const host = options.host || '127.0.0.1';
  const dataDir = resolve(options.dataDir ?? join(homedir(), '.sitewalk'));
  const { publicUrl } = options;
  const tls = options.tls && (await readTls(options.tls));
  const names = { listeningOn: host, publicUrl, certificate: tls?.certificate };
  const downloads = createDownloads(dataDir);
  const sockets = createSockets();
  limitInstances(availableParallelism());
  const app = await openApp({ dataDir, local: false, deliver: downloads.deliver }, sockets.broadcast);
  // Only then must a proxy stand in front. A client that comes directly writes X-Forwarded-For as it pleases.
  const isProxied = publicUrl?.protocol === 'https:' && !tls;
  const admit = createGate(app.keys, isProxied);
  app.keys.events.on('revoked', sockets.expel);
  // `dev` looks each file up when it is asked for, so that a rebuild cannot pull one from under the server.
  const sendUiFile = sirv(UI_FOLDER, { dev: true, etag: true });

  const server = tls ? createSecureServer(tls.pair) : createServer();
  server.on('request', async (request, response) => {
    for (const [name, value] of Object.entries(UI_HEADERS)) response.setHeader(name, value);
    const url = trustedUrl(request, names);
    if (!url) response.writeHead(403).end('Open Sitewalk at the address that it printed.');
    else if (url.pathname === '/api') {
      // Lets the interface tell a wrong key from a server that is down.
      const key = await admit(request, url);
      if (key === 429) response.setHeader('retry-after', LOCKOUT_SECONDS);
      response.writeHead(typeof key === 'number' ? key : 426).end();
    } else if (!downloads.send(url.pathname, response)) sendUiFile(request, response);
  });
  server.on('upgrade', async (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const refuse = (status: number) =>
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    const url = trustedUrl(request, names);
    const key = !url ? 403 : url.pathname !== '/api' ? 404 : await admit(request, url);
    if (typeof key === 'number') return refuse(key);
    app.keys.noteUse(key);
    sockets.accept(request, socket, head, key, app.dispatch);
  });

  async function close(): Promise<void> {
    server.close();
    server.closeAllConnections();
    sockets.close();
    await downloads.clear();
    await app.close();
  }

  try {
    // Exports that a killed server never delivered.
    await downloads.clear();
    const port = await listen(server, host, options.port);
    const key = await app.keys.issueAdminKey(options.newKey ?? false);
    const origin = publicUrl?.origin ?? `${tls ? 'https' : 'http'}://${nameToOpen(host)}:${port}`;
    return { url: `${origin}/?key=${key}`, close };
  } catch (error) {
    await close();
    throw error;
  }
}
