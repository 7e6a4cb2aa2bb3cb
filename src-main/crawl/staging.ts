import type { Settings } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { FetchResult } from '../fetch/result.ts';
import { decodeText, readPage } from '../page/read-page.ts';
import { originOf, resolveUrl, siteOf } from '../page/references.ts';
import type { Staging } from '../store/notes.ts';
import { decidingRule, describeRule, OWN_AGENT, parseRobots, rulesFor } from './robots.ts';

/** Other groups, such as those for AI crawlers, may be meant to stay after the launch. */
const SEARCH_AGENTS = [['googlebot'], ['bingbot'], [OWN_AGENT, 'googlebot'], []];

/** A robots.txt without the rules that close its root to search engines, and the first of those. */
export function openedRobots(served: Uint8Array): { body: Uint8Array; rule: string | null } {
  const lines = Buffer.from(served)
    .toString('latin1')
    .split(/\r\n|\r|\n/);
  let [body, first] = [served, null as string | null];
  for (;;) {
    const parsed = parseRobots(body);
    const rule = SEARCH_AGENTS.map((agents) => decidingRule(rulesFor(parsed, ...agents), '/')).find(
      (deciding) => deciding && !deciding.allows,
    );
    if (!rule) return { body, rule: first };
    first ??= describeRule(rule);
    // A comment in its place would join this group to the next.
    lines[rule.line - 1] = 'Disallow: # set aside by Sitewalk';
    body = Buffer.from(lines.join('\n'), 'latin1');
  }
}

export function namedLiveOrigin({ liveHost }: Settings): string | null {
  if (!liveHost) return null;
  const url = resolveUrl(liveHost.includes('://') ? liveHost : `https://${liveHost}`);
  if (!url) throw new UserError(`${liveHost} is not a host name.`);
  return originOf(url);
}

/** Learns from the start page what blocks the whole site, and which host it will have. */
export function findStaging(url: string, answer: FetchResult, settings: Settings, robotsRule: string | null): Staging {
  const page =
    answer.kind === 'response' && answer.body && answer.status === 200
      ? readPage(url, decodeText(answer.body, answer.headers['content-type']?.at(-1)), answer.headers)
      : null;
  const claimed = resolveUrl(page?.facts.canonical ?? page?.facts.openGraph.url ?? '');
  // A canonical to another path elsewhere marks a copy of someone's page, and not this site's future host.
  const isSamePage = claimed && URL.parse(claimed)?.pathname === URL.parse(url)?.pathname;
  const liveOrigin = namedLiveOrigin(settings) ?? (isSamePage ? originOf(claimed) : null);
  return {
    blanket: page?.blockingLines ?? [],
    robotsRule,
    liveOrigin: liveOrigin && siteOf(`${liveOrigin}/`) !== siteOf(url) ? liveOrigin : null,
  };
}
