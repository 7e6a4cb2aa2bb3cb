import type { Site } from '../analysis/site.ts';
import { originOf } from '../page/references.ts';
import { commitToAudit } from '../store/audit-file.ts';
import { readNotes, writeNotes } from '../store/notes.ts';

/** The origin that redirects to `site` lead to: the stored one, else its production host, else where it was audited. */
export async function getLiveOrigin(site: Site): Promise<string> {
  return (await readNotes(site.db)).liveSite ?? site.staging?.liveOrigin ?? originOf(site.siteUrl);
}

/** Stores `origin` in the audit at `path`, so that it travels with the file. Undefined removes it. */
export const saveLiveOrigin = (path: string, origin: string | undefined): Promise<void> =>
  commitToAudit(path, (db) => writeNotes(db, { liveSite: origin }));
