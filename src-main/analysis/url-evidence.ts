import type { References, SitemapFile, UrlEvidence } from '../../src-shared/audit.ts';
import type { PageFacts } from '../page/facts.ts';
import { Kind } from '../page/references.ts';
import type { Reader } from './link-pages.ts';
import type { Site } from './site.ts';

const MAX_HOPS = 50;
const MAX_REFERENCES = 200;

const KIND_NAMES = new Map<number, string>(Object.entries(Kind).map(([name, kind]) => [kind, name]));

type Hop = UrlEvidence['chain'][number] & { id: number; next: number | null };
const HOP = 'SELECT id, url, status, error, redirect_to AS next FROM report';

async function chainFrom(db: Reader, first: Hop): Promise<UrlEvidence['chain']> {
  const hops = [first];
  for (let last = first; last.next !== null && hops.length <= MAX_HOPS;) {
    last = (await db.one<Hop>(`${HOP} WHERE id = ${last.next}`)) as Hop;
    const loops = hops.some(({ id }) => id === last.id);
    hops.push(last);
    if (loops) break;
  }
  return hops.length > 1 ? hops.map(({ url, status, error }) => ({ url, status, error })) : [];
}

/** Empty for a URL that the crawl never met. */
export async function evidenceOf(db: Reader, url: string): Promise<UrlEvidence> {
  const first = await db.one<Hop>(`${HOP} WHERE url = $url`, { url });
  const id = first?.id ?? 0;
  const [chain, response, page, hreflang, listed] = await Promise.all([
    first ? chainFrom(db, first) : [],
    db.one<{ headers: string | null }>(`SELECT headers FROM responses WHERE id = ${id}`),
    db.one<{ facts: string | null }>(`SELECT facts FROM pages WHERE id = ${id}`),
    db.all<UrlEvidence['hreflang'][number]>(`
      SELECT code, url, status, inSitemap FROM (
        SELECT target, coalesce(text, '') AS code, false AS inSitemap FROM links LEFT JOIN texts ON anchor = id WHERE source = ${id} AND kind = ${Kind.hreflang}
        UNION SELECT target, code, true FROM alternates WHERE source = ${id}
      ) JOIN report ON id = target ORDER BY code, url, inSitemap`),
    db.all<{ sitemap: string }>(`SELECT DISTINCT sitemap FROM listed WHERE id = ${id} ORDER BY sitemap`),
  ]);
  const facts: Partial<PageFacts> = JSON.parse(page?.facts || '{}');
  const { structuredData = [], jsonLdErrors = [], lang = null, openGraph = {} } = facts;
  const headers = JSON.parse(response?.headers ?? 'null');
  return {
    chain,
    headers,
    structuredData,
    jsonLdErrors,
    hreflang,
    lang,
    openGraph,
    sitemaps: listed.map(({ sitemap }) => sitemap),
  };
}

/** What a URL uses or names, or with `inward`, what uses or names it. */
export async function referencesOf(db: Reader, url: string, inward: boolean): Promise<References> {
  const [near, far] = inward ? ['target', 'source'] : ['source', 'target'];
  const found = await db.one<{ id: number }>('SELECT id FROM report WHERE url = $url', { url });
  const rows = await db.all<{ url: string; kind: number; status: number | null; total: number }>(`
    SELECT url, kind, status, count(*) OVER () AS total
    FROM (SELECT DISTINCT ${far} AS id, kind FROM links WHERE ${near} = ${found?.id ?? 0} AND kind <> ${Kind.link}) JOIN report USING (id)
    ORDER BY kind, position LIMIT ${MAX_REFERENCES}`);
  return {
    total: rows[0]?.total ?? 0,
    rows: rows.map(({ url, kind, status }) => ({ url, status, kind: KIND_NAMES.get(kind) ?? '' })),
  };
}

export async function sitemapFiles({ db, sitemaps }: Site): Promise<SitemapFile[]> {
  const counts = await db.all<{ sitemap: string; urls: number }>(
    'SELECT sitemap, count(DISTINCT id) AS urls FROM listed GROUP BY sitemap',
  );
  const listed = new Map(counts.map(({ sitemap, urls }) => [sitemap, urls]));
  return sitemaps
    .filter(({ state }) => state !== 'absent')
    .map(({ url, state, detail, children }) => ({
      url,
      fault: state === 'read' ? null : detail,
      urls: listed.get(url) ?? 0,
      children: children.length,
    }));
}
