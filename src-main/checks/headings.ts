import { type Check, quote, when } from './check.ts';
import { duplicatesOf } from './queries.ts';

/** A level, and after it one that is two or more deeper. */
const SKIP = /(?:1(?=[3-6])|2(?=[4-6])|3(?=[56])|4(?=6))(?=(.))/;
const SKIPS = new RegExp(SKIP, 'g');

export const headingChecks: Check[] = [
  {
    id: 'headings/h1-missing',
    severity: 'medium',
    title: 'Page has no main heading',
    why: 'The h1 tells readers, screen readers and search engines what the page is about.',
    fix: 'Mark the page’s headline as h1.',
    find: ({ h1s, isShell }) =>
      when(!h1s.some(Boolean) && !isShell, h1s.length > 0 ? 'The h1 is empty' : 'No h1 element'),
  },
  {
    id: 'headings/h1-multiple',
    severity: 'info',
    title: 'Page has several main headings',
    why: 'That is allowed, but one h1 makes the topic plainest.',
    fix: 'Keep one h1, and make the others h2.',
    find: ({ h1s }) =>
      h1s.filter(Boolean).length > 1 ? h1s.filter(Boolean).map((text, index) => `${index + 1}: ${quote(text)}`) : [],
  },
  {
    id: 'headings/h1-duplicate',
    severity: 'low',
    title: 'Main heading is shared with other pages',
    why: 'It does not say what sets this page apart. Often the logo or site name is marked as h1.',
    fix: 'Mark each page’s own headline as h1.',
    sql: duplicatesOf('lower(h1)', 'kin', `'“' || h1 || '” is also on '`),
  },
  {
    id: 'headings/level-skipped',
    severity: 'info',
    title: 'Heading levels are skipped',
    why: 'The outline that screen readers offer has gaps.',
    fix: 'Go down one level at a time, and set the size with CSS.',
    find: ({ headings }) =>
      SKIP.test(headings) ? [...headings.matchAll(SKIPS)].map(([before, level]) => `h${level} follows h${before}`) : [],
  },
  {
    id: 'headings/no-subheadings',
    severity: 'info',
    title: 'Long text has no subheadings',
    why: 'Readers skim, and search engines use subheadings to find the passage that answers a query.',
    fix: 'Divide it with h2 headings.',
    find: ({ words, headings }, { limits }) =>
      when(words > limits.maxWordsWithoutSubheading && !/[2-6]/.test(headings), `${words} words`),
  },
];
