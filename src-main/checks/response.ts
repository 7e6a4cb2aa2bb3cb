import { type Circumstances, wordsIn } from '../analysis/site.ts';
import { pathAndQueryOf } from '../page/references.ts';
import { literal } from '../store/sql.ts';
import { type Check, type Page, quote, when } from './check.ts';
import { probes } from './conditions.ts';
import { urlsWhere } from './queries.ts';

const FEW_WORDS = 150;

// A bare number is no phrase: "Peugeot 404" and "404 Main Street" are pages like any other.
const BARE_404 = /(^|[|–—:-] )404( ?[|–—:!.-]|$)/;

export function soft404Signs(page: Page, site: Circumstances): string[] {
  const { state, siteUrl } = site;
  const isHome = page.url === siteUrl || /^\/(index\.\w+)?$/.test(pathAndQueryOf(page.url));
  if (page.words >= FEW_WORDS || isHome || page.isShell) return [];
  const says = (text: string) =>
    BARE_404.test(text) ||
    wordsIn(site, 'notFoundPhrases').some((words) => text.toLowerCase().replace("'", '’').includes(words));
  const phrase = [page.titles[0], page.h1s.find(Boolean)].find((text) => text && says(text));
  if (phrase) return [`It answers 200, but says ${quote(phrase)}`];
  return when(
    page.textHash === state.probes?.missingPage?.hash,
    'It has the same text as an address that cannot exist',
  );
}

export const responseChecks: Check[] = [
  {
    id: 'response/internal-4xx',
    severity: 'high',
    title: 'Page is missing or refused (4xx)',
    why: 'Visitors get an error, and search engines drop the address together with the value of its links.',
    fix: 'Restore the page, redirect it to its closest replacement, or remove the links to it.',
    sql: urlsWhere('page.is_judged AND page.status BETWEEN 400 AND 499', `'Answers ' || page.status`),
  },
  {
    id: 'response/internal-5xx',
    severity: 'critical',
    title: 'Page fails with a server error (5xx)',
    why: 'Nobody can read the page, and repeated server errors make search engines crawl the whole site less.',
    fix: 'Look up the address in the server’s error log and repair the cause.',
    sql: urlsWhere(
      'page.is_judged AND page.status BETWEEN 500 AND 599',
      `'Answers ' || page.status || ', also on a calm retry'`,
    ),
  },
  {
    id: 'response/timeout',
    severity: 'high',
    title: 'Page does not answer in time',
    why: 'Visitors and crawlers give up before the page arrives.',
    fix: 'Find the slow query or outside call behind the page, and cache or remove it.',
    sql: urlsWhere(`page.error = 'timeout'`, `'Twice, ' || page.detail`),
  },
  {
    id: 'response/connection-failed',
    severity: 'high',
    title: 'Page gives no usable response',
    why: 'The connection fails or the answer cannot be decoded, so the page is as good as gone.',
    fix: 'Check the host name, the firewall and the server’s log for this address.',
    sql: urlsWhere(
      `page.is_judged AND page.status = 0 AND page.error NOT IN ('timeout', 'certificate')`,
      `page.error || ' (' || page.detail || ')'`,
    ),
  },
  {
    id: 'response/bot-wall',
    severity: 'high',
    title: 'A firewall’s challenge answered instead of the page',
    why: 'The page could not be audited, and crawlers that the firewall does not know cannot read it either.',
    fix: 'Allow Sitewalk’s user agent or your IP address in the firewall, and confirm that search engines are allowed.',
    sql: urlsWhere(`page.error = 'bot-wall'`, `'A challenge page with status ' || page.status`),
  },
  {
    id: 'response/malformed',
    severity: 'medium',
    title: 'Response is not valid HTTP',
    why: 'Browsers may forgive it, but stricter clients and proxies reject the page.',
    fix: 'Find the header with the stray character or line break, and correct the code that sets it.',
    sql: urlsWhere(`page.error = 'malformed'`, 'page.detail'),
  },
  {
    id: 'response/soft-404',
    severity: 'high',
    title: 'Error page answers 200 (soft 404)',
    why: 'The status says that all is well, so the dead address stays in links and wastes crawls.',
    fix: 'Answer 404 or 410 for content that is gone, or redirect to a real replacement.',
    find: soft404Signs,
  },
  {
    id: 'response/crawler-refused',
    severity: 'high',
    title: 'Server turned the crawler away',
    why: 'A fifth or more of the requests were refused, so this audit is partial, and search engines may meet the same.',
    fix: 'Allow Sitewalk in the firewall or crawl more slowly, and check the rules for search engines.',
    sql: ({ siteUrl }) => `
      SELECT (SELECT id FROM urls WHERE url = ${literal(siteUrl)}) AS id,
        count(*) FILTER (status IN (403, 429)) || ' of ' || count(*) || ' requests ended in 403 or 429, so the audit is partial' AS line
      FROM report WHERE internal AND status IS NOT NULL HAVING count(*) >= 20 AND count(*) FILTER (status IN (403, 429)) * 5 >= count(*)`,
  },
  {
    id: 'response/catch-all-200',
    severity: 'medium',
    title: 'Addresses that do not exist answer 200',
    why: 'Mistyped and removed addresses look like pages, so broken links stay hidden and get indexed.',
    fix: 'Answer 404 for addresses that have no content.',
    needs: [probes],
    inspect: ({ state, siteUrl }) => {
      const page = state.probes?.missingPage;
      const how = page?.url.includes('/sitewalk-probe-') ? 'answers 200' : `redirects to ${page?.url}`;
      return page && !page.noindex ? [{ url: siteUrl, evidence: `A made-up address ${how}` }] : [];
    },
  },
  {
    id: 'response/unusual-status',
    severity: 'low',
    title: 'Linked URL answers with an unusual success status',
    why: 'Search engines index only what answers 200.',
    fix: 'Answer 200 with content, or stop linking to it.',
    sql: urlsWhere(
      'page.is_judged AND page.status BETWEEN 201 AND 299 AND page.inlinks > 0',
      `'Answers ' || page.status`,
    ),
  },
  {
    id: 'response/wrong-type',
    severity: 'medium',
    title: 'Page is not sent as HTML',
    why: 'Browsers may show its source or download it, and search engines may not read it as a page.',
    fix: 'Send Content-Type: text/html.',
    sql: `SELECT id, 'It starts with an HTML doctype, but is sent as ' || coalesce(content_type, 'no type at all') AS line FROM report WHERE internal AND holds_html AND is_linked`,
  },
];
