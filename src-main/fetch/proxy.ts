import { once } from 'node:events';
import { request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { unescape as decodePercent } from 'node:querystring';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { openSocks5Tunnel, type ProxyLogin, TargetError } from './socks5.ts';

const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443', 'socks5:': '1080' };

export interface ProxyServer {
  protocol: string;
  hostname: string;
  port: string;
  login: ProxyLogin | null;
}

export function parseProxy(address: string): ProxyServer {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  const defaultPort = url && DEFAULT_PORTS[url.protocol];
  if (!url || !defaultPort) throw new UserError('The proxy must be an http://, https:// or socks5:// address.');
  return {
    protocol: url.protocol,
    hostname: url.hostname.replace(/^\[|\]$/g, ''),
    port: url.port || defaultPort,
    login: url.username ? { user: decodePercent(url.username), password: decodePercent(url.password) } : null,
  };
}

/** Whether `proxy` takes requests for `url` as plain HTTP requests with an absolute URL, and not through a tunnel. */
export const isForwarded = (proxy: ProxyServer, url: string): boolean =>
  proxy.protocol !== 'socks5:' && url.startsWith('http:');

export const getProxyHeaders = ({ login }: ProxyServer): Record<string, string> =>
  login ? { 'proxy-authorization': `Basic ${Buffer.from(`${login.user}:${login.password}`).toBase64()}` } : {};

/** Keeps a fault of the proxy, such as its own certificate, from being reported as a fault of the site. */
export const toProxyError = (error: unknown): Error =>
  error instanceof TargetError ? error : Object.assign(new Error(`Proxy: ${messageOf(error)}`), { code: 'PROXY' });

/** Makes `socket`, which is connected to `proxy`, a tunnel to `hostname` and `port`. */
export async function openTunnel(socket: Socket, proxy: ProxyServer, hostname: string, port: number): Promise<void> {
  if (proxy.protocol === 'socks5:') return openSocks5Tunnel(socket, proxy.login, hostname, port);
  const target = `${isIPv6(hostname) ? `[${hostname}]` : hostname}:${port}`;
  const headers = { host: target, connection: 'keep-alive', ...getProxyHeaders(proxy) };
  const connectRequest = request({ method: 'CONNECT', path: target, headers, createConnection: () => socket });
  const [{ statusCode }] = await once(connectRequest.end(), 'connect');
  if (statusCode !== 200) throw new Error(`it answered ${statusCode} to CONNECT ${target}`);
}
