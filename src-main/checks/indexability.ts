import { LAUNCH_REMINDER } from '../../src-shared/checks.ts';
import type { Site } from '../analysis/site.ts';
import { isNoindexRule } from '../page/compare-rendering.ts';
import { originOf } from '../page/references.ts';
import { expiryOf } from '../page/syntax.ts';
import type { Staging } from '../store/notes.ts';
import { type Check, marked, quote, when } from './check.ts';

export const GOOGLEBOT_BYTES = 2_000_000;

const placeName = (place: string) => (place === 'meta' ? 'a robots meta tag' : 'the X-Robots-Tag header');

const homeOf = ({ db, siteUrl }: Site) =>
  db.one<{ url: string; verdict: string | null; evidence: string }>(
    `SELECT home.url,
       CASE WHEN home.blocked THEN 'blocked' WHEN home.final IS NULL THEN 'redirect'
         WHEN NOT last.internal THEN NULL
         WHEN last.indexability = 'canonicalised' AND named.internal AND coalesce(named.indexability, 'indexable') = 'indexable' THEN 'indexable'
         ELSE last.indexability END AS verdict,
       verdict || coalesce(': ' || CASE verdict WHEN 'noindex' THEN last.robots WHEN 'canonicalised' THEN named.url ELSE home.outcome END, '') AS evidence
     FROM report home LEFT JOIN report last ON last.id = home.final LEFT JOIN report named ON named.id = last.canonical
     WHERE home.url = $url`,
    { url: `${originOf(siteUrl)}/` },
  );

export const blocksOf = ({ blanket, robotsRule }: Staging): string[] => [
  ...blanket.map((line) => line.replace(/^(\w+) (.*)/, (_, place, rules) => `${quote(rules)} in ${placeName(place)}`)),
  ...(robotsRule ? [`${robotsRule} in robots.txt`] : []),
];

const KNOWN_RULE =
  /^(all|none|(no)?(index|follow|archive|snippet|imageindex|translate|cache)|indexifembedded|nositelinkssearchbox|nopagereadaloud|noodp|noydir|noai|noimageai|max-(snippet|video-preview) ?: ?(-1|\d+)|max-image-preview ?: ?(none|standard|large))$/;

export const indexabilityChecks: Check[] = [
  {
    id: 'indexability/noindex',
    severity: 'info',
    title: 'Page is marked noindex',
    why: 'Search engines leave it out. That is often intended, and costly when it is not.',
    fix: 'If people should find the page, remove noindex from its robots meta tag or X-Robots-Tag header.',
    appliesTo: 'every-page',
    find: ({ directives }) =>
      directives.filter(isNoindexRule).map(({ rule, place }) => `${rule} in ${placeName(place)}`),
  },
  {
    id: 'indexability/home-excluded',
    severity: 'critical',
    title: 'Home page cannot be indexed',
    why: 'The site’s most important page is missing from search, even for its own name.',
    fix: 'Make home answer 200, with no noindex, no robots.txt block and no canonical to elsewhere.',
    needs: [async (site) => ((await homeOf(site))?.verdict ? null : 'the home page was not read')],
    inspect: async (site) => {
      const home = await homeOf(site);
      return home && home.verdict !== 'indexable' ? [home] : [];
    },
  },
  {
    id: LAUNCH_REMINDER,
    severity: 'high',
    title: 'Lift the staging block at launch',
    why: 'This audit set it aside. If it goes live with the site, search engines drop every page.',
    fix: 'On the day of the launch, remove the site-wide noindex and the robots.txt block, then audit the live site.',
    needs: [({ staging }) => (staging ? null : 'the site was not audited as if it were live')],
    inspect: ({ staging, siteUrl }) =>
      (staging ? blocksOf(staging) : []).map((evidence) => ({ url: siteUrl, evidence })),
  },
  {
    id: 'indexability/head-cut-short',
    severity: 'high',
    title: 'Stray content ends the head early',
    why: 'Parsers close the head at the first thing that does not belong there, and may ignore the tags after it.',
    fix: 'Move the stray element into the body, or put the title and link tags before it.',
    appliesTo: 'every-page',
    find: ({ headCut }) => (headCut ? [`The head ends at ${headCut.by}, before: ${headCut.lost.join(', ')}`] : []),
  },
  {
    id: 'indexability/html-truncated',
    severity: 'high',
    title: 'HTML is larger than Googlebot reads',
    why: 'Googlebot stops at 2 MB, so later text and links do not count.',
    fix: 'Move inline data, styles and images into files of their own, or split the page.',
    sql: `
      SELECT id, coalesce(detail, round(bytes / 1e6, 1) || ' MB') || ' of HTML' AS line FROM report
      WHERE internal AND is_page AND status = 200 AND (bytes > ${GOOGLEBOT_BYTES} OR error = 'too-large')`,
  },
  {
    id: 'indexability/nofollow',
    severity: 'medium',
    title: 'Page tells crawlers to follow none of its links',
    why: 'The pages that it links to get no value from it.',
    fix: 'Remove nofollow from the robots meta tag or header.',
    appliesTo: 'every-page',
    find: ({ directives }) =>
      when(
        directives.some(({ rule }) => rule === 'nofollow') && !directives.some(isNoindexRule),
        'nofollow for the whole page',
      ),
  },
  {
    id: 'indexability/conflicting-directives',
    severity: 'high',
    title: 'Robots directives contradict each other',
    why: 'The stricter one wins, which is often not the one intended.',
    fix: 'Keep one source of directives. A header or second plugin usually adds the other.',
    appliesTo: 'every-page',
    find: ({ directives }) => {
      const has = (...rules: string[]) => directives.find(({ rule }) => rules.includes(rule));
      return ['index', 'follow'].flatMap((rule) => {
        const [yes, no] = [has(rule), has(`no${rule}`, 'none')];
        return yes && no ? `${yes.rule} (${yes.place}) meets ${no.rule} (${no.place})` : [];
      });
    },
  },
  {
    id: 'indexability/unknown-directive',
    severity: 'medium',
    title: 'Robots directive is not understood',
    why: 'Search engines skip it, so it does not do what its author meant.',
    fix: 'Correct its spelling: noindex, not no-index.',
    appliesTo: 'every-page',
    recurs: true,
    find: ({ directives }) =>
      directives
        .filter(({ rule }) => !KNOWN_RULE.test(rule) && Number.isNaN(expiryOf(rule)))
        .map(({ rule }) => quote(rule)),
  },
  {
    id: 'indexability/expiring',
    severity: 'medium',
    title: 'Page is set to leave search results',
    why: 'After its unavailable_after date, Google drops it.',
    fix: 'Move or remove the date if the page should stay.',
    appliesTo: 'every-page',
    find: ({ directives }, { startedAt }) =>
      directives.filter(({ rule }) => expiryOf(rule) < Date.parse(startedAt) + 30 * 86_400_000).map(({ rule }) => rule),
  },
  {
    id: 'indexability/noindex-file',
    severity: 'info',
    title: 'File is marked noindex',
    why: 'It will not appear in search, or in image or video results.',
    fix: 'If people should find it, remove its X-Robots-Tag header.',
    sql: `SELECT id, content_type || ' with ' || robots AS line FROM report WHERE internal AND indexability = 'noindex' AND regexp_matches(content_type, '^(image|video)/|pdf$')`,
  },
  {
    id: 'indexability/noscript-in-head',
    severity: 'low',
    title: 'A noscript element can end the head early',
    why: 'Parsers that run no scripts close the head at its image or frame, and miss the tags after it.',
    fix: 'Move it into the body, or after the canonical and hreflang tags.',
    appliesTo: 'every-page',
    find: marked('afterNoscript'),
  },
  {
    id: 'indexability/bad-base',
    severity: 'medium',
    title: 'The base address is faulty',
    why: 'Relative links and files may resolve to the wrong place.',
    fix: 'Keep one base element, with a valid address.',
    appliesTo: 'every-page',
    find: ({ marks: { bases = [] }, url }) =>
      new Set(bases.map((href) => URL.parse(href, url)?.href)).size > 1 || bases.some((href) => !URL.parse(href, url))
        ? bases.map((href) => `base href="${href}"`)
        : [],
  },
];
