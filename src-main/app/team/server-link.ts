import { setTimeout as sleep } from 'node:timers/promises';
import type { AppEvent } from '../../../src-shared/contract.ts';
import type { RegisteredServer } from '../../../src-shared/team/servers.ts';
import { UserError } from '../../../src-shared/user-error.ts';
import { connectTo, KeyRefused, type Remote, type ServerAddress } from './remote.ts';

const STATUS_MS = 5_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;

type LinkState = Pick<RegisteredServer, 'connection' | 'status'>;

/** Keeps a connection to a registered server, and makes it again after each drop, until the key is refused. */
export function keepLinked(address: ServerAddress, onEvent: (event: AppEvent) => void, onChange: () => void) {
  const ending = new AbortController();
  const { signal } = ending;
  let state: LinkState = { connection: 'connecting', status: null };
  let remote: Remote | null = null;

  function become(next: LinkState): void {
    state = next;
    if (!signal.aborted) onChange();
  }

  function receive(event: AppEvent): void {
    if (event.type === 'queue' && state.status) become({ ...state, status: { ...state.status, queue: event.queue } });
    onEvent(event);
  }

  async function stayOn(connected: Remote): Promise<void> {
    const refresh = () =>
      connected.call('team.status', {}).then((status) => become({ connection: 'open', status }), connected.end);
    const timer = setInterval(refresh, STATUS_MS);
    remote = connected;
    await refresh();
    await connected.closed;
    clearInterval(timer);
    remote = null;
  }

  async function run(): Promise<void> {
    for (let waitMs = FIRST_RETRY_MS; !signal.aborted; waitMs = Math.min(waitMs * 2, LAST_RETRY_MS)) {
      try {
        await stayOn(await connectTo(address, receive, signal));
        waitMs = FIRST_RETRY_MS;
      } catch (error) {
        if (error instanceof KeyRefused) return become({ connection: 'refused', status: null });
      }
      become({ connection: 'lost', status: null });
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }
  void run();

  return {
    state: () => state,
    end: () => ending.abort(),
    remote(): Remote {
      if (!remote) throw new UserError(`${new URL(address.origin).host} is not connected.`);
      return remote;
    },
  };
}
export type ServerLink = ReturnType<typeof keepLinked>;
