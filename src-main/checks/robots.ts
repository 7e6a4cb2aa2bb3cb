import { isUtf8 } from 'node:buffer';
import type { Site } from '../analysis/site.ts';
import { decidingRule, describeRule, MAX_ROBOTS_BYTES, type RobotsTxt, type Rule, rulesFor } from '../crawl/robots.ts';
import type { RobotsPolicy } from '../crawl/robots-file.ts';
import { originOf, pathAndQueryOf } from '../page/references.ts';
import { type Check, type Finding, when } from './check.ts';

export const robotsUrl = ({ file }: RobotsPolicy): string => `${file.origin}/robots.txt`;

function rootBlocks(policy: RobotsPolicy): Finding[] {
  return ['Googlebot', 'Bingbot'].flatMap((agent) => {
    const rule = decidingRule(rulesFor(policy.parsed, agent.toLowerCase()), '/');
    if (!rule || rule.allows) return [];
    // Blank lines and Crawl-delay do not end a group, which surprises most authors.
    const agents = policy.parsed.groups.find(({ rules }) => rules.includes(rule))?.agents ?? [];
    const shared = agents.length > 1 ? `; with no rule between them, ${agents.join(' and ')} form one group` : '';
    return { url: robotsUrl(policy), evidence: `${agent}: ${describeRule(rule)}${shared}` };
  });
}

const UNSUPPORTED = /^(noindex|nofollow|crawl-delay)\s*:/i;
const FOR_OTHERS = /^(host|clean-param|content-signal|content-usage|license|request-rate|visit-time|sitemap)\s*:/i;

const isHtml = (body: Uint8Array) =>
  /^\s*<(!doctype|html|head|body|h1|title)/i.test(new TextDecoder().decode(body.subarray(0, 200)));

const inEachFile =
  (find: (policy: RobotsPolicy) => string[]) =>
  ({ robots }: Site): Finding[] =>
    robots.flatMap((policy) => find(policy).map((evidence) => ({ url: robotsUrl(policy), evidence })));

const idleLines = (isWanted: (line: RobotsTxt['idleLines'][number]) => boolean) =>
  inEachFile(({ file, parsed }) =>
    isHtml(file.body) ? [] : parsed.idleLines.filter(isWanted).map(({ line, text }) => `${text} (line ${line})`),
  );

export const robotsChecks: Check[] = [
  {
    id: 'robots/blocked',
    severity: 'info',
    title: 'Page is blocked by robots.txt',
    why: 'Google may not read it. That is often intended, and costly when it is not.',
    fix: 'If people should find the page, narrow or remove the rule.',
    inspect: async ({ db, robots }) => {
      const rules = new Map(robots.map(({ file, google }) => [file.origin, google]));
      const rows = await db.all<{ url: string }>('SELECT url FROM report WHERE blocked AND is_page');
      return rows.flatMap(({ url }) => {
        const rule = decidingRule(rules.get(originOf(url)) ?? [], pathAndQueryOf(url));
        return rule ? { url, evidence: describeRule(rule) } : [];
      });
    },
  },
  {
    id: 'robots/root-blocked',
    severity: 'critical',
    title: 'robots.txt shuts search engines out',
    why: 'They may not read the home page, and usually nothing else either.',
    fix: 'Remove the rule. It is often left over from a staging site.',
    inspect: ({ robots }) => robots.flatMap(rootBlocks),
  },
  {
    id: 'robots/unreachable',
    severity: 'critical',
    title: 'robots.txt cannot be read',
    why: 'While it fails, Google stops crawling the whole host.',
    fix: 'Make /robots.txt answer 200, or 404 if the site has no rules.',
    inspect: ({ robots }) =>
      robots
        .filter(({ file }) => file.state === 'unreachable' && file.cause !== 'malformed')
        .map((policy) => ({ url: robotsUrl(policy), evidence: `Twice, ${policy.file.detail}` })),
  },
  {
    id: 'robots/missing',
    severity: 'info',
    title: 'There is no robots.txt',
    why: 'Everything may be crawled, which is often fine, but the file is also where a sitemap is announced.',
    fix: 'Add one, if only to name the sitemap.',
    inspect: inEachFile(({ file }) => when(file.state === 'missing', `Asked for, ${file.detail}`)),
  },
  {
    id: 'robots/not-text',
    severity: 'medium',
    title: 'robots.txt is not plain UTF-8 text',
    why: 'Crawlers find no rules in it, or misread some.',
    fix: 'Serve a plain text file in UTF-8, or answer 404.',
    inspect: inEachFile(({ file }) =>
      isHtml(file.body)
        ? ['It is an HTML page']
        : when(!isUtf8(file.body) && file.body.length <= MAX_ROBOTS_BYTES, 'It is not UTF-8'),
    ),
  },
  {
    id: 'robots/too-large',
    severity: 'high',
    title: 'robots.txt is too large',
    why: 'Google reads the first 500 KiB, and later rules are lost.',
    fix: 'Combine rules with wildcards.',
    inspect: inEachFile(({ file }) => when(file.body.length > MAX_ROBOTS_BYTES, 'Over 500 KiB')),
  },
  {
    id: 'robots/syntax',
    severity: 'medium',
    title: 'robots.txt has lines that mean nothing',
    why: 'Crawlers skip them, so a rule may not apply as its author meant.',
    fix: 'Write each as “Field: value”, put rules under a User-agent line, and start paths with /.',
    inspect: idleLines(({ text }) => !UNSUPPORTED.test(text) && !FOR_OTHERS.test(text)),
  },
  {
    id: 'robots/ignored-rule',
    severity: 'low',
    title: 'robots.txt has rules that Google ignores',
    why: 'Noindex, nofollow and Crawl-delay have no effect on Google here.',
    fix: 'Use a robots meta tag for noindex and nofollow. Keep Crawl-delay only for bots that obey it.',
    inspect: idleLines(
      ({ text, agents }) =>
        UNSUPPORTED.test(text) &&
        (!/^crawl/i.test(text) || agents.some((agent) => agent === '*' || agent === 'googlebot')),
    ),
  },
  {
    id: 'robots/group-override',
    severity: 'low',
    title: 'Googlebot’s group cancels the general rules',
    why: 'A crawler obeys only its own group, so Google crawls what everyone else is kept from.',
    fix: 'Repeat the general rules in the Googlebot group.',
    inspect: async ({ db, robots }) => {
      const findings = new Map<Rule, Finding>();
      const overriding = new Map(
        robots
          .filter(({ parsed }) => parsed.groups.some(({ agents }) => agents.includes('googlebot')))
          .map((policy) => [policy.file.origin, { policy, generalRules: rulesFor(policy.parsed) }]),
      );
      if (overriding.size === 0) return [];
      for await (const rows of db.batches<{ url: string }>(
        'SELECT url FROM report WHERE status IS NOT NULL ORDER BY position',
      )) {
        for (const { url } of rows) {
          const host = overriding.get(originOf(url));
          if (!host) continue;
          const path = pathAndQueryOf(url);
          const rule = decidingRule(host.generalRules, path);
          if (!rule || rule.allows || findings.has(rule) || decidingRule(host.policy.google, path)) continue;
          findings.set(rule, {
            url: robotsUrl(host.policy),
            evidence: `${describeRule(rule)} does not bind Googlebot, which may crawl ${url}`,
          });
        }
      }
      return [...findings.values()];
    },
  },
];
