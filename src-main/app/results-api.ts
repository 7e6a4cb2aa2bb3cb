import { UserError } from '../../src-shared/user-error.ts';
import { prepareLinkSorts } from '../analysis/link-pages.ts';
import { columnsOf, queryFor, type RowSource, readRows } from '../analysis/tables.ts';
import { evidenceOf, referencesOf, sitemapFiles } from '../analysis/url-evidence.ts';
import { liveResultsOf, UNKNOWN_COLUMNS } from './live-results.ts';
import { openSavedViews } from './saved-views.ts';
import type { ApiPart, Services } from './services.ts';
import { verifyTask } from './verify.ts';

/** Reading an audit. Of one that is running, only its URLs and links. */
export async function resultsApi({
  host,
  files,
  shelf,
  judgements,
  runs,
  emit,
}: Services): Promise<ApiPart<'results'>> {
  const { read, compare } = judgements;
  const verifying = new Map<string, AbortController>();

  function readSource<Value>(id: string, query: (source: RowSource) => Promise<Value>): Promise<Value> {
    const run = runs.get(id);
    return run ? liveResultsOf(run).read(query) : read(id, ({ site }) => query(site));
  }

  return {
    ...(await openSavedViews(host.dataDir)),
    'results.overview': ({ id, segment }) => read(id, (results) => results.overview(segment)),
    'results.compare': ({ id, base, segment }) => compare(base, id, (comparison) => comparison.summary(segment)),
    'results.evidence': ({ id, url }) => readSource(id, ({ db }) => evidenceOf(db, url)),
    'results.references': ({ id, url, inward }) => readSource(id, ({ db }) => referencesOf(db, url, inward)),
    'results.sitemaps': ({ id }) => read(id, ({ site }) => sitemapFiles(site)),

    'results.prepareLinks': ({ id, segment }) =>
      read(id, ({ site }) => prepareLinkSorts(site.db, queryFor(site, { table: 'links', segment }))),

    async 'results.snapshot'({ id }) {
      const run = runs.get(id);
      if (!run) throw new UserError('This audit is not running.');
      return liveResultsOf(run).refresh();
    },

    async 'results.columns'({ id, table }) {
      const columns = await readSource(id, async (source) => columnsOf(source, table));
      return runs.get(id) && table === 'urls' ? columns.filter(({ name }) => !UNKNOWN_COLUMNS.includes(name)) : columns;
    },

    'results.rows'({ id, view, base, offset, limit }) {
      if (view.table === 'changes') return compare(base, id, (comparison) => comparison.rows(view, offset, limit));
      if (view.table !== 'urls' && view.table !== 'links')
        return read(id, (results) => results.rows(view, offset, limit));
      return readSource(id, (source) => readRows(source, view, offset, limit));
    },

    async 'results.verify'({ id, task, credentials }) {
      const name = `${id} ${task}`;
      if (verifying.has(name)) throw new UserError('This task is being verified already.');
      const { signal } = verifying.set(name, new AbortController()).get(name) as AbortController;
      try {
        await judgements.bringUpToDate(id);
        const access = await files.accessWith(id, credentials);
        await shelf.edit(id, (file) => verifyTask({ file, task, access, signal }));
        emit({ type: 'revised' });
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        verifying.delete(name);
      }
    },
    'results.cancelVerify': async ({ id, task }) => verifying.get(`${id} ${task}`)?.abort(),

    'results.explain': ({ id, url }) => read(id, (results) => results.explain(url)),
    'results.robotsText': ({ id }) => read(id, (results) => results.robotsText()),
    'results.rendering': ({ id, url }) => read(id, (results) => results.rendering(url)),

    async 'results.screenshot'({ id, url }) {
      const png = await read(id, async (results) => results.screenshot(url, await files.requireAccess(id)));
      return { pngBase64: Buffer.from(png).toString('base64') };
    },
  };
}
