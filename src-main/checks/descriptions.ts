import { type Check, quote, when } from './check.ts';
import { duplicatesOf } from './queries.ts';
import { lengthIs } from './text-length.ts';

export const descriptionChecks: Check[] = [
  {
    id: 'descriptions/missing',
    severity: 'medium',
    title: 'Page has no meta description',
    why: 'Search results then show whatever text they find, which seldom invites a click.',
    fix: 'Add a sentence or two that say what the page offers.',
    find: ({ descriptions, directives }) =>
      when(
        !descriptions.some(Boolean) && !directives.some(({ rule }) => rule === 'nosnippet'),
        descriptions.length > 0 ? 'The description is blank' : 'No meta description',
      ),
  },
  {
    id: 'descriptions/duplicate',
    severity: 'low',
    title: 'Description is shared with other pages',
    why: 'A stock text says nothing about this page, and search engines tend to replace it.',
    fix: 'Write one for each page, or build it from the page’s own data.',
    sql: duplicatesOf('lower(description)', 'kin', `'“' || description || '” is also on '`),
  },
  {
    id: 'descriptions/too-long',
    severity: 'info',
    title: 'Description is too long',
    why: 'Search results cut descriptions at about 160 characters.',
    fix: 'Make sure that the first sentence stands on its own.',
    find: ({ descriptions }, { limits }) => lengthIs((length) => length > limits.maxDescriptionLength, descriptions),
  },
  {
    id: 'descriptions/multiple',
    severity: 'low',
    title: 'Page has several descriptions',
    why: 'Search engines may pick another than the one intended, or join them.',
    fix: 'Keep one. The other often comes from the theme or a plugin.',
    find: ({ descriptions }) =>
      descriptions.length > 1 ? descriptions.map((text, index) => `${index + 1}: ${quote(text)}`) : [],
  },
  {
    id: 'descriptions/too-short',
    severity: 'info',
    title: 'Description is very short',
    why: 'Search engines tend to replace it with text from the page.',
    fix: 'Write a full sentence or two.',
    find: ({ descriptions }, { limits }) => lengthIs((length) => length < limits.minDescriptionLength, descriptions),
  },
  {
    id: 'descriptions/repeats-title',
    severity: 'low',
    title: 'Description repeats the title',
    why: 'The search result then says the same thing twice.',
    fix: 'Use the description to add what the title leaves out.',
    find: ({ descriptions: [text], titles: [title] }) =>
      when(text && text.length === title?.length && text.toLowerCase() === title.toLowerCase(), quote(text ?? '')),
  },
];
