import { SKIP_REASONS, type SkipReason } from '../../src-shared/audit.ts';
import type { Problem } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { Scope } from '../crawl/scope.ts';
import { FAILURES, type FailureCause } from '../fetch/result.ts';
import { originOf, pathAndQueryOf } from '../page/references.ts';
import { type Site, UNREAD_REASONS } from './site.ts';

/** The end of a URL's redirect chain, or the URL itself if the chain is a loop. */
interface FinalResponse {
  url: string;
  status: number | null;
  error: string | null;
  detail: string | null;
  contentType: string | null;
  skipReason: SkipReason | null;
  isLoop: boolean;
  isInternal: boolean;
}

const FINAL_RESPONSES = `
  SELECT entry.url AS entryUrl, entry.position, entry.depth, entry.in_sitemap, entry.status IS NOT NULL AS isFetched,
    last.url, last.status, last.error, last.detail, last.content_type AS contentType, last.not_crawled AS skipReason,
    entry.final IS NULL AS isLoop, last.internal AS isInternal, last.is_html AS isRead
  FROM report entry JOIN report last ON last.id = coalesce(entry.final, entry.id) WHERE entry.internal`;

/** Selects the most frequent kind of response among the entries that meet `condition`, with its first URL. */
const selectMostFrequent = (condition: string) => `
  FROM (${FINAL_RESPONSES}) WHERE ${condition}
  QUALIFY row_number() OVER (PARTITION BY status, error, skipReason, isLoop ORDER BY position) = 1
  ORDER BY count(*) OVER (PARTITION BY status, error, skipReason, isLoop) DESC, position LIMIT 1`;

const ALLOW_CRAWLER = 'Ask the site’s owner to allow this computer’s IP address or Sitewalk’s user agent';
const RETRY_LATER = 'Audit again once the server works.';

const ERROR_ADVICE: Record<string, string> = {
  'bot-wall': `${ALLOW_CRAWLER}.`,
  timeout: 'Raise the time to first byte limit, or audit again later.',
  'render-timeout': 'Raise the render timeout.',
  'request-failed': RETRY_LATER,
  unconfirmed: RETRY_LATER,
};

function describeErrorStatus(url: string, status: number): Problem {
  const cause = `${url} answered ${status}.`;
  const remedy = { kind: 'give-credentials' } as const;
  if (status === 401) return { message: `${cause} The site needs a valid login.`, remedy };
  if (status === 403) return { message: `${cause} ${ALLOW_CRAWLER}, or log in if the site is private.`, remedy };
  if (status === 429) return { message: `${cause} Audit again later, with a lower rate limit.` };
  if (status >= 500) return { message: `${cause} ${RETRY_LATER}` };
  return { message: `${cause} Check the address in a browser.` };
}

function describeResponse(response: FinalResponse): Problem {
  const { url, status, error, detail, contentType, skipReason } = response;
  if (response.isLoop) return { message: `${url} is in a redirect loop. Fix the redirects, or start at another page.` };
  if (!response.isInternal) {
    return { message: `It redirects to ${url}, which is on another site.`, remedy: { kind: 'audit-instead', url } };
  }
  if (status === null) {
    const message = `${url} was not requested, because ${SKIP_REASONS[skipReason ?? 'queued']}.`;
    return skipReason?.startsWith('robots') ? { message, remedy: { kind: 'ignore-robots' } } : { message };
  }
  if (error !== null) {
    const reason = status === 0 ? FAILURES[error as FailureCause] : UNREAD_REASONS[error];
    const details = status !== 0 && detail ? ` (${detail.replace(/\.$/, '')})` : '';
    const advice = ERROR_ADVICE[error] ?? (status === 0 ? RETRY_LATER : 'Start at another page.');
    return { message: `${url} could not be read: ${reason ?? error}${details}. ${advice}` };
  }
  if (status !== 200) return describeErrorStatus(url, status);
  return { message: `${url} is not an HTML page (${contentType || 'no content type'}). Give the address of a page.` };
}

const addContext = (context: string, problem: Problem): Problem => ({
  ...problem,
  message: `${context} ${problem.message}`,
});

/** Why a crawl that follows links could not read its start page, or null if it could. */
export async function findStartPageProblem({ db, settings, startUrl, siteUrl }: Site): Promise<Problem | null> {
  if (settings.source !== 'links') return null;
  const response = await db.one<FinalResponse>(
    `FROM (${FINAL_RESPONSES}) WHERE entryUrl = $siteUrl AND isFetched AND NOT isRead`,
    { siteUrl },
  );
  if (!response) return null;
  const problem = describeResponse(response);
  if (problem.remedy || pathAndQueryOf(startUrl) === '/' || response.error !== null) return problem;
  const homeUrl = `${originOf(siteUrl)}/`;
  return {
    message: `${problem.message} The home page is ${homeUrl}.`,
    remedy: { kind: 'audit-instead', url: homeUrl },
  };
}

/** The start page is read even if the section or a pattern excludes it, but only for its links. */
const getStartPageSkipReason = (site: Site) =>
  site.settings.source === 'links' ? Scope.of(site).objection(site.siteUrl, true, true) : null;

/** Whether the audit read any HTML page that its settings select. */
export async function hasReadPage(site: Site): Promise<boolean> {
  const excludedUrl = getStartPageSkipReason(site) ? site.siteUrl : '';
  const page = await site.db.one('SELECT 1 FROM report WHERE is_html AND url <> $excludedUrl LIMIT 1', { excludedUrl });
  return page !== undefined;
}

function describeFilter({ settings }: Site, skipReason: SkipReason | null): Problem | null {
  const context = 'No page that was discovered';
  const formatPatterns = (patterns: string[]) => `pattern${patterns.length > 1 ? 's' : ''} ${patterns.join(', ')}`;
  switch (skipReason) {
    case 'section':
      return {
        message: `${context} is in the section ${settings.section}. Check its spelling, or start at a page in it.`,
      };
    case 'not-included':
      return {
        message: `${context} matches the include ${formatPatterns(settings.include)}. Correct that setting, or start at a page that matches.`,
      };
    case 'excluded':
      return { message: `${context} is left by the exclude ${formatPatterns(settings.exclude)}. Narrow that setting.` };
    default:
      return null;
  }
}

/** Describes the entries that meet `condition`: by a response if any was fetched, else by why none was. */
async function describeEntries(site: Site, condition: string, context: string): Promise<Problem | null> {
  const response =
    (await site.db.one<FinalResponse>(selectMostFrequent(`${condition} AND isFetched`))) ??
    (await site.db.one<FinalResponse>(selectMostFrequent(condition)));
  if (!response) return null;
  return describeFilter(site, response.skipReason) ?? addContext(context, describeResponse(response));
}

async function findLinkCrawlProblem(site: Site): Promise<Problem | null> {
  const startPageProblem = await findStartPageProblem(site);
  if (startPageProblem) return startPageProblem;
  // A URL that is not followed, such as a nofollow link's, has that skip reason even if the settings exclude it too.
  const scope = Scope.of(site);
  const pages = await site.db.all<{ position: number; url: string; isFetched: boolean }>(
    'SELECT position, url, status IS NOT NULL AS isFetched FROM report WHERE internal AND is_page',
  );
  const selected = pages.filter(({ url, isFetched }) => isFetched || !scope.objection(url, true, true));
  const isCandidate = `position IN (${[0, ...selected.map(({ position }) => position)]}) AND NOT isRead
    AND (skipReason IN ('section', 'not-included', 'excluded')) IS NOT TRUE`;
  const problem = await describeEntries(site, isCandidate, 'None of the selected pages could be read.');
  return problem ?? describeFilter(site, getStartPageSkipReason(site));
}

async function findSitemapCrawlProblem(site: Site): Promise<Problem> {
  const problem = await describeEntries(site, 'in_sitemap', 'No URL in the sitemaps could be read.');
  if (problem) return problem;
  const external = await site.db.one<{ url: string }>('SELECT url FROM report WHERE in_sitemap LIMIT 1');
  if (external) {
    return {
      message: `The sitemaps list only URLs of other hosts, such as ${external.url}. Audit that host, with the sitemap as a further sitemap.`,
    };
  }
  const sitemap = site.sitemaps.find(({ children }) => children.length === 0);
  const cause = sitemap ? ` (${sitemap.url}: ${sitemap.faults[0]?.detail ?? sitemap.detail})` : '';
  return { message: `No sitemap with URLs was found${cause}. Give the sitemap’s address, or follow links instead.` };
}

/**
 * A list is verified as soon as one of its URLs works, be it a file or a redirect to another site. In a migration test,
 * a missing page and a redirect loop are verdicts too.
 */
async function findListProblem(site: Site): Promise<Problem | null> {
  const isWorking = 'NOT isInternal OR (status BETWEEN 200 AND 299 AND error IS NULL)';
  const isVerdict = `${isWorking} OR url <> entryUrl OR isLoop OR status IN (404, 410) OR skipReason = 'robots'`;
  const isResult = site.settings.expected.length > 0 ? isVerdict : isWorking;
  if (await site.db.one(`FROM (${FINAL_RESPONSES}) WHERE depth = 0 AND (${isResult}) LIMIT 1`)) return null;
  const context = `The list has ${counted(new Set(site.settings.list).size, 'URL')}, and none could be read.`;
  return describeEntries(site, 'depth = 0', context);
}

/** Why a crawl that ran to its end read no page, with the remedy. Null if it has a result even so. */
export function findEmptyCrawlProblem(site: Site): Promise<Problem | null> {
  const finders = { links: findLinkCrawlProblem, sitemaps: findSitemapCrawlProblem, list: findListProblem };
  return finders[site.settings.source](site);
}
