import { writeFile } from 'node:fs/promises';
import { crawlMap, markPages, pageCard, trailTo } from '../analysis/crawl-map.ts';
import { byChange } from '../analysis/map/colours.ts';
import { createLiveMap } from '../analysis/map/live.ts';
import { save } from '../export/destination.ts';
import type { AuditRun } from './audit-run.ts';
import { type ApiPart, fileNameFor, type Services } from './services.ts';

export function mapApi({ host, projects, judgements, runs }: Services): ApiPart<'map'> {
  const { read, compare } = judgements;
  const liveMaps = new WeakMap<AuditRun, ReturnType<typeof createLiveMap>>();

  return {
    async 'map.read'({ id, view, colouring, base }) {
      const paint = colouring === 'change' ? await compare(base, id, ({ source }) => byChange(source.db)) : colouring;
      return read(id, ({ site }) => crawlMap(site, view, paint));
    },

    'map.mark': ({ id, view, search, task }) => read(id, ({ site }) => markPages(site, view, search, task)),
    'map.trail': ({ id, view, url }) => read(id, ({ site }) => trailTo(site, view, url)),

    'map.card': ({ id, page }) =>
      read(id, ({ site, notes }) =>
        pageCard(site, page, (check) => notes.checks?.find((known) => known.id === check)?.title ?? check),
      ),

    async 'map.live'({ id }) {
      const run = runs.get(id);
      // The file closes when the analysis ends.
      if (!run || run.progress().phase === 'analysing') return null;
      const look = liveMaps.get(run) ?? createLiveMap(run.file.db, run.siteUrl);
      liveMaps.set(run, look);
      return look();
    },

    'map.save': async ({ id, format, base64 }) =>
      host.deliver(fileNameFor(projects.audit(id), `-map.${format}`), (path) =>
        save([{ path, write: (draft) => writeFile(draft, base64, 'base64') }]),
      ),
  };
}
