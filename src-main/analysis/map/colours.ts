import { SEVERITIES } from '../../../src-shared/checks.ts';
import type { Colouring, LegendEntry } from '../../../src-shared/map/drawing.ts';
import type { Swatch } from '../../../src-shared/map/palette.ts';
import { capitalised } from '../../../src-shared/words.ts';
import type { Database } from '../../store/database.ts';
import { inSegment } from '../segments.ts';
import type { Site } from '../site.ts';
import type { Pages } from './pages.ts';

/** Sorts pages into classes, the most notable first: a fold takes the first that any of its pages has. */
export interface Paint {
  classes: Omit<LegendEntry, 'pages'>[];
  classOf(id: number): number;
}

type Rule = [name: string, swatch: Swatch, condition: string];

const DEPTH_SWATCHES: Swatch[] = ['green', 'blue', 'sky', 'orange', 'red', 'pink', 'plum'];
const SEGMENT_SWATCHES: Swatch[] = ['blue', 'orange', 'green', 'pink', 'sky', 'red'];
const SEVERITY_SWATCHES: Swatch[] = ['plum', 'red', 'orange', 'sky'];

export function byDepth({ depths, start }: Pages): Paint {
  const last = DEPTH_SWATCHES.length - 1;
  const nameOf = (depth: number) =>
    depth === 0 && start !== 0 ? 'Start page' : `Depth ${depth}${depth === last ? ' or more' : ''}`;
  return {
    classes: [
      ...DEPTH_SWATCHES.map((swatch, depth) => ({ name: nameOf(depth), swatch })),
      { name: 'Orphans', swatch: 'grey' },
    ],
    classOf: (id) => (depths[id] === -1 ? last + 1 : Math.min(depths[id] as number, last)),
  };
}

/** A page takes the first rule that any of its rows meets, or else `otherwise`. */
async function byRules(db: Database, from: string, rules: Rule[], otherwise: Paint['classes'][number]): Promise<Paint> {
  const cases = rules.map(([, , condition], index) => `WHEN ${condition} THEN ${index}`).join(' ');
  const size = (await db.one<{ size: number }>(`SELECT coalesce(max(id), 0) + 1 AS size FROM ${from}`))?.size ?? 0;
  const classes = new Uint8Array(size).fill(rules.length);
  const sql = `SELECT id, min(CASE WHEN false THEN 0 ${cases} ELSE ${rules.length} END) FROM ${from} GROUP BY id`;
  for await (const [ids, found] of db.integerBatches(sql))
    ids?.forEach((id, row) => {
      classes[id] = found?.[row] as number;
    });
  return {
    classes: [...rules.map(([name, swatch]) => ({ name, swatch })), otherwise],
    classOf: (id) => classes[id] ?? rules.length,
  };
}

function bySegment(site: Site): Promise<Paint> {
  const { segments } = site.rules;
  const rules = segments.map(
    ({ name }, index): Rule => [name, SEGMENT_SWATCHES[index] ?? 'plum', inSegment(site, name)],
  );
  const rest = rules.splice(SEGMENT_SWATCHES.length);
  if (rest.length > 0) rules.push(['Other segments', 'plum', rest.map(([, , condition]) => condition).join(' OR ')]);
  return byRules(site.db, 'report', rules, { name: 'In no segment', swatch: 'grey' });
}

export const PAINTS: Record<Exclude<Colouring, 'depth' | 'change'>, (site: Site) => Promise<Paint>> = {
  status: ({ db }) =>
    byRules(
      db,
      'report',
      [
        ['Could not be judged', 'pink', 'NOT is_judged'],
        ['5xx or no response', 'plum', 'status = 0 OR status >= 500'],
        ['4xx client error', 'red', 'status >= 400'],
        ['3xx redirect', 'orange', 'status >= 300'],
      ],
      { name: '2xx success', swatch: 'sky' },
    ),
  indexability: ({ db }) =>
    byRules(
      db,
      'report',
      [
        ['Error', 'red', `indexability IN ('no-response', 'server-error', 'client-error', 'other-status')`],
        ['Blocked by robots.txt', 'plum', `indexability = 'blocked'`],
        ['Noindex', 'pink', `indexability = 'noindex'`],
        ['Canonicalised', 'blue', `indexability = 'canonicalised'`],
        ['Redirect', 'orange', `indexability = 'redirect'`],
        ['Could not be judged', 'grey', 'NOT is_indexable'],
      ],
      { name: 'Indexable', swatch: 'sky' },
    ),
  severity: ({ db }) =>
    byRules(
      db,
      'findings JOIN report USING (url)',
      SEVERITY_SWATCHES.map((swatch, rank): Rule => {
        const severity = SEVERITIES[rank] as string;
        return [capitalised(severity), swatch, `severity = '${severity}'`];
      }),
      { name: 'Nothing to fix', swatch: 'grey' },
    ),
  segment: bySegment,
};

/** `db` is a comparison's, whose newer audit is the one on the map. */
export const byChange = (db: Database): Promise<Paint> =>
  byRules(
    db,
    'changes JOIN new_urls USING (url)',
    [
      ['Not in the earlier audit', 'blue', `change = 'url-added'`],
      ['Removed', 'plum', `change = 'url-removed'`],
      ['New findings', 'red', `change = 'new'`],
      ['Findings fixed', 'green', `change = 'fixed'`],
      ['Changed', 'orange', `change = 'field-changed'`],
      ['Not checked again', 'pink', `change = 'not-checked'`],
    ],
    { name: 'Unchanged', swatch: 'grey' },
  );
