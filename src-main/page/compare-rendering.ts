import type { BrowserFacts, Essentials, PageFacts, RenderFacts } from './facts.ts';
import type { Page } from './read-page.ts';
import { Kind, siteOf } from './references.ts';
import { profileText } from './text-profile.ts';

const MAX_LINKS_KEPT = 100;

export const ESSENTIAL_NAMES: Record<keyof Essentials, string> = {
  title: 'Title',
  description: 'Description',
  h1: 'H1',
  canonical: 'Canonical',
  metaNoindex: 'Noindex',
  hreflang: 'Hreflang',
  structuredData: 'Structured data',
  words: 'Words',
};

export const firstText = (texts: string[]): string => texts.find(Boolean) ?? '';

export const isNoindexRule = ({ rule }: PageFacts['directives'][number]): boolean =>
  rule === 'noindex' || rule === 'none';

function essentialsOf({ facts, references }: Page): Essentials {
  const types = facts.structuredData.filter((item) => !item['@inline']).map((item) => String(item['@type'] ?? 'graph'));
  return {
    title: firstText(facts.titles),
    description: firstText(facts.descriptions),
    h1: firstText(facts.h1s),
    canonical: facts.canonical ?? '',
    metaNoindex: facts.directives.some((directive) => directive.place === 'meta' && isNoindexRule(directive)),
    hreflang: references.flatMap(({ kind, anchor }) => (kind === Kind.hreflang ? anchor : [])).join(', '),
    structuredData: types.join(', '),
    words: facts.words,
  };
}

function wordsMissingFrom(other: Page, page: Page): number {
  const known = new Set<number>();
  profileText(other.mainText, (word) => known.add(word));
  let missing = 0;
  profileText(page.mainText, (word) => {
    if (!known.has(word)) missing++;
  });
  return missing;
}

const linkTargets = (page: Page) =>
  new Set(page.references.filter(({ kind }) => kind === Kind.link).map(({ url }) => url));

export function compareRendering(url: string, raw: Page, rendered: Page, browser: BrowserFacts): RenderFacts {
  const rawTargets = linkTargets(raw);
  const isNewAndInternal = (target: string) =>
    !rawTargets.has(target) && target !== url && siteOf(target) === siteOf(url);
  return {
    ...browser,
    raw: essentialsOf(raw),
    rendered: essentialsOf(rendered),
    wordsAdded: wordsMissingFrom(raw, rendered),
    wordsRemoved: wordsMissingFrom(rendered, raw),
    linksAdded: [...linkTargets(rendered)].filter(isNewAndInternal).slice(0, MAX_LINKS_KEPT),
  };
}
