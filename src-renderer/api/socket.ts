import { createRequests } from '../../src-shared/api/requests.ts';
import type { AppEvent, Reply, Transport } from '../../src-shared/contract.ts';
import type { Connection } from '../../src-shared/team/servers.ts';

const RETRY_MS = 1_000;
const LOST: Reply = { ok: false, problem: { message: 'The connection to Sitewalk was lost.' } };

/** The transport of `sitewalk serve`. It reconnects by itself, so that an open tab outlives a restart. */
export function socketTransport(onChange: (connection: Connection) => void): Transport {
  const address = new URL(`/api${location.search}`, location.href.replace(/^http/, 'ws'));
  const listeners: ((event: AppEvent) => void)[] = [];
  const requests = createRequests((event) => {
    for (const listener of listeners) listener(event);
  });
  let socket: WebSocket;

  async function closed(): Promise<void> {
    requests.answerAll(LOST);
    // A browser does not say why an upgrade failed; the same address asked plainly does.
    const answer = await fetch(`/api${location.search}`).catch(() => null);
    const refused = answer?.status === 401;
    onChange(refused ? 'refused' : 'lost');
    if (!refused) setTimeout(connect, RETRY_MS);
  }

  function connect(): void {
    socket = new WebSocket(address);
    socket.onopen = () => onChange('open');
    socket.onmessage = ({ data }) => requests.receive(data);
    socket.onclose = closed;
  }
  connect();

  return {
    subscribe: (listener) => void listeners.push(listener),
    request: async (request) => (socket.readyState === WebSocket.OPEN ? requests.send(socket, request) : LOST),
  };
}
