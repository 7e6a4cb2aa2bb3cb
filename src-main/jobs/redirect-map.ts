import type { ProposedRedirect, RedirectProposal } from '../../src-shared/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { gapIn, type Site } from '../analysis/site.ts';
import { pathAndQueryOf, siteOf } from '../page/references.ts';
import { getLiveOrigin } from './live-site.ts';
import { type Described, type Likeness, type Match, matchPages } from './page-matcher.ts';
import { originNamed } from './spelling.ts';

interface Item extends Described {
  id: number;
  url: string;
}

export const PROPOSAL_COLUMNS = ['from', 'to', 'confidence', 'suggestion', 'runner_up', 'basis'].map((name) => ({
  name,
  type: 'text' as const,
}));

const isOn = (site: Site) => (row: { url: string }) => siteOf(row.url) === siteOf(site.siteUrl);

/** Pages and linked files, such as PDFs, that stand for themselves. */
async function itemsOf(site: Site, condition: string): Promise<Item[]> {
  const rows = await site.db.all<Omit<Item, 'path'>>(`
    SELECT id, url, coalesce(r.title, r.h1, '') AS title, sketch,
      coalesce(CASE WHEN is_html THEN r.text_hash ELSE (hash(content_type, bytes) >> 12)::BIGINT * sign(bytes) END, 0) AS hash
    FROM report r LEFT JOIN pages USING (id) WHERE internal AND is_linked AND status = 200 AND ${condition} ORDER BY position`);
  return rows.filter(isOn(site)).map((row) => ({ ...row, path: pathAndQueryOf(row.url) }));
}

function basisOf({ text, title, slug }: Likeness): string {
  const part = (name: string, value: number | null) =>
    value === null || value < 0.05 ? [] : value > 0.995 ? `same ${name}` : `${name} ${Math.round(value * 100)}% alike`;
  return [part('content', text), part('title', title), part('slug', slug)].flat().join(', ');
}

/** Proposes a target on the new site for every address that works on the old one. `liveSite` overrides its stored live origin. */
export async function proposeRedirects(old: Site, now: Site, liveSite?: string): Promise<RedirectProposal> {
  const targetOrigin = liveSite ? originNamed(liveSite) : await getLiveOrigin(now);
  const staysOnHost = siteOf(`${targetOrigin}/`) === siteOf(old.siteUrl);
  const [sources, targets, aliases, answering] = await Promise.all([
    itemsOf(
      old,
      `redirect_to IS NULL AND (canonical IS NULL OR canonical = id OR canonical NOT IN (SELECT id FROM report WHERE is_indexable))`,
    ),
    itemsOf(now, `indexability = 'indexable'`),
    // Old redirects and variants go straight to where their page goes, or the move would make chains of them.
    old.db.all<{ url: string; main: number }>(`
      SELECT r.url, CASE WHEN named.is_indexable THEN named.id ELSE last.id END AS main
      FROM report r JOIN report last ON last.id = r.final LEFT JOIN report named ON named.id = last.canonical
      WHERE r.internal AND r.is_linked AND last.status = 200 AND main <> r.id ORDER BY r.position`),
    now.db.all<{ url: string }>('SELECT url FROM report WHERE internal AND status = 200'),
  ]);
  if (sources.length === 0) throw new UserError('The audit of the old site has no pages.');
  if (targets.length === 0)
    throw new UserError(
      'The audit of the new site has no indexable pages; if it is a staging site, audit it as if it were live.',
    );

  const matches = await matchPages(sources, targets);
  const urlOf = (likeness?: Likeness) => (likeness ? targetOrigin + targets[likeness.target]?.path : null);
  const rowFor = ({ url, path }: Item, { confidence, best, second }: Match): ProposedRedirect => {
    if (path === '/')
      return {
        from: url,
        to: `${targetOrigin}/`,
        confidence: 'high',
        suggestion: `${targetOrigin}/`,
        runner_up: null,
        basis: 'the home page',
      };
    if (!best || confidence === 'none')
      return { from: url, to: null, confidence, suggestion: null, runner_up: null, basis: 'no page is like it' };
    const isSure = confidence === 'high';
    const runnerUp = !isSure && second && second.score > best.score / 2 ? urlOf(second) : null;
    return {
      from: url,
      to: isSure ? urlOf(best) : null,
      confidence,
      suggestion: urlOf(best),
      runner_up: runnerUp,
      basis: basisOf(best),
    };
  };
  const rowOfId = new Map(sources.map((item, index) => [item.id, rowFor(item, matches[index] as Match)]));
  const live = new Set(staysOnHost ? answering.filter(isOn(now)).map(({ url }) => pathAndQueryOf(url)) : []);
  const aliasRows = aliases.filter(isOn(old)).flatMap(({ url, main }): ProposedRedirect | [] => {
    const row = rowOfId.get(main);
    if (!row) return [];
    const path = pathAndQueryOf(row.from);
    const stays = live.has(path) && {
      to: targetOrigin + path,
      suggestion: targetOrigin + path,
      confidence: 'high' as const,
      runner_up: null,
    };
    return { ...row, ...stays, from: url, basis: `stands for ${path}` };
  });

  // A rule sees the path alone, so one row serves for http://, https:// and www.
  const byPath = new Map<string, ProposedRedirect>();
  for (const row of [...rowOfId.values(), ...aliasRows])
    if (!byPath.has(pathAndQueryOf(row.from))) byPath.set(pathAndQueryOf(row.from), row);
  // An address that the new site answers must not be redirected away.
  const rows = [...byPath].flatMap(([path, row]) => (live.has(path) ? [] : row));
  const order = ['medium', 'low', 'none', 'high'];
  const [oldGap, newGap] = await Promise.all([gapIn(old), gapIn(now)]);
  return {
    rows: rows.sort((a, b) => order.indexOf(a.confidence) - order.indexOf(b.confidence)),
    unchanged: byPath.size - rows.length,
    targetOrigin,
    warnings: [
      ...(oldGap ? [`Old URLs may be missing, since in the old audit ${oldGap}.`] : []),
      ...(newGap ? [`Better targets may be missing, since in the new audit ${newGap}.`] : []),
    ],
  };
}
