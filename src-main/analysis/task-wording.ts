import type { CheckInfo } from '../../src-shared/checks.ts';
import { counted } from '../../src-shared/words.ts';
import { originOf, Region } from '../page/references.ts';

export interface TaskGroup {
  /** `url ADDRESS`, `folder SHAPE`, `template NAME`, `templates`, `site`, `job` or `rest`. */
  key: string;
  checks: string[];
  /** How many URLs or other things the task is about, and the first of them. */
  subjects: number;
  example: string;
  /** How the example answers, if it is a URL that was fetched. */
  outcome: string | null;
  region: number | null;
  pages: number;
  /** The shallowest of its pages. */
  page: string;
  templates: string[] | null;
}

const PLACES: Record<number, string> = {
  [Region.header]: 'header',
  [Region.navigation]: 'navigation',
  [Region.aside]: 'sidebar',
  [Region.footer]: 'footer',
};

const listed = (names: string[], most: number) =>
  names.length > most ? `${names.slice(0, most).join(', ')} and ${names.length - most} more` : names.join(', ');

/** A task's title, and its cause as a sentence or two. */
export function describeTask(group: TaskGroup, root: CheckInfo, catalogue: CheckInfo[], siteUrl: string) {
  const short = (text: string) => text.replaceAll(`${originOf(siteUrl)}/`, '/');
  const [kind = '', ...rest] = group.key.split(' ');
  const name = rest.join(' ');
  const { subjects, page } = group;
  const spoken = (text: string) => (short(text) === '/' ? 'the home page' : short(text).slice(0, 200));
  const example = spoken(group.example);
  const template = (label: string) => (label === '/*' ? 'the top-level template' : `the ${label} template`);
  const pages = counted(group.pages, 'page');
  const templates = group.templates ?? [];
  const place = PLACES[group.region ?? -1];
  const isLink =
    root.id !== 'response/internal-5xx' && group.checks.some((check) => /^links\/broken-(in|ex)/.test(check));
  const isReferredTo = page !== group.example || kind === 'url';
  const where = `${place ? `in the ${place} of` : 'on'} ${group.pages === 1 ? spoken(page) : pages}${templates.length === 1 && group.pages > 2 ? ` of ${template(templates[0] as string)}` : ''}`;
  const answer = group.outcome && group.outcome !== '200' ? ` It answers ${short(group.outcome)}.` : '';

  const words: Record<string, [title: string, cause: string]> = {
    url: [
      isLink ? `Broken ${place ? `${place} ` : ''}link to ${example}` : `${root.title}: ${example}`,
      page === group.example ? `${short(group.example)}.${answer}` : `${example} is used ${where}.${answer}`,
    ],
    folder: [
      isLink
        ? `Broken links to ${counted(subjects, 'URL')} like ${name}`
        : `${root.title}: ${counted(subjects, 'URL')} like ${name}`,
      `${counted(subjects, 'URL')} of one shape, such as ${example}${isReferredTo ? `, used ${where}` : ''}.`,
    ],
    template: [`${root.title}: ${template(name)}`, `${pages} of ${template(name)} share it, such as ${spoken(page)}.`],
    templates: [`${root.title}: ${pages}`, `${pages} share it, in the templates ${listed(templates, 5)}.`],
    site: [`${root.title}: the whole site`, `It is on ${pages} across templates, so it lies in what they share.`],
    job: [
      root.title,
      group.pages === 1
        ? `Seen at ${spoken(page)}.`
        : `One change covers ${counted(group.pages, 'URL')}, such as ${spoken(page)}.`,
    ],
    rest: [
      subjects === 1
        ? `${root.title}${/^Home page/.test(root.title) ? '' : `: ${example}`}`
        : isLink
          ? `Broken links to ${counted(subjects, 'URL')}`
          : `${root.title}: ${isReferredTo && subjects !== group.pages ? counted(subjects, 'case') : pages}`,
      subjects === 1
        ? `Only on ${spoken(page)}.`
        : `On ${pages}, such as ${example}. It is not a fault of a whole template.`,
    ],
  };
  const [title = '', cause = ''] = words[kind] ?? [];
  const cured = catalogue
    .filter(({ id }) => id !== root.id && group.checks.includes(id) && !(isLink && id.startsWith('links/broken')))
    .map((check) => `“${check.title}”`);
  return {
    title,
    cause: cured.length > 0 ? `${cause} Fixing it also clears ${listed(cured, 3)}.` : cause,
    example: /^https?:/.test(group.example) ? group.example : page,
  };
}
