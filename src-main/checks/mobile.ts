import { BROWSER_FAULTS } from '../page/browser-faults.ts';
import { Kind } from '../page/references.ts';
import { type Check, when } from './check.ts';
import { mobileRendering } from './conditions.ts';
import { declaredWhere } from './queries.ts';
import { inBrowser } from './rendering.ts';

export const mobileChecks: Check[] = [
  {
    id: 'mobile/viewport-missing',
    severity: 'high',
    title: 'Page has no viewport',
    why: 'Phones show it as a shrunken desktop page, and Google indexes what phones see.',
    fix: 'Add <meta name="viewport" content="width=device-width, initial-scale=1">.',
    find: ({ viewport, hasMobileAlternate }) => when(viewport === null && !hasMobileAlternate, 'No viewport meta tag'),
  },
  {
    id: 'mobile/overflow',
    severity: 'medium',
    title: 'Page is wider than a phone’s screen',
    why: 'Visitors must scroll sideways to read it.',
    fix: 'Give wide tables, images and code a max-width, or a scrolling box of their own.',
    needs: [mobileRendering],
    find: inBrowser(BROWSER_FAULTS.overflow),
  },
  {
    id: 'mobile/small-text',
    severity: 'low',
    title: 'Text is too small on a phone',
    why: 'Visitors must zoom in to read it.',
    fix: 'Set body text to 16 px, and nothing under 12 px.',
    needs: [mobileRendering],
    find: inBrowser(BROWSER_FAULTS.smallText),
  },
  {
    id: 'mobile/overlay',
    severity: 'low',
    title: 'An overlay covers the page on arrival',
    why: 'Visitors from search must dismiss it first, and Google counts that against the page.',
    fix: 'Use a small banner, or show it later.',
    needs: [mobileRendering],
    find: inBrowser(BROWSER_FAULTS.overlay),
  },
  {
    id: 'mobile/viewport-fixed',
    severity: 'medium',
    title: 'Viewport has a fixed width',
    why: 'The page does not adapt to the phone’s screen.',
    fix: 'Use width=device-width, initial-scale=1.',
    find: ({ viewport }) =>
      when(
        viewport !== null && (/(^|[ ,;])width *= *\d/i.test(viewport) || !/device-width|initial-scale/i.test(viewport)),
        `content="${viewport}"`,
      ),
  },
  {
    id: 'mobile/alternate-faulty',
    severity: 'high',
    title: 'Mobile or AMP version is faulty',
    why: 'Google indexes the mobile version, and needs it to work and to point back here.',
    fix: 'Make it answer 200, with this page as its canonical.',
    sql: declaredWhere(
      Kind.mobile,
      `page.is_indexable AND l.target <> l.source AND (target.is_broken OR target.hops > 0 OR (target.is_read AND target.canonical IS DISTINCT FROM l.source))`,
      `target.url || CASE WHEN target.outcome = '200' THEN ' does not name this page as its canonical' ELSE ': ' || target.outcome END`,
    ),
  },
];
