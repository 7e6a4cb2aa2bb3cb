import type { Socket } from 'node:net';

/** A connection that was closed as it was reused fails within one round trip. A later failure is the server's. */
const STALE_CONNECTION_WINDOW_MS = 1_000;
const SAFE_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** undici's messages for a stream past a GOAWAY's last stream id, and for one whose HEADERS frame was never sent. */
const UNPROCESSED_STREAM = /^HTTP\/2: "(GOAWAY" frame received with code 0$|frameError" received - type 1,)/;

const reusedConnectionErrors = new WeakSet<Error>();

/** Records the error of an HTTP/1.1 `socket` that has carried a response, since undici does not report reuse. */
export function trackConnectionReuse(socket: Socket): void {
  const handshakeBytes = socket.bytesRead;
  socket.once('error', (error) => {
    if (socket.bytesRead > handshakeBytes) reusedConnectionErrors.add(error);
  });
}

/**
 * Whether a request that got no byte of a response met the routine end of a connection, and is safe to send again
 * (RFC 9113, 8.7; RFC 9112, 9.3.1). `elapsedMs` is the time since it was sent.
 */
export function isResendable(error: Error, method: string, elapsedMs: number): boolean {
  if (UNPROCESSED_STREAM.test(error.message)) return true;
  return SAFE_METHODS.has(method) && reusedConnectionErrors.has(error) && elapsedMs < STALE_CONNECTION_WINDOW_MS;
}
