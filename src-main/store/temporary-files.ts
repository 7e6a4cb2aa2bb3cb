import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isRunning } from './processes.ts';

const TEMPORARY_NAME = /^sitewalk-[a-z]+-(?<pid>\d+)-(?<namespace>[\da-f]{8})-[\da-f]{12}\.part(\.wal|\.tmp)?$/;
/** The liveness of another computer's process cannot be tested, so its files are removed by age. */
const MAX_FOREIGN_AGE_MS = 7 * 24 * 3_600_000;
const PID_NAMESPACE_LINK = '/proc/self/ns/pid';

/** A process id is valid on one computer or container only, and a directory may be shared between several. */
const PID_NAMESPACE = createHash('sha256')
  .update(hostname() + (existsSync(PID_NAMESPACE_LINK) ? readlinkSync(PID_NAMESPACE_LINK) : ''))
  .digest('hex')
  .slice(0, 8);

/** An unused path for a file or directory. Its name identifies this process, for `removeStaleTemporaryFiles`. */
export const createTemporaryPath = (directory: string, purpose: 'edit' | 'export' | 'spill' | 'verify'): string =>
  join(directory, `sitewalk-${purpose}-${process.pid}-${PID_NAMESPACE}-${randomBytes(6).toString('hex')}.part`);

/** Removes what killed processes left in `directory`. Never rejects: another user's files may not be removable. */
export async function removeStaleTemporaryFiles(directory: string): Promise<void> {
  const removeIfStale = async (name: string) => {
    const { pid, namespace } = TEMPORARY_NAME.exec(name)?.groups ?? {};
    if (!pid) return;
    const path = join(directory, name);
    const isStale =
      namespace === PID_NAMESPACE
        ? !isRunning(Number(pid))
        : Date.now() - (await lstat(path)).mtimeMs > MAX_FOREIGN_AGE_MS;
    if (isStale) await rm(path, { recursive: true, force: true });
  };
  const names = await readdir(directory).catch(() => []);
  await Promise.allSettled(names.filter((name) => name.startsWith('sitewalk-')).map(removeIfStale));
}
