import type { Transport } from '../../src-shared/contract.ts';
import type { Connection, RegisteredServer } from '../../src-shared/team/servers.ts';

const STORAGE_KEY = 'server';

/** The registered server whose projects the desktop window shows; null for this computer's. */
export const openServerId = sessionStorage.getItem(STORAGE_KEY);

/** Loads the page afresh, so that nothing of one workspace is left on screen or in a form of the other. */
export function openWorkspace(serverId: string | null, href: string): void {
  if (serverId) sessionStorage.setItem(STORAGE_KEY, serverId);
  else sessionStorage.removeItem(STORAGE_KEY);
  history.replaceState(null, '', href);
  location.reload();
}

/** A registered server, reached through the desktop app's main process, which holds the key. */
export function relayTransport(own: Transport, id: string, onChange: (connection: Connection) => void): Transport {
  let hasOpened = false;

  function follow(servers: RegisteredServer[]): void {
    const connection = servers.find((server) => server.id === id)?.connection ?? 'refused';
    hasOpened ||= connection === 'open';
    // With nothing to show there would be no way back to this computer.
    if (connection === 'refused' || !hasOpened) openWorkspace(null, '#/team/servers');
    else onChange(connection);
  }
  own.subscribe((event) => event.type === 'servers' && follow(event.servers));
  void own
    .request({ method: 'servers.list', input: {} })
    .then((reply) => follow(reply.ok ? (reply.value as RegisteredServer[]) : []));

  return {
    request: (request) =>
      own.request(
        request.method.startsWith('servers.') ? request : { method: 'servers.relay', input: { id, request } },
      ),
    subscribe: (listener) =>
      own.subscribe((event) => {
        if (event.type === 'servers') listener(event);
        else if (event.type === 'relayed' && event.server === id) listener(event.event);
      }),
  };
}
