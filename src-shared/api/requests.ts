import type { AppEvent, Reply, SocketMessage } from '../contract.ts';

/** A client's side of the WebSocket protocol: numbers its requests, and matches the replies to them. */
export function createRequests(onEvent: (event: AppEvent) => void) {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  return {
    send(socket: { send(text: string): void }, request: { method: string; input?: unknown }): Promise<Reply> {
      const id = ++lastId;
      socket.send(JSON.stringify({ id, ...request }));
      return new Promise((resolve) => waiting.set(id, resolve));
    },

    receive(text: string): void {
      const message: SocketMessage = JSON.parse(text);
      if ('event' in message) onEvent(message.event);
      else {
        waiting.get(message.id)?.(message.reply);
        waiting.delete(message.id);
      }
    },

    /** When the connection has gone. */
    answerAll(reply: Reply): void {
      for (const resolve of waiting.values()) resolve(reply);
      waiting.clear();
    },
  };
}
