import { counted } from '../../src-shared/words.ts';
import { areInSameFamily, getUrlPattern, LANGUAGE_PARAMETER } from '../crawl/traps/url-patterns.ts';
import { pathAndQueryOf, withoutQuery } from '../page/references.ts';
import type { SessionParameter } from '../store/notes.ts';
import { type Check, type Finding, type Page, when } from './check.ts';
import { followedLinks } from './conditions.ts';
import { FACTS_WITHOUT_STRUCTURED_DATA, urlsWhere } from './queries.ts';

interface Row {
  id: number;
  url: string;
  parent: number | null;
  isCut: boolean | null;
}

const MANY_FAMILIES = 5;

const pathOf = (url: string) => withoutQuery(pathAndQueryOf(url));

const inPath =
  (isFaulty: (path: string) => boolean) =>
  ({ url }: Page) =>
    when(isFaulty(pathOf(url)), pathOf(url));

const withParameter = (pattern: string, condition: string) =>
  urlsWhere(
    `regexp_matches(page.url, '(?i)${pattern}') AND ${condition}`,
    `'It has ' || regexp_extract(page.url, '(?i)${pattern}', 1)`,
  );

const SESSION_ID = '[?&;](jsessionid|phpsessid|sessionid|sid)=[^&;]{16,}';

function describeSessionParameter({ kind, name, exampleValue, sourceUrl }: SessionParameter): Finding {
  const component =
    kind === 'segment' ? `the path segment after ${name}` : name ? `the parameter ${name}` : 'the query string';
  return {
    url: sourceUrl,
    evidence: `The site keeps giving new values to ${component}, such as ${exampleValue}, for the same pages. Each page is reported once, without it`,
  };
}

/** Parameters that select a page of a listing, a record or a translation. */
const NON_FILTER_PARAMETER = `p|paged?|start|offset|id|${LANGUAGE_PARAMETER}`;

export const urlChecks: Check[] = [
  {
    id: 'urls/crawl-trap',
    severity: 'high',
    title: 'Page leads into endless URLs (crawl trap)',
    why: 'Crawlers spend their visits on addresses with nothing new, and reach real pages later.',
    fix: 'Correct the relative link, end the calendar where its content ends, or disallow filter combinations in robots.txt.',
    needs: [followedLinks],
    inspect: async ({ db }) => {
      if (!(await db.one(`SELECT 1 FROM report WHERE not_crawled = 'trap' LIMIT 1`))) return [];
      const rows = await db.all<Row>(`
        SELECT id, url, CASE WHEN depth IS NOT NULL OR not_crawled = 'trap' THEN found_on END AS parent, not_crawled = 'trap' AS isCut
        FROM report WHERE internal AND is_page ORDER BY position`);
      const byId = new Map(rows.map((row) => [row.id, row]));
      // Rows come shallowest first, so a parent's first kinsman is known before its children ask.
      const firsts = new Map<Row, Row>();
      const cuts = new Map<Row, Row[]>();
      for (const row of rows) {
        const parent = byId.get(row.parent ?? 0);
        const first =
          parent && (row.isCut || areInSameFamily(parent.url, row.url)) ? (firsts.get(parent) ?? parent) : row;
        firsts.set(row, first);
        if (row.isCut && first !== row) cuts.get(first)?.push(row) ?? cuts.set(first, [row]);
      }
      // Many families behind one page are one trap, as with filters written as folders.
      const behind = new Map<number | null, Row[]>();
      for (const first of cuts.keys()) behind.get(first.parent)?.push(first) ?? behind.set(first.parent, [first]);
      for (const [id, families] of behind) {
        const feeder = byId.get(id ?? 0);
        if (!feeder || families.length < MANY_FAMILIES) continue;
        cuts.set(
          feeder,
          [feeder, ...families].flatMap((first) => cuts.get(first) ?? []),
        );
        for (const first of families) cuts.delete(first);
      }
      // So are many families of one URL pattern, as with a serial number in every link.
      for (const families of Map.groupBy(cuts.keys(), ({ url }) => getUrlPattern(url)).values()) {
        if (families.length < MANY_FAMILIES) continue;
        const cutRows = families.flatMap((first) => cuts.get(first) ?? []);
        for (const first of families) cuts.delete(first);
        cuts.set(families[0] as Row, cutRows);
      }
      return [...cuts].map(([first, cut]) => {
        const feeder = byId.get(first.parent ?? 0);
        const ending = `The crawl was cut off at ${counted(cut.length, 'URL')}, such as ${cut[0]?.url}`;
        return { url: first.url, evidence: feeder ? `${ending}; the way in is on ${feeder.url}` : ending };
      });
    },
  },
  {
    id: 'urls/uppercase',
    severity: 'low',
    title: 'Address has capital letters',
    why: 'People and other sites get the case wrong, which makes copies or 404s.',
    fix: 'Use lower case for new pages. Change old ones only with a 301.',
    find: inPath((path) => /[A-Z]/.test(path) && /[A-Z]/.test(path.replace(/%[\da-f]{2}/gi, ''))),
  },
  {
    id: 'urls/underscores',
    severity: 'info',
    title: 'Address joins words with underscores',
    why: 'Google recommends hyphens, which it reads as spaces.',
    fix: 'Use hyphens for new pages. Old ones are not worth moving.',
    find: inPath((path) => /[a-z\d]_[a-z\d]/i.test(path)),
  },
  {
    id: 'urls/spaces',
    severity: 'low',
    title: 'Address has spaces',
    why: 'They turn into %20, and cut the link short when it is pasted.',
    fix: 'Use hyphens, and redirect the old address.',
    find: inPath((path) => path.includes('%20')),
  },
  {
    id: 'urls/double-slash',
    severity: 'low',
    title: 'Address has a double slash',
    why: 'It is usually a slip in building links, and makes a copy of the real page.',
    fix: 'Correct the links, and redirect to the single slash.',
    find: inPath((path) => path.includes('//')),
  },
  {
    id: 'urls/repeating-path',
    severity: 'medium',
    title: 'A folder repeats in the address',
    why: 'That is the mark of a relative link that adds to itself without end.',
    fix: 'Make the link start with /, and answer 404 for such addresses.',
    inspect: async ({ db }) => {
      const rows = await db.all<{ url: string }>(
        `SELECT url FROM report WHERE internal AND is_page AND status IS NOT NULL AND len(string_split(url, '/')) > 5`,
      );
      return rows.flatMap(({ url }) => {
        const names = pathOf(url)
          .split('/')
          .filter((name) => /\D/.test(name));
        const repeated = names.find((name) => names.filter((other) => other === name).length >= 3);
        return repeated ? { url, evidence: `“${repeated}” occurs three times or more` } : [];
      });
    },
  },
  {
    id: 'urls/too-long',
    severity: 'info',
    title: 'Address is very long',
    why: 'It is hard to read, share and remember.',
    fix: 'Keep new addresses to the few words that name the page.',
    find: ({ url }, { limits }) => {
      const length =
        url.length > limits.maxUrlLength ? url.replace(/%[89ab][\da-f]/gi, '').replace(/%[\da-f]{2}/gi, '.').length : 0;
      return when(length > limits.maxUrlLength, `${length} characters`);
    },
  },
  {
    id: 'urls/tracking',
    severity: 'medium',
    title: 'Internal link carries campaign parameters',
    why: 'It overwrites the visitor’s real source in analytics, and makes a copy of the page.',
    fix: 'Remove the parameters from internal links.',
    sql: withParameter('[?&](utm_[a-z]+|gclid|fbclid|msclkid)=', 'page.inlinks > 0'),
  },
  {
    id: 'urls/session-id',
    severity: 'high',
    title: 'Address contains a session id',
    why: 'Each visit makes new copies of the site, and a shared link may hand over the session.',
    fix: 'Keep sessions in cookies only.',
    inspect: async ({ db, state }) => [
      ...(state.sessionParameters ?? []).map(describeSessionParameter),
      ...(await db.all<Finding>(
        `SELECT url, line AS evidence FROM (${withParameter(SESSION_ID, 'true')}) JOIN urls USING (id)`,
      )),
    ],
  },
  {
    id: 'urls/facet-explosion',
    severity: 'medium',
    title: 'Filters make a great many indexable URLs',
    why: 'Their combinations take up crawling and compete with the category itself.',
    fix: 'Keep the few that people search for indexable, and disallow or canonicalise the rest.',
    sql: ({ limits }) => `
      SELECT arg_min(id, (length(url), url)) AS id, count(DISTINCT id) || ' indexable URLs vary in ' || array_to_string(list_sort(list(DISTINCT name) FILTER (is_filter)), ', ') AS line
      FROM (
        SELECT *, name <> '' AND NOT regexp_full_match(lower(name), '${NON_FILTER_PARAMETER}')
          AND (min(pair) OVER same <> max(pair) OVER same OR count(*) OVER same < count(DISTINCT id) OVER (PARTITION BY path)) AS is_filter
        FROM (SELECT id, url, path, pair, split_part(pair, '=', 1) AS name FROM (
          SELECT id, url, split_part(url, '?', 1) AS path, unnest(string_split(split_part(url, '?', 2), '&')) AS pair FROM report
          WHERE is_indexable AND path IN (SELECT split_part(url, '?', 1) FROM report WHERE is_indexable AND contains(url, '?'))))
        WINDOW same AS (PARTITION BY path, name))
      GROUP BY path HAVING count(DISTINCT id) FILTER (is_filter) >= ${limits.minFacetUrls} AND count(DISTINCT name) FILTER (is_filter) >= 2`,
  },
  {
    id: 'urls/site-search',
    severity: 'medium',
    title: 'Search results page is indexable',
    why: 'Anyone can make such pages with any words in them, and search engines count them as low quality.',
    fix: 'Mark result pages noindex.',
    inspect: async ({ db }) => {
      const pages = await db.all<{ url: string }>(`SELECT url FROM report WHERE is_indexable AND contains(url, '?')`);
      if (pages.length === 0) return [];
      const rows = await db.all<{ form: string }>(
        `SELECT DISTINCT unnest(${FACTS_WITHOUT_STRUCTURED_DATA} ->> '$.marks.searchForms[*]') AS form FROM pages WHERE contains(facts, '"searchForms"')`,
      );
      const forms = new Set(rows.map(({ form }) => form));
      return pages.flatMap(({ url }) => {
        const field = [...new URL(url).searchParams].find(
          ([name, value]) => value && forms.has(`${withoutQuery(url)}?${name}`),
        );
        return field ? { url, evidence: `A search for “${field[1]}”` } : [];
      });
    },
  },
];
