import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type RawData, type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { type AppEvent, MAX_MESSAGE_BYTES, type SocketMessage } from '../../src-shared/contract.ts';
import type { Dispatch } from '../app/dispatcher.ts';
import type { Key } from '../app/team/keys.ts';

/** A client this far behind, such as a sleeping laptop, is sent no more progress. */
const MAX_BACKLOG_BYTES = 4_000_000;
/** Proxies drop a connection that is silent, and the desktop app takes silence for a drop. */
const PING_MS = 10_000;
const INVALID_DATA = 1007;

const Envelope = z.looseObject({ id: z.number() });
const encode = (message: SocketMessage) => JSON.stringify(message);

function decode(data: RawData) {
  try {
    return Envelope.parse(JSON.parse(data.toString()));
  } catch {
    return null;
  }
}

/** The WebSocket transport: `{id, method, input}` in; `{id, reply}` and `{event}` out. */
export function createSockets() {
  const server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const keyIds = new WeakMap<WebSocket, string>();
  const pings = setInterval(() => {
    for (const client of server.clients) client.ping();
  }, PING_MS).unref();

  return {
    accept(request: IncomingMessage, socket: Duplex, head: Buffer, { id, name, role }: Key, dispatch: Dispatch): void {
      server.handleUpgrade(request, socket, head, (client) => {
        keyIds.set(client, id);
        // After an oversized or malformed frame, ws closes the connection itself.
        client.on('error', () => undefined);
        client.on('message', async (data) => {
          const message = decode(data);
          if (message) client.send(encode({ id: message.id, reply: await dispatch(message, { name, role }) }));
          else client.close(INVALID_DATA, 'A request is a JSON object with a numeric id.');
        });
      });
    },

    broadcast(event: AppEvent): void {
      const text = encode({ event });
      for (const client of server.clients) {
        if (event.type !== 'progress' || client.bufferedAmount < MAX_BACKLOG_BYTES) client.send(text);
      }
    },

    expel(keyId: string): void {
      for (const client of server.clients) if (keyIds.get(client) === keyId) client.terminate();
    },

    close(): void {
      clearInterval(pings);
      for (const client of server.clients) client.terminate();
    },
  };
}
