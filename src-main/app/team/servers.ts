import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Agent, request } from 'undici';
import { z } from 'zod';
import type { AppEvent } from '../../../src-shared/contract.ts';
import type { RegisteredServer } from '../../../src-shared/team/servers.ts';
import { messageOf, UserError } from '../../../src-shared/user-error.ts';
import { save, writeContent } from '../../export/destination.ts';
import { getTrustedRoots } from '../../fetch/trusted-roots.ts';
import { adoptAudit } from '../audit-keeping.ts';
import { readSecret, writeSecret } from '../secret-file.ts';
import type { ApiPart, Services } from '../services.ts';
import { connectTo, parseServerAddress } from './remote.ts';
import { keepLinked, type ServerLink } from './server-link.ts';

const Entry = z.object({ id: z.uuid(), name: z.string(), origin: z.string(), key: z.string() });
type Entry = z.infer<typeof Entry>;

/** A server names a file on itself, never an address elsewhere. */
const Download = z.looseObject({ kind: z.literal('download'), href: z.string().regex(/^\/download\/[\w-]+$/) });

async function beginDownload(origin: string, href: string) {
  const brokeOff = (error: unknown): never => {
    throw new UserError(`The download from ${new URL(origin).host} failed: ${messageOf(error)}.`);
  };
  const dispatcher = new Agent({ connect: { ca: getTrustedRoots() } });
  const { statusCode, headers, body } = await request(origin + href, { dispatcher, reset: true }).catch(brokeOff);
  const discard = () => void body.destroy();
  body.on('error', discard);
  if (statusCode !== 200) {
    discard();
    brokeOff(`it answered ${statusCode}`);
  }
  const offered = /filename="([^"]+)"/.exec(String(headers['content-disposition']))?.[1] ?? 'download';
  return {
    name: offered.replace(/[^\w.-]+/g, '-').replace(/^\.+/, ''),
    discard,
    writeTo: (path: string) => save([{ path, write: (draft) => writeContent(draft, body).catch(brokeOff) }]),
  };
}

/** The servers that the desktop app knows. Their keys stay in this process: the window asks, and this passes it on. */
export async function openServers(services: Services) {
  const { host, files, emit } = services;
  const path = join(host.dataDir, 'servers.secret');
  const known = new Map<string, Entry & { link: ServerLink }>();

  const view = (): RegisteredServer[] =>
    [...known.values()].map(({ id, name, origin, link }) => ({ id, name, origin, ...link.state() }));
  const announce = () => emit({ type: 'servers', servers: view() });

  function follow(entry: Entry): void {
    known.get(entry.id)?.link.end();
    const relay = (event: AppEvent) => emit({ type: 'relayed', server: entry.id, event });
    known.set(entry.id, { ...entry, link: keepLinked(entry, relay, announce) });
  }

  async function store(entries: Entry[]): Promise<void> {
    if (await writeSecret(path, Entry.array().parse(entries), host.cipher)) return;
    throw new UserError('The system’s keychain refused to store the key.');
  }

  const othersThan = (id: string) => [...known.values()].filter((entry) => entry.id !== id);

  function server(id: string) {
    const found = known.get(id);
    if (!found) throw new UserError('This server is no longer registered.');
    return found;
  }

  const api: ApiPart<'servers'> = {
    'servers.list': async () => view(),

    /** Adding a server again gives it the new key. */
    async 'servers.add'({ address: typed, name }) {
      const address = parseServerAddress(typed);
      (await connectTo(address)).end();
      const before = [...known.values()].find(({ origin }) => origin === address.origin);
      const id = before?.id ?? randomUUID();
      const entry = { id, name: name ?? before?.name ?? new URL(address.origin).host, ...address };
      await store([...othersThan(id), entry]);
      follow(entry);
      announce();
      return { id };
    },

    async 'servers.remove'({ id }) {
      const { link } = server(id);
      await store(othersThan(id));
      link.end();
      known.delete(id);
      announce();
    },

    async 'servers.relay'({ id, request }) {
      const { origin, link } = server(id);
      const value = await link.remote().request(request);
      const download = Download.safeParse(value).data;
      if (!download) return value;
      const { href, ...rest } = download;
      const { name, writeTo, discard } = await beginDownload(origin, href);
      return { ...rest, ...(await host.deliver(name, writeTo).finally(discard)) };
    },

    async 'servers.download'({ id, audit }) {
      const { origin, link } = server(id);
      const { href } = Download.parse(await link.remote().call('audits.saveCopy', { id: audit }));
      const copy = randomUUID();
      await (await beginDownload(origin, href)).writeTo(files.partial(copy));
      await adoptAudit(services, copy);
      return { id: copy };
    },
  };

  return {
    api,
    async start(): Promise<void> {
      if (host.local) for (const entry of (await readSecret(path, Entry.array(), host.cipher)) ?? []) follow(entry);
    },
    close(): void {
      for (const { link } of known.values()) link.end();
    },
  };
}
