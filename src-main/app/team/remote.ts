import { once } from 'node:events';
import { WebSocket } from 'ws';
import { createRequests } from '../../../src-shared/api/requests.ts';
import type { AppEvent, Input, Method, Output } from '../../../src-shared/contract.ts';
import { messageOf, UserError } from '../../../src-shared/user-error.ts';
import { getTrustedRoots } from '../../fetch/trusted-roots.ts';

const HANDSHAKE_MS = 10_000;
/** A sleep or a change of network ends a connection without a word. */
const SILENCE_MS = 30_000;

export interface ServerAddress {
  origin: string;
  key: string;
}

export class KeyRefused extends UserError {}

export function parseServerAddress(typed: string): ServerAddress {
  const url = URL.parse(typed.trim());
  const key = url?.searchParams.get('key');
  if (url && key && /^https?:$/.test(url.protocol) && /^[\w-]+$/.test(key)) return { origin: url.origin, key };
  throw new UserError('Give the whole address of the server with its key, such as https://host/?key=….');
}

function refusalOf(host: string, error: unknown): UserError {
  const status = /Unexpected server response: (\d+)/.exec(messageOf(error))?.[1];
  if (status === '401') return new KeyRefused(`${host} does not accept this key.`);
  if (status === '403') return new UserError(`The server does not answer to the name ${host}: see its --public-url.`);
  if (status === '429') return new UserError(`${host} has been sent too many wrong keys; try again in a minute.`);
  if (status) return new UserError(`${host} answered ${status}, which no Sitewalk server does.`);
  return new UserError(`Cannot reach ${host}: ${messageOf(error) || (error as NodeJS.ErrnoException).code}.`);
}

/** One connection to a Sitewalk server. */
export async function connectTo(
  { origin, key }: ServerAddress,
  onEvent: (event: AppEvent) => void = () => {},
  signal?: AbortSignal,
) {
  const { host } = new URL(origin);
  const lost = `The connection to ${host} was lost.`;
  const socket = new WebSocket(`${origin}/api`, {
    headers: { authorization: `Bearer ${key}` },
    ca: getTrustedRoots(),
    handshakeTimeout: HANDSHAKE_MS,
  });
  const requests = createRequests(onEvent);
  const end = () => socket.terminate();
  const silence = setTimeout(end, SILENCE_MS);
  signal?.addEventListener('abort', end);
  socket.on('error', end).on('ping', () => silence.refresh());
  socket.on('message', (data) => {
    silence.refresh();
    try {
      requests.receive(String(data));
    } catch {
      end();
    }
  });
  const closed = new Promise((resolve) => socket.once('close', resolve)).then(() => {
    clearTimeout(silence);
    signal?.removeEventListener('abort', end);
    requests.answerAll({ ok: false, problem: { message: lost } });
  });
  await once(socket, 'open').catch((error: unknown) => {
    throw refusalOf(host, error);
  });

  async function request(message: { method: string; input?: unknown }): Promise<unknown> {
    if (socket.readyState !== WebSocket.OPEN) throw new UserError(lost);
    const reply = await requests.send(socket, message);
    if (!reply.ok) throw new UserError(reply.problem.message, reply.problem.remedy);
    return reply.value;
  }

  return {
    closed,
    end,
    request,
    call: <M extends Method>(method: M, input: Input<M>) => request({ method, input }) as Promise<Output<M>>,
  };
}
export type Remote = Awaited<ReturnType<typeof connectTo>>;
