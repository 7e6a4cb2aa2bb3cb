import { create } from 'zustand';
import type { Input, Method, Output, Transport } from '../../src-shared/contract.ts';
import type { Connection } from '../../src-shared/team/servers.ts';
import { messageOf, type Problem, UserError } from '../../src-shared/user-error.ts';
import { openServerId, relayTransport } from './relay.ts';
import { socketTransport } from './socket.ts';

declare global {
  interface Window {
    /** Put there by the desktop app's preload script. */
    sitewalk?: Transport;
  }
}

export const isDesktop = window.sitewalk !== undefined;
export const useConnection = create<Connection>(() => (isDesktop && !openServerId ? 'open' : 'connecting'));

function chooseTransport(): Transport {
  const onChange = (connection: Connection) => useConnection.setState(connection, true);
  if (!window.sitewalk) return socketTransport(onChange);
  return openServerId ? relayTransport(window.sitewalk, openServerId, onChange) : window.sitewalk;
}
const transport = chooseTransport();

export const subscribe: Transport['subscribe'] = (listener) => transport.subscribe(listener);

/** Counts the times that results have changed under the views that show them. */
export const useRevision = create(() => 0);
subscribe(({ type }) => type === 'revised' && useRevision.setState((revision) => revision + 1, true));

/** Rejects with a UserError, whose message is fit to show. */
export async function call<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
  const reply = await transport.request({ method, input });
  if (!reply.ok) throw new UserError(reply.problem.message, reply.problem.remedy);
  return reply.value as Output<M>;
}

export const problemOf = (error: unknown): Problem =>
  error instanceof UserError ? error : { message: messageOf(error) };

/** Names a request, so that it can be cancelled. randomUUID is missing over plain HTTP. */
export const newTicket = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');
