import { findNearDuplicates, type Sketches } from '../analysis/near-duplicates.ts';
import type { Site } from '../analysis/site.ts';
import { similarity } from '../page/text-profile.ts';
import type { Check, Finding } from './check.ts';
import { duplicatesOf, isRepeated } from './queries.ts';

interface Candidate {
  url: string;
  hash: number;
  words: number;
  sketch: Uint8Array;
  group: number;
}

const MAX_COMPARISONS = 30;

/** Copies among the indexable pages whose URLs agree in `key`, and that are not of one `group`. */
const copiesWithin =
  (key: string, group: string) =>
  async ({ db, limits }: Site): Promise<Finding[]> => {
    const sets = await db.all<{ pages: Candidate[] }>(`
      WITH related AS (
        SELECT id, url, ${key} AS key, ${group} AS own FROM report WHERE is_indexable AND words > 0 AND NOT is_shell AND ${isRepeated(key)}
        QUALIFY min(own) OVER (PARTITION BY key) <> max(own) OVER (PARTITION BY key))
      SELECT list({url: url, hash: text_hash::DOUBLE, words: words, sketch: sketch, "group": own} ORDER BY length(url), url) AS pages
      FROM related JOIN pages USING (id) GROUP BY key`);
    const areAlike = (a: Candidate, b: Candidate) =>
      a.group !== b.group &&
      (a.hash === b.hash ||
        (Math.min(a.words, b.words) >= 50 && similarity(a.sketch, b.sketch) * 100 >= limits.nearDuplicatePercent));
    return sets.flatMap(({ pages }) => {
      const partners = new Map<Candidate, Candidate>();
      const firsts = new Map(pages.toReversed().map((page) => [page.hash, page]));
      for (const page of pages) {
        const partner = [firsts.get(page.hash) ?? page, ...pages.slice(0, MAX_COMPARISONS)].find((other) =>
          areAlike(page, other),
        );
        if (partner) partners.set(page, partner).set(partner, partners.get(partner) ?? page);
      }
      return [...partners].map(([{ url }, partner]) => ({ url, evidence: `A copy of ${partner.url}` }));
    });
  };

async function nearCopies({ db, limits }: Site): Promise<Finding[]> {
  // Exact copies go in as one, so that they are not each other's partner.
  const texts = `(SELECT text_hash, min(position) AS first FROM report WHERE is_indexable AND words >= 50 GROUP BY text_hash)`;
  const among = `IN (SELECT unnest(from_json($indexes, '["INTEGER"]')))`;
  const sketches: Sketches = (only) =>
    db.batches(
      `SELECT position AS "index", alternates AS "group", sketch FROM pages JOIN report USING (id) WHERE position ${only ? among : `IN (SELECT first FROM ${texts})`}`,
      only && { indexes: JSON.stringify(only) },
    );
  const { size = 1 } = (await db.one<{ size: number }>('SELECT count(*) + 1 AS size FROM report')) ?? {};
  const found = await findNearDuplicates(sketches, size, limits.nearDuplicatePercent / 100);
  if (found.size === 0) return [];
  const pages = await db.all<{ first: number; position: number; url: string }>(
    `SELECT first, position, url FROM report JOIN ${texts} USING (text_hash) WHERE is_indexable AND first ${among}`,
    { indexes: JSON.stringify([...found.keys()]) },
  );
  const urls = new Map(pages.map(({ position, url }) => [position, url]));
  return pages.map(({ first, url }) => {
    const { partner = 0, similarity = 0 } = found.get(first) ?? {};
    return { url, evidence: `About ${Math.min(99, Math.round(similarity * 100))}% the same as ${urls.get(partner)}` };
  });
}

export const duplicateChecks: Check[] = [
  {
    id: 'duplicates/exact',
    severity: 'high',
    title: 'Page has the same text as another',
    why: 'Search engines index one of the copies, of their own choosing, and links are split between them.',
    fix: 'Redirect the copies to one address, or name it as their canonical.',
    sql: duplicatesOf('CASE WHEN words > 0 AND NOT is_shell THEN text_hash END', 'twins', `'Same main text as '`),
  },
  {
    id: 'duplicates/near',
    severity: 'medium',
    title: 'Page has nearly the same text as another',
    why: 'Pages this alike compete for the same searches, and often only one is indexed.',
    fix: 'Merge them, name one as the canonical, or give each content of its own.',
    inspect: nearCopies,
  },
  {
    id: 'duplicates/url-variants',
    severity: 'medium',
    title: 'Page answers under several spellings of its address',
    why: 'Case, a trailing slash, an index file, www. or the scheme make copies that compete.',
    fix: 'Redirect the other spellings to one, and link only to that.',
    inspect: copiesWithin(
      `regexp_replace(lower(split_part(url, '?', 1)), '^https?://(www[.])?|/((index|default)[.][a-z]+)?$', '', 'g') || '?' || split_part(url, '?', 2)`,
      'id',
    ),
  },
  {
    id: 'duplicates/parameters',
    severity: 'medium',
    title: 'Parameters make copies of a page',
    why: 'Sorting, filter or tracking parameters each give the same content a new address.',
    fix: 'Name the address without them as the canonical.',
    inspect: copiesWithin(`split_part(url, '?', 1)`, 'series'),
  },
];
