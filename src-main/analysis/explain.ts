import { SKIP_REASONS, type SkipReason } from '../../src-shared/audit.ts';
import { parseAddress } from '../crawl/address.ts';
import { decidingRule, describeRule } from '../crawl/robots.ts';
import { Scope } from '../crawl/scope.ts';
import { originOf, pathAndQueryOf, resolveUrl } from '../page/references.ts';
import { gapIn, type Site } from './site.ts';

interface Row {
  url: string;
  answer: string | null;
  reason: SkipReason | null;
  referrer: string | null;
}

/** Answers "why was this URL not crawled?", also for one that the crawl never met. */
export async function explain(site: Site, typed: string): Promise<string> {
  const scope = Scope.of(site);
  const asPath = typed.trim().startsWith('/') && resolveUrl(typed, site.siteUrl);
  const spellings = (asPath ? [asPath] : parseAddress(typed).candidates).map((url) => scope.normalise(url));
  const url = spellings.find((spelling) => originOf(spelling) === originOf(site.siteUrl)) ?? (spellings[0] as string);
  const row = await site.db.one<Row>(
    `SELECT r.url, r.answer, r.not_crawled AS reason, referrer.url AS referrer
     FROM report r LEFT JOIN report referrer ON referrer.id = r.found_on WHERE r.url IN ($url, $other) ORDER BY r.url <> $url`,
    { url, other: spellings.at(-1) as string },
  );
  const policy = site.robots.find(({ file }) => file.origin === originOf(row?.url ?? url));
  const worded = (reason: SkipReason) => {
    const rule = reason.startsWith('robots') && policy && decidingRule(policy.own, pathAndQueryOf(url));
    return `${SKIP_REASONS[reason]}${rule ? `, with ${describeRule(rule)}` : ''}`;
  };
  if (row) {
    const found = row.referrer ? ` It was found on ${row.referrer}.` : '';
    return row.reason
      ? `${row.url} was not crawled: ${worded(row.reason)}.${found}`
      : `${row.url} was crawled (${row.answer}).${found}`;
  }
  const isInternal = scope.isInternal(url);
  const objection =
    scope.objection(url, isInternal, true) ?? (site.settings.obeyRobots ? policy?.objection(url) : null);
  const gap = await gapIn(site);
  return [
    `${url} was not crawled: no page or sitemap that was read refers to it.`,
    isInternal ? '' : 'It is on another host.',
    objection && isInternal ? `It would have been left out anyway, since ${worded(objection)}.` : '',
    gap && isInternal ? `A link to it may exist all the same, as ${gap}.` : '',
  ]
    .filter(Boolean)
    .join(' ');
}
