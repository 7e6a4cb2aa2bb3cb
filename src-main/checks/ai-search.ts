import { counted } from '../../src-shared/words.ts';
import type { Site } from '../analysis/site.ts';
import { decidingRule, describeRule, rulesFor } from '../crawl/robots.ts';
import { originOf, pathAndQueryOf, resolveUrl } from '../page/references.ts';
import { boundList } from '../store/sql.ts';
import { type Check, type Finding, when } from './check.ts';
import { probes } from './conditions.ts';
import { robotsUrl } from './robots.ts';

/** As their makers name them in January 2027. A further name is the group that a bot falls back on. */
const SEARCH_BOTS = [
  ['OAI-SearchBot'],
  ['Claude-SearchBot'],
  ['PerplexityBot'],
  ['Applebot', 'Googlebot'],
  ['DuckAssistBot'],
];

const USER_BOTS = [['ChatGPT-User'], ['Claude-User'], ['Perplexity-User']];
const TRAINING_BOTS = [
  ['GPTBot'],
  ['ClaudeBot'],
  ['CCBot'],
  ['Google-Extended'],
  ['Applebot-Extended'],
  ['meta-externalagent'],
];

const blockedAmong =
  (agents: string[][]) =>
  async ({ db, robots }: Site) => {
    const bots = robots
      .flatMap((policy) =>
        agents.map((names) => {
          const rules = rulesFor(policy.parsed, ...names.map((name) => name.toLowerCase()));
          return { policy, name: names[0], rules, pages: 0, example: '' };
        }),
      )
      .filter(({ rules }) => rules.some(({ allows }) => !allows));
    if (bots.length === 0) return [];
    const botsByOrigin = Map.groupBy(bots, ({ policy }) => policy.file.origin);
    for await (const rows of db.batches<{ url: string }>(
      'SELECT url FROM report WHERE is_indexable ORDER BY position',
    )) {
      for (const { url } of rows) {
        for (const bot of botsByOrigin.get(originOf(url)) ?? []) {
          const rule = decidingRule(bot.rules, pathAndQueryOf(url));
          if (rule && !rule.allows && bot.pages++ === 0) bot.example = describeRule(rule);
        }
      }
    }
    return bots.flatMap(({ policy, name, pages, example }): Finding[] =>
      pages > 0
        ? [
            {
              url: robotsUrl(policy),
              evidence: `${name} may not read ${counted(pages, 'indexable page')}: ${example}`,
            },
          ]
        : [],
    );
  };

export const aiSearchChecks: Check[] = [
  {
    id: 'ai-search/search-bot-blocked',
    severity: 'medium',
    title: 'AI search engines are blocked',
    why: 'These bots fetch pages to cite them in answers, not to train models. Blocked pages cannot be cited.',
    fix: 'Unless that is intended, allow these agents in robots.txt. Training bots can stay blocked.',
    inspect: blockedAmong(SEARCH_BOTS),
  },
  {
    id: 'ai-search/user-bot-blocked',
    severity: 'info',
    title: 'AI assistants may not open pages for their users',
    why: 'When someone asks an assistant about one of these pages, it cannot look.',
    fix: 'Unless that is intended, allow these agents in robots.txt.',
    inspect: blockedAmong(USER_BOTS),
  },
  {
    id: 'ai-search/training-bot-blocked',
    severity: 'info',
    title: 'AI training bots are blocked',
    why: 'Future models will know less of this site. Google Search is not affected.',
    fix: 'Nothing, if that is the owner’s choice.',
    inspect: blockedAmong(TRAINING_BOTS),
  },
  {
    id: 'ai-search/snippet-blocked',
    severity: 'medium',
    title: 'Page allows no snippet, or hardly any',
    why: 'Its search result has little or no text, and Google’s AI answers cannot cite it.',
    fix: 'Remove nosnippet, raise max-snippet, or keep data-nosnippet to small parts.',
    find: ({ directives, nosnippetWords, words }) => [
      ...directives.filter(({ rule }) => /^(nosnippet|max-snippet ?: ?[1-4]?\d)$/.test(rule)).map(({ rule }) => rule),
      ...when(
        words > 0 && nosnippetWords * 2 > words,
        `${nosnippetWords} words are in data-nosnippet, against ${words} of main text`,
      ),
    ],
  },
  {
    id: 'ai-search/bing-answers-limited',
    severity: 'info',
    title: 'Page is kept out of Bing’s AI answers',
    why: 'Bing reads noarchive and nocache as limits on Copilot.',
    fix: 'Remove the directive if the page should be cited.',
    find: ({ directives, marks }) =>
      [
        ...directives.filter(({ isForGoogle }) => !isForGoogle).map(({ rule }) => rule),
        ...(marks.bingRules ?? []),
      ].filter((rule) => /no(archive|cache)/.test(rule)),
  },
  {
    id: 'ai-search/llms-txt-faulty',
    severity: 'info',
    title: 'llms.txt is faulty',
    why: 'Tools that read it get no title, or dead links. Google Search ignores the file.',
    fix: 'Start it with a # title, and keep its links current.',
    needs: [probes],
    inspect: async ({ db, siteUrl, state }) => {
      const text = state.probes?.llms;
      if (typeof text !== 'string') return [];
      const url = new URL('/llms.txt', siteUrl).href;
      const listed = JSON.stringify(
        [...text.matchAll(/\]\(([^)\s]+)/g)].flatMap(([, href = '']) => resolveUrl(href, url) ?? []),
      );
      const broken = await db.all<{ line: string }>(
        `SELECT url || ': ' || outcome AS line FROM report WHERE internal AND ends_broken AND url IN ${boundList('listed')}`,
        { listed },
      );
      return [...when(!/^# \S/m.test(text), 'It has no # title'), ...broken.map(({ line }) => line)].map(
        (evidence) => ({ url, evidence }),
      );
    },
  },
];
