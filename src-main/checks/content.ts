import { counted } from '../../src-shared/words.ts';
import { hasTemplateLeak } from '../page/text-faults.ts';
import { type Check, marked, quote, when } from './check.ts';
import { soft404Signs } from './response.ts';

const LANGUAGE_TAG = /^[a-z]{2,3}(-[a-z\d]{1,8})*$/i;

export const contentChecks: Check[] = [
  {
    id: 'content/empty',
    severity: 'high',
    title: 'Page has no content',
    why: 'There is nothing to rank, and Google treats an empty page as an error.',
    fix: 'Fill the page, or answer 404 until it has content.',
    find: ({ words, mainMedia, isShell }) =>
      when(
        words === 0 && mainMedia.length === 0 && !isShell,
        'No text, image, video or form outside header, menus and footer',
      ),
  },
  {
    id: 'content/thin',
    severity: 'info',
    title: 'Page has little text',
    why: 'A short page can be just right, but many of them give search engines little to go on.',
    fix: 'Add what a visitor would want to know, or merge it into a fuller page.',
    find: (page, site) => {
      const isShort = page.words > 0 && page.words < site.limits.minWords && !page.isShell;
      const hasOtherUse = page.mainMedia.some((name) => name === 'form' || name === 'video');
      return isShort && !hasOtherUse
        ? when(soft404Signs(page, site).length === 0, `${counted(page.words, 'word')} of main text`)
        : [];
    },
  },
  {
    id: 'content/dummy-text',
    severity: 'medium',
    title: 'Page has placeholder text',
    why: '“Lorem ipsum” tells visitors that the page is unfinished.',
    fix: 'Replace it, or take the page offline until it is written.',
    find: (page) =>
      page.marks.dummyText && !/lorem ipsum/i.test(page.titles[0] ?? '') ? marked('dummyText', quote)(page) : [],
  },
  {
    id: 'content/template-leak',
    severity: 'medium',
    title: 'Template code shows in the text',
    why: 'Visitors and search results show a variable’s name in place of its value.',
    fix: 'Repair the template, or fill the field that it reads.',
    find: ({ titles, descriptions, marks, rendering }) =>
      [
        ...[...titles, ...descriptions].filter(hasTemplateLeak),
        // In HTML as served, a script may be about to fill these in.
        ...((rendering && marks.templateLeaks) || []),
      ].map(quote),
  },
  {
    id: 'content/error-output',
    severity: 'high',
    title: 'Page shows a program’s error message',
    why: 'Part of the page has failed, and the message may reveal how the server is set up.',
    fix: 'Repair the error, and switch off error display on the live site.',
    appliesTo: 'every-page',
    find: marked('errorOutput', quote),
  },
  {
    id: 'content/charset-missing',
    severity: 'low',
    title: 'Character encoding is not declared',
    why: 'Browsers must guess, and may garble accents and symbols.',
    fix: 'Add <meta charset="utf-8"> at the top of the head.',
    find: marked(
      'undeclaredCharset',
      () => 'It has characters beyond ASCII, and no charset in its header or first 1,024 bytes',
    ),
  },
  {
    id: 'content/garbled',
    severity: 'medium',
    title: 'Text is garbled',
    why: 'Accents show as “Ã©” or “\ufffd”, so words are neither readable nor found.',
    fix: 'Store and send the text as UTF-8 throughout.',
    find: marked('garbled', quote),
  },
  {
    id: 'content/lang-faulty',
    severity: 'low',
    title: 'Page language is missing or invalid',
    why: 'Screen readers pick the wrong voice, and browsers offer the wrong translation.',
    fix: 'Set it on the html element, as in lang="en-GB".',
    find: ({ lang }) => when(!LANGUAGE_TAG.test(lang ?? ''), lang === null ? 'No lang attribute' : `lang="${lang}"`),
  },
];
