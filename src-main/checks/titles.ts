import { type Circumstances, wordsIn } from '../analysis/site.ts';
import { type Check, type Page, quote, when } from './check.ts';
import { duplicatesOf } from './queries.ts';
import { lengthIs } from './text-length.ts';

function isPlaceholder({ titles: [title = ''], h1s }: Page, site: Circumstances): boolean {
  // A book's index is rightly called that.
  if (/^index$/i.test(title) && h1s[0] === title) return false;
  return (
    /^[-–—:|]( |$)| [-–—:|]$/.test(title) ||
    (title.length < 40 && wordsIn(site, 'defaultTitles').includes(title.toLowerCase()))
  );
}

export const titleChecks: Check[] = [
  {
    id: 'titles/missing',
    severity: 'high',
    title: 'Page has no title',
    why: 'The title is the headline in search results. Without one, search engines make one up.',
    fix: 'Add a title that says what this page is about.',
    find: ({ titles }) => when(!titles.some(Boolean), titles.length > 0 ? 'The title is blank' : 'No title element'),
  },
  {
    id: 'titles/duplicate',
    severity: 'medium',
    title: 'Title is shared with other pages',
    why: 'Searchers cannot tell the pages apart, and the pages compete with each other.',
    fix: 'Give each page a title that names what is particular to it.',
    sql: duplicatesOf('lower(title)', 'kin', `'“' || title || '” is also on '`),
  },
  {
    id: 'titles/multiple',
    severity: 'medium',
    title: 'Page has several titles',
    why: 'Search engines may pick another than the one intended.',
    fix: 'Keep one title element. The other often comes from the theme or a plugin.',
    find: ({ titles }) => (titles.length > 1 ? titles.map((title, index) => `${index + 1}: ${quote(title)}`) : []),
  },
  {
    id: 'titles/too-long',
    severity: 'low',
    title: 'Title is too long',
    why: 'Search results cut titles at about 60 characters.',
    fix: 'Put the topic first and shorten what follows.',
    find: ({ titles }, { limits }) => lengthIs((length) => length > limits.maxTitleLength, titles),
  },
  {
    id: 'titles/too-short',
    severity: 'low',
    title: 'Title is very short',
    why: 'It leaves room unused that could say what the page offers.',
    fix: 'Add the words that people would search for.',
    find: (page, site) =>
      isPlaceholder(page, site) ? [] : lengthIs((length) => length < site.limits.minTitleLength, page.titles),
  },
  {
    id: 'titles/placeholder',
    severity: 'medium',
    title: 'Title is a placeholder, or has a part missing',
    why: 'It looks broken in search results and says nothing about the page.',
    fix: 'Fill in the title, or the template field that came out empty.',
    find: (page, site) => when(isPlaceholder(page, site), quote(page.titles[0] ?? '')),
  },
];
