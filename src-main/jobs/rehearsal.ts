import { REHEARSAL_EFFECTS, type Rehearsal, type RehearsalEffect, type RehearsalRow } from '../../src-shared/jobs.ts';
import { counted } from '../../src-shared/words.ts';
import { Edge, eachReference, type Graph, LINKS, loadGraph } from '../analysis/graph.ts';
import { gapIn, type Site } from '../analysis/site.ts';
import { decidingRule, describeRule, parseRobots, productToken, type Rule, rulesFor } from '../crawl/robots.ts';
import { originOf, pathAndQueryOf } from '../page/references.ts';
import { inSlices } from '../store/turns.ts';

export const REHEARSAL_COLUMNS = [
  ...['effect', 'url', 'kind', 'rule', 'indexability'].map((name) => ({ name, type: 'text' as const })),
  { name: 'inlinks', type: 'number' as const },
  { name: 'in_sitemap', type: 'boolean' as const },
];

/** What a crawler gets to from the roots, if it may not request what is `closed`. */
async function reach(graph: Graph, roots: number[], closed: Uint8Array, wanted: number): Promise<Uint8Array> {
  const { size } = graph;
  const reached = new Uint8Array(size);
  const queue: number[] = [];
  const visit = (id: number) => {
    if (reached[id] || closed[id]) return;
    reached[id] = 1;
    queue.push(id);
  };
  roots.forEach(visit);
  await inSlices(size, (index) => {
    const source = queue[index];
    if (source === undefined) return;
    eachReference(graph, source, (target, edge) => edge & wanted && visit(target));
  });
  return reached;
}

/** What another robots.txt on the site's own origin would change, going by the stored links alone. */
export async function rehearse(
  site: Site,
  robotsTxt: Uint8Array,
  agent = 'Googlebot',
): Promise<Rehearsal & { rows: RehearsalRow[] }> {
  const { db, settings, siteUrl } = site;
  const proposed = parseRobots(robotsTxt);
  const present = new Map(site.robots.map(({ file, parsed }) => [file.origin, rulesFor(parsed, productToken(agent))]));
  const future = new Map(present).set(originOf(siteUrl), rulesFor(proposed, productToken(agent)));
  const blocking = (rules: Map<string, Rule[]>, url: string) => {
    const rule = decidingRule(rules.get(originOf(url)) ?? [], pathAndQueryOf(url));
    return rule?.allows ? undefined : rule;
  };

  const graph = await loadGraph(db);
  const [before, after] = [new Uint8Array(graph.size), new Uint8Array(graph.size)];
  const roots: number[] = [];
  for await (const rows of db.batches<{ id: number; url: string; depth: number | null }>(
    'SELECT id, url, depth FROM report WHERE internal',
  )) {
    for (const { id, url, depth } of rows) {
      before[id] = Number(blocking(present, url) !== undefined);
      after[id] = Number(blocking(future, url) !== undefined);
      if (depth === 0 && (settings.source !== 'links' || url === site.startUrl)) roots.push(id);
    }
  }
  const wanted = (settings.followNofollow ? LINKS : Edge.followed) | Edge.hop | Edge.resource;
  const [wasReached, isReached] = [await reach(graph, roots, before, wanted), await reach(graph, roots, after, wanted)];

  const groups = new Map(
    Object.keys(REHEARSAL_EFFECTS).map((effect) => [effect as RehearsalEffect, [] as RehearsalRow[]]),
  );
  let unread = 0;
  const urls = db.batches<Omit<RehearsalRow, 'effect' | 'rule'> & { id: number; status: number | null }>(`
    SELECT id, status, url, CASE WHEN is_page THEN 'page' ELSE 'resource' END AS kind, indexability, inlinks, in_sitemap FROM report WHERE internal ORDER BY position`);
  for await (const rows of urls) {
    for (const { id, status, ...row } of rows) {
      const isCutOff = wasReached[id] && !isReached[id];
      const effect = after[id]
        ? before[id]
          ? 'still-blocked'
          : 'blocked'
        : before[id]
          ? 'opened'
          : isCutOff
            ? 'cut-off'
            : null;
      if (!effect) continue;
      const rule = blocking(future, row.url);
      groups.get(effect)?.push({ effect, ...row, rule: rule ? describeRule(rule) : null });
      if (effect === 'opened' && status === null && row.kind === 'page') unread++;
    }
  }
  const gap = await gapIn(site);
  const tally = (rows: RehearsalRow[], kind: string) => rows.filter((row) => row.kind === kind).length;
  const [idle] = proposed.idleLines.filter(({ text }) => !/^crawl-delay/i.test(text));
  return {
    rows: [...groups.values()].flat(),
    counts: Object.fromEntries(
      [...groups].map(([effect, rows]) => [effect, { pages: tally(rows, 'page'), resources: tally(rows, 'resource') }]),
    ) as Rehearsal['counts'],
    warnings: [
      ...(idle ? [`Line ${idle.line} has no effect: ${idle.text}`] : []),
      ...(gap
        ? [`The audit does not hold every link, since ${gap}, so a page that seems cut off may have another way to it.`]
        : []),
      ...(unread > 0
        ? [`The audit did not read ${counted(unread, 'page')} that this file opens, so their links are not known.`]
        : []),
    ],
  };
}
