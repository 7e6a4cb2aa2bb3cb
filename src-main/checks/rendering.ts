import type { Thresholds } from '../../src-shared/thresholds.ts';
import type { Circumstances } from '../analysis/site.ts';
import { BROWSER_FAULTS } from '../page/browser-faults.ts';
import { ESSENTIAL_NAMES, isNoindexRule } from '../page/compare-rendering.ts';
import type { RenderFacts } from '../page/facts.ts';
import { type Check, type Page, quote, when } from './check.ts';
import { rendering } from './conditions.ts';

type TextField = 'title' | 'description' | 'h1' | 'canonical' | 'hreflang' | 'structuredData';

const MIN_WORDS = 50;

export const inBrowser =
  (find: (facts: RenderFacts, limits: Thresholds) => string[]) =>
  (page: Page, site: Circumstances): string[] =>
    page.rendering ? find(page.rendering, site.limits) : [];

const compared = (find: (facts: RenderFacts, page: Page) => string[]) =>
  ({
    needs: [rendering],
    appliesTo: 'every-page',
    find: (page: Page) => (page.rendering ? find(page.rendering, page) : []),
  }) satisfies Partial<Check>;

const changes = ({ raw, rendered }: RenderFacts, ...fields: TextField[]) =>
  fields
    .filter((field) => raw[field] && rendered[field] && raw[field] !== rendered[field])
    .map((field) => `${ESSENTIAL_NAMES[field]}: ${quote(raw[field])} became ${quote(rendered[field])}`);

const isNoindex = ({ directives }: Page, place?: 'header') =>
  directives.some((directive) => isNoindexRule(directive) && (!place || directive.place === place));

export const renderingChecks: Check[] = [
  {
    id: 'rendering/noindex-added',
    severity: 'high',
    title: 'A script adds noindex',
    why: 'The HTML looks indexable, but Google drops the page once it has rendered it.',
    fix: 'Remove the script’s rule, or put the noindex in the HTML if it is intended.',
    ...compared(({ raw, rendered }, page) =>
      when(
        rendered.metaNoindex && !raw.metaNoindex && !isNoindex(page, 'header'),
        'noindex is in the rendered page only',
      ),
    ),
  },
  {
    id: 'rendering/noindex-removed',
    severity: 'critical',
    title: 'A script removes noindex',
    why: 'Google stops at the noindex in the HTML and never runs the script, so the page stays out of search.',
    fix: 'Leave noindex out of the HTML of pages that should be found.',
    ...compared(({ raw, rendered }, page) =>
      when(
        raw.metaNoindex && !rendered.metaNoindex && !isNoindex(page, 'header'),
        'noindex is in the HTML as served only',
      ),
    ),
  },
  {
    id: 'rendering/title-changed',
    severity: 'medium',
    title: 'A script changes the title',
    why: 'Crawlers and link previews that run no scripts use the first one.',
    fix: 'Send the final title in the HTML.',
    ...compared((facts) => changes(facts, 'title')),
  },
  {
    id: 'rendering/canonical-changed',
    severity: 'high',
    title: 'A script changes the canonical',
    why: 'Google gets two different answers, and may follow either.',
    fix: 'Send the final canonical in the HTML, and leave it alone afterwards.',
    ...compared(({ raw, rendered }) =>
      when(
        raw.canonical && raw.canonical !== rendered.canonical,
        `${raw.canonical} became ${rendered.canonical || 'none, or several'}`,
      ),
    ),
  },
  {
    id: 'rendering/metadata-added',
    severity: 'medium',
    title: 'Key tags exist only after rendering',
    why: 'Google sees them late, and most other crawlers never.',
    fix: 'Render these tags on the server.',
    ...compared(({ raw, rendered }, page) =>
      (['title', 'description', 'h1', 'canonical', 'hreflang', 'structuredData'] as const)
        .filter((field) => rendered[field] && !raw[field] && !isNoindex(page))
        .map((field) => `${ESSENTIAL_NAMES[field]}: ${quote(rendered[field])}`),
    ),
  },
  {
    id: 'rendering/text-changed',
    severity: 'low',
    title: 'A script changes the description or main heading',
    why: 'Crawlers that run no scripts see other words than visitors do.',
    fix: 'Send the final text in the HTML.',
    ...compared((facts) => changes(facts, 'description', 'h1')),
  },
  {
    id: 'rendering/content-added',
    severity: 'medium',
    title: 'Most of the text exists only after rendering',
    why: 'Most AI crawlers run no scripts and miss it, and Google indexes it later.',
    fix: 'Render the main content on the server, or at build time.',
    ...compared(({ wordsAdded, rendered }, page) =>
      when(
        wordsAdded >= MIN_WORDS && wordsAdded * 2 > rendered.words && !isNoindex(page),
        `${wordsAdded} of ${rendered.words} words are not in the HTML as served`,
      ),
    ),
  },
  {
    id: 'rendering/content-removed',
    severity: 'high',
    title: 'A script removes most of the text',
    why: 'Google indexes the rendered page, so the removed text does not count.',
    fix: 'Look for a failed request or a hydration error that empties the page.',
    ...compared(({ wordsRemoved, raw }) =>
      when(
        wordsRemoved >= MIN_WORDS && wordsRemoved * 2 > raw.words,
        `${wordsRemoved} of ${raw.words} words are gone after rendering`,
      ),
    ),
  },
  {
    id: 'rendering/links-added',
    severity: 'medium',
    title: 'Links exist only after rendering',
    why: 'Crawlers that run no scripts cannot follow them, and Google finds their targets later.',
    fix: 'Put navigation and listing links in the HTML.',
    ...compared(({ linksAdded }) => linksAdded),
  },
  {
    id: 'rendering/script-error',
    severity: 'low',
    title: 'A script fails while the page loads',
    why: 'Whatever the script should have done next is missing.',
    fix: 'Open the page with the browser’s console and repair the error.',
    ...compared(BROWSER_FAULTS.scriptErrors),
  },
  {
    id: 'rendering/failed',
    severity: 'high',
    title: 'Page cannot be rendered',
    why: 'It freezes or crashes the browser, so Google may get nothing from it. The other checks read its HTML as served.',
    fix: 'Look for an endless loop or runaway memory use in its scripts.',
    needs: [rendering],
    sql: `SELECT id, detail AS line FROM report WHERE error = 'render-failed'`,
  },
  {
    id: 'rendering/timeout',
    severity: 'medium',
    title: 'Content arrives after the render timeout',
    why: 'The page was still waiting for a request, so its content was not checked. Visitors wait as long, and Google may index the page without that content.',
    fix: 'Make the request faster, or send the content in the HTML. To check the page as it is, audit again with a higher render timeout.',
    needs: [rendering],
    sql: `SELECT id, detail AS line FROM report WHERE error = 'render-timeout'`,
  },
  {
    id: 'rendering/request-failed',
    severity: 'high',
    title: 'A failed request leaves the page nearly empty',
    why: 'The request failed again on a retry while the rest of the site worked. The page has almost no text, so its content was not checked.',
    fix: 'Repair the request, or answer 404 if the page no longer exists.',
    needs: [rendering],
    sql: `SELECT id, detail AS line FROM report WHERE error = 'request-failed'`,
  },
  {
    id: 'rendering/app-shell',
    severity: 'high',
    title: 'Page is empty until scripts run',
    why: 'Crawlers that run no scripts, as in this audit, see no content and no links.',
    fix: 'Audit again with the Chrome crawler, and consider rendering on the server.',
    appliesTo: 'every-page',
    needs: [({ settings }) => (settings.crawler === 'html' ? null : 'pages were rendered')],
    find: ({ isAppShell }) => when(isAppShell, 'Under 20 words, a script, and an empty element for it to fill'),
  },
];
