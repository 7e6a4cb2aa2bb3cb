import { counted } from '../../src-shared/words.ts';
import type { Site } from '../analysis/site.ts';
import { resolveUrl } from '../page/references.ts';
import type { SitemapFault } from '../page/sitemap-details.ts';
import { originSql } from '../store/sql.ts';
import type { Check, Condition } from './check.ts';
import { aSitemap, sitemapsSought, wholeSite } from './conditions.ts';

const faultsOfKind = (kind: SitemapFault['kind']) => ({
  needs: [aSitemap],
  inspect: ({ sitemaps }: Site) =>
    sitemaps.flatMap(({ url, faults }) =>
      faults.filter((fault) => fault.kind === kind).map(({ detail }) => ({ url, evidence: detail })),
    ),
});

const everySitemap: Condition = ({ sitemaps }) =>
  sitemaps.every(
    ({ state, faults }) => state === 'read' && faults.every(({ kind }) => kind !== 'invalid' && kind !== 'too-large'),
  )
    ? null
    : 'a sitemap could not be read in full';

const LISTED = 'report JOIN (SELECT id, min(sitemap) AS sitemap FROM listed GROUP BY id) USING (id)';

export const sitemapChecks: Check[] = [
  {
    id: 'sitemaps/orphan',
    severity: 'medium',
    title: 'Page is in a sitemap, but no link leads to it',
    why: 'Visitors cannot reach it, and without links it rarely ranks.',
    fix: 'Link to it from a related page, or retire it.',
    needs: [aSitemap, wholeSite],
    sql: `SELECT id, 'Listed in ' || sitemap AS line FROM ${LISTED} WHERE is_indexable AND depth IS NULL`,
  },
  {
    id: 'sitemaps/non-indexable',
    severity: 'high',
    title: 'Sitemap lists a URL that cannot be indexed',
    why: 'The sitemap asks for indexing and the URL refuses it, so one of the two is wrong.',
    fix: 'List only final, indexable addresses, or repair the page.',
    needs: [aSitemap],
    sql: `
      SELECT id, indexability || CASE WHEN status <> 200 OR hops > 0 THEN ': ' || outcome ELSE '' END || '; listed in ' || sitemap AS line
      FROM ${LISTED} WHERE internal AND indexability <> 'indexable'`,
  },
  {
    id: 'sitemaps/page-unlisted',
    severity: 'low',
    title: 'Page is in no sitemap',
    why: 'Search engines learn of it, and of its changes, later than they could.',
    fix: 'Add it to a sitemap, or mark it noindex if it should not be found.',
    needs: [aSitemap, everySitemap],
    sql: `SELECT id, 'Indexable, but not listed' AS line FROM report WHERE is_indexable AND NOT in_sitemap AND NOT is_later_page`,
  },
  {
    id: 'sitemaps/none-found',
    severity: 'medium',
    title: 'No sitemap was found',
    why: 'Search engines must find every new or changed page by links alone.',
    fix: 'Publish an XML sitemap and name it in robots.txt.',
    needs: [sitemapsSought],
    inspect: ({ sitemaps }) =>
      sitemaps
        .filter(({ state }) => state === 'absent')
        .map(({ url, detail }) => ({ url, evidence: `robots.txt names none, and this address has none: ${detail}` })),
  },
  {
    id: 'sitemaps/unreachable',
    severity: 'high',
    title: 'Sitemap cannot be fetched',
    why: 'Search engines are pointed to a sitemap that they cannot read.',
    fix: 'Restore or unblock it, or stop naming it in robots.txt and the sitemap index.',
    needs: [sitemapsSought],
    inspect: ({ sitemaps }) =>
      sitemaps.filter(({ state }) => state === 'unreachable').map(({ url, detail }) => ({ url, evidence: detail })),
  },
  {
    id: 'sitemaps/invalid',
    severity: 'high',
    title: 'Sitemap is not valid',
    why: 'Search engines reject the file, or read only part of it.',
    fix: 'Generate it again as well-formed UTF-8 XML in the sitemaps.org format.',
    ...faultsOfKind('invalid'),
  },
  {
    id: 'sitemaps/untidy',
    severity: 'low',
    title: 'Sitemap is untidy',
    why: 'Its URLs could be read, but a stricter parser may refuse the file.',
    fix: 'Start the file with its XML declaration, and keep an index out of its own list.',
    ...faultsOfKind('untidy'),
  },
  {
    id: 'sitemaps/too-large',
    severity: 'high',
    title: 'Sitemap is too large',
    why: 'Search engines reject a sitemap with over 50,000 entries or 50 MiB.',
    fix: 'Split it, and list the parts in a sitemap index.',
    ...faultsOfKind('too-large'),
  },
  {
    id: 'sitemaps/bad-url',
    severity: 'medium',
    title: 'Sitemap entry has no valid address',
    why: 'Search engines skip the entry.',
    fix: 'Give each entry a full URL of under 2,048 characters.',
    ...faultsOfKind('bad-url'),
  },
  {
    id: 'sitemaps/out-of-scope',
    severity: 'medium',
    title: 'Sitemap lists URLs outside its own host or folder',
    why: 'Search engines may ignore those entries.',
    fix: 'List only URLs of the sitemap’s scheme and host, and keep it at the root or name it in robots.txt.',
    needs: [aSitemap],
    inspect: async ({ db, robots, sitemaps }) => {
      const strays = await db.all<{ sitemap: string; origin: string; count: number; example: string }>(`
        SELECT sitemap, ${originSql('url')} AS origin, count(DISTINCT id) AS count, min(url) AS example FROM listed JOIN urls USING (id)
        WHERE NOT starts_with(url, regexp_replace(split_part(sitemap, '?', 1), '[^/]*$', '')) GROUP BY ALL`);
      // A robots.txt authorises the sitemaps that it names, and those that these list, for its own origin.
      const childrenByUrl = new Map(sitemaps.map(({ url, children }) => [url, children]));
      const authorizedByOrigin = new Map(
        robots.map(({ file, parsed }) => {
          const named = new Set(parsed.sitemaps.flatMap((url) => resolveUrl(url, file.origin) ?? []));
          return [file.origin, named.union(new Set([...named].flatMap((url) => childrenByUrl.get(url) ?? [])))];
        }),
      );
      return strays.flatMap(({ sitemap, origin, count, example }) => {
        return authorizedByOrigin.get(origin)?.has(sitemap)
          ? []
          : { url: sitemap, evidence: `${counted(count, 'URL')}, such as ${example}` };
      });
    },
  },
  {
    id: 'sitemaps/not-in-robots',
    severity: 'low',
    title: 'robots.txt does not name the sitemap',
    why: 'Crawlers to which it was not submitted may never find it.',
    fix: 'Add a Sitemap: line with its full address.',
    needs: [aSitemap],
    inspect: ({ robots, sitemaps, siteUrl }) =>
      robots.some(({ parsed }) => parsed.sitemaps.length > 0)
        ? []
        : [
            {
              url: new URL('/robots.txt', siteUrl).href,
              evidence: `${sitemaps.find(({ state }) => state === 'read')?.url} is not named`,
            },
          ],
  },
  {
    id: 'sitemaps/lastmod-invalid',
    severity: 'low',
    title: 'Sitemap has invalid dates',
    why: 'Search engines stop trusting lastmod, and recrawl changed pages later.',
    fix: 'Write dates as 2027-01-31 or 2027-01-31T09:00:00Z, and none in the future.',
    ...faultsOfKind('lastmod-invalid'),
  },
  {
    id: 'sitemaps/lastmod-generated',
    severity: 'low',
    title: 'Sitemap dates are all “now”',
    why: 'They say nothing about what changed, so search engines ignore them.',
    fix: 'Give each page’s real date of change, or leave lastmod out.',
    ...faultsOfKind('lastmod-generated'),
  },
  {
    id: 'sitemaps/extension-invalid',
    severity: 'medium',
    title: 'Image, video or news entry is incomplete',
    why: 'Google skips the entry.',
    fix: 'Add the missing tags, and keep a news sitemap to 1,000 entries.',
    ...faultsOfKind('extension-invalid'),
  },
];
