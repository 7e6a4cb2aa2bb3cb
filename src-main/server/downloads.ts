import { createReadStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Host } from '../app/host.ts';
import { newToken } from '../app/team/keys.ts';

const KEEP_MS = 5 * 60_000;

/** Files on their way to a browser. Each has an unguessable address that works once. */
export function createDownloads(dataDir: string) {
  const folder = join(dataDir, 'downloads');
  const waiting = new Map<string, { name: string; path: string }>();

  const deliver: Host['deliver'] = async (name, write) => {
    const token = newToken();
    const href = `/download/${token}`;
    const path = join(folder, `${token}-${name}`);
    await mkdir(folder, { recursive: true });
    await write(path);
    waiting.set(href, { name, path });
    setTimeout(() => waiting.delete(href) && rm(path, { force: true }).catch(console.error), KEEP_MS).unref();
    return { kind: 'download', href };
  };

  /** False if nothing waits at that address. */
  function send(href: string, response: ServerResponse): boolean {
    const file = waiting.get(href);
    if (!file) return false;
    waiting.delete(href);
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${file.name}"`,
    });
    pipeline(createReadStream(file.path), response)
      .finally(() => rm(file.path, { force: true }))
      .catch(() => response.destroy());
    return true;
  }

  return { deliver, send, clear: () => rm(folder, { recursive: true, force: true }) };
}
