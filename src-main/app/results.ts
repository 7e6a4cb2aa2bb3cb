import { existsSync } from 'node:fs';
import type { Overview, RenderComparison } from '../../src-shared/audit.ts';
import { Access, type AccessInput } from '../../src-shared/settings.ts';
import type { TableName, TableView } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';

import { explain } from '../analysis/explain.ts';
import { overviewOf } from '../analysis/overview.ts';

import { loadSite } from '../analysis/site.ts';
import { readRows } from '../analysis/tables.ts';
import { ESSENTIAL_NAMES } from '../page/compare-rendering.ts';
import type { Essentials, PageFacts } from '../page/facts.ts';
import { originOf } from '../page/references.ts';
import { type AuditFile, openAudit } from '../store/audit-file.ts';

/** Read-only if it can be, so that several processes may share the file. A killed audit is analysed first. */
export async function openAnalysed(path: string): Promise<AuditFile> {
  const file = await openAudit(path, 'READ_ONLY');
  if (file.notes.checks) return file;
  file.db.close();
  if (file.notes.state.ending.kind === 'interrupted' && !existsSync(`${path}.wal`)) {
    console.error(
      `The crawl was interrupted, and ${path}.wal does not exist. If the audit was copied without that file, it lacks its last pages, which resuming fetches again.`,
    );
  }
  const { analyse } = await import('../analysis/analyse.ts');
  const writable = await openAudit(path, 'READ_WRITE');
  await analyse(writable).finally(() => writable.db.close());
  return openAudit(path, 'READ_ONLY');
}

const shown = (value: Essentials[keyof Essentials]) =>
  typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value);

/** Everything that can be asked of an audit that is not running. */
export async function openResults(path: string) {
  const file = await openAnalysed(path);
  const { db, notes } = file;
  const site = await loadSite(file);
  const overviews = new Map<string | undefined, Promise<Overview>>();
  const factsOf = async (url: string): Promise<PageFacts | null> => {
    const row = await db.one<{ facts: string }>(
      'SELECT facts FROM pages JOIN urls USING (id) WHERE url = $url AND internal',
      { url },
    );
    return row ? JSON.parse(row.facts) : null;
  };
  return {
    path,
    notes,
    site,
    overview(segment?: string): Promise<Overview> {
      // Nothing writes to the file while it is open.
      const overview = overviews.get(segment) ?? overviewOf(site, notes.checks ?? [], segment);
      overviews.set(segment, overview);
      overview.catch(() => overviews.delete(segment));
      return overview;
    },
    rows: <Name extends TableName>(view: TableView & { table: Name }, offset: number, limit: number) =>
      readRows(site, view, offset, limit),

    explain: (url: string) => explain(site, url),

    async robotsText(): Promise<string | null> {
      const robots = site.robots.find((policy) => policy.file.origin === originOf(site.siteUrl))?.file;
      return robots?.state === 'read' ? new TextDecoder().decode(robots.body) : null;
    },

    async rendering(url: string): Promise<RenderComparison | null> {
      const facts = (await factsOf(url))?.rendering;
      if (!facts) return null;
      const fields = (Object.keys(ESSENTIAL_NAMES) as (keyof Essentials)[]).map((key) => ({
        name: ESSENTIAL_NAMES[key],
        raw: shown(facts.raw[key]),
        rendered: shown(facts.rendered[key]),
      }));
      return { fields, linksAdded: facts.linksAdded, scriptErrors: facts.scriptErrors };
    },

    /** A PNG of the page as it renders now. */
    async screenshot(url: string, access: AccessInput = {}): Promise<Uint8Array> {
      if (site.isSample)
        throw new UserError('The sample site runs only while it is audited, so there is nothing to photograph.');
      if (!(await factsOf(url))) throw new UserError('Only a page of this audit can be photographed.');
      const { takeScreenshot } = await import('../render/screenshot.ts');
      return takeScreenshot(site, Access.parse(access), url);
    },

    close: async () => db.close(),
  };
}
export type Results = Awaited<ReturnType<typeof openResults>>;
