import { once } from 'node:events';
import type { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';

// RFC 1928 and RFC 1929. undici's experimental SOCKS5 agent takes no header limit or connector, and so no HTTP/2.

const VERSION = 5;
const CONNECT_COMMAND = 1;
const PASSWORD_VERSION = 1;
const Method = { none: 0, password: 2 };
const AddressType = { ipv4: 1, name: 3, ipv6: 4 };
/** The reply codes that describe the target and not the proxy, as Node's error codes. */
const TARGET_ERROR_CODES: Record<number, string> = {
  3: 'ENETUNREACH',
  4: 'EHOSTUNREACH',
  5: 'ECONNREFUSED',
  6: 'ETIMEDOUT',
};

export interface ProxyLogin {
  user: string;
  password: string;
}

async function readBytes(socket: Socket, byteCount: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(byteCount);
    if (bytes?.length === byteCount) return bytes;
    if (bytes || socket.destroyed) throw new Error('it closed the connection');
    const listeners = new AbortController();
    const events = ['readable', 'close'].map((name) => once(socket, name, { signal: listeners.signal }));
    await Promise.race(events).finally(() => listeners.abort());
  }
}

const encodeString = (text: string) => [Buffer.byteLength(text), ...Buffer.from(text)];

function encodeAddress(hostname: string): number[] {
  if (!ipaddr.isValid(hostname)) return [AddressType.name, ...encodeString(hostname)];
  const address = ipaddr.parse(hostname);
  return [AddressType[address.kind()], ...address.toByteArray()];
}

async function authenticate(socket: Socket, login: ProxyLogin | null): Promise<void> {
  const methods = login ? [Method.none, Method.password] : [Method.none];
  socket.write(Buffer.from([VERSION, methods.length, ...methods]));
  const [version, method] = await readBytes(socket, 2);
  if (version !== VERSION) throw new Error('it is not a SOCKS5 proxy');
  if (method === Method.none) return;
  if (method !== Method.password || !login) throw new Error('it accepts none of the offered authentication methods');
  socket.write(Buffer.from([PASSWORD_VERSION, ...encodeString(login.user), ...encodeString(login.password)]));
  const [, status] = await readBytes(socket, 2);
  if (status !== 0) throw new Error('it rejected the user name or password');
}

/** Makes `socket`, which is connected to a SOCKS5 proxy, a tunnel to the target. The proxy resolves `hostname`. */
export async function openSocks5Tunnel(socket: Socket, login: ProxyLogin | null, hostname: string, port: number) {
  await authenticate(socket, login);
  socket.write(Buffer.from([VERSION, CONNECT_COMMAND, 0, ...encodeAddress(hostname), port >> 8, port & 0xff]));
  const [, replyCode = 0, , addressType] = await readBytes(socket, 4);
  if (replyCode !== 0) {
    const targetCode = TARGET_ERROR_CODES[replyCode];
    const message = `SOCKS5 reply ${replyCode} for ${hostname}:${port}`;
    throw targetCode ? new TargetError(targetCode, message) : new Error(message);
  }
  // The reply ends with the proxy's own address and port, which are not needed.
  const fixedByteCount = addressType === AddressType.ipv4 ? 4 : 16;
  const byteCount = addressType === AddressType.name ? (await readBytes(socket, 1)).readUInt8() : fixedByteCount;
  await readBytes(socket, byteCount + 2);
}

/** The proxy works, but could not reach the target. */
export class TargetError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(`${code}: ${message}`);
    this.code = code;
  }
}
