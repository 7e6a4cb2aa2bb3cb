import { decodeBuffer } from 'encoding-sniffer';
import { dataReferences } from './data-urls.ts';
import { Extractor } from './extractor.ts';
import type { CanonicalClaim, PageFacts } from './facts.ts';
import { walkHtml } from './html-walker.ts';
import { clip, keep, type Metadata } from './metadata.ts';
import { Flag, Kind, type Reference, reference, resolveUrl } from './references.ts';
import { resolverFor } from './resolver.ts';
import { cssReferences } from './syntax.ts';
import { textFaults } from './text-faults.ts';
import { profileText, type TextProfile } from './text-profile.ts';

/** Lower-case names, each with all its lines. */
export type Headers = Record<string, string[] | undefined>;

export interface ResolvedReference extends Reference {
  url: string;
  fragment: string;
}

export interface Page {
  facts: PageFacts;
  references: ResolvedReference[];
  mainText: string;
  /** Where a block or a link starts or ends in `mainText`. */
  breakOffsets: number[];
  profile: TextProfile;
  /** What a fragment can point to. */
  ids: string[];
  /** Its body class and its regions, which tell templates apart. */
  furniture: string;
  blockingLines: string[];
}

/** The headers that `readPage` looks at. */
export const PAGE_HEADERS = ['x-robots-tag', 'link', 'refresh', 'content-security-policy'];

const MAX_REDIRECT_SECONDS = 30;
const MISTYPED =
  /^\s*(www\.[\w-]+\.[a-z]|https?:\/\/https?:?\/\/|[\w.+-]+@[\w-]+(\.[a-z]+)*\.(com|org|net|[a-z]{2})\s*$)/i;

export function decodeText(body: Uint8Array, contentType = ''): string {
  return decodeBuffer(body as Buffer, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([^"';\s]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
  });
}

/** Throws LimitPassed for a page with too many links or too deep a nesting. */
export function readPage(
  url: string,
  html: string,
  headers: Headers,
  blanket: string[] = [],
  detectsActions = false,
): Page {
  const extractor = new Extractor(detectsActions);
  const { metadata, data, markup } = extractor;
  metadata.blanket = blanket;
  for (const name of PAGE_HEADERS) for (const line of headers[name] ?? []) metadata.header(name, line);
  walkHtml(html, extractor);

  const base = resolveUrl(metadata.base ?? '', url) ?? url;
  const canonicals = metadata.canonicals.map(({ href, ignored, place }): CanonicalClaim => {
    const target = ignored || !href.trim() ? null : resolveUrl(href, place === 'header' ? url : base);
    return { href: clip(href), url: target, place };
  });
  const claimed = new Set(canonicals.filter((claim) => claim.url && claim.place !== 'body').map((claim) => claim.url));
  const canonical = (claimed.size === 1 && [...claimed][0]) || null;

  const malformedLinks: string[] = [];
  const references = resolveAll([...extractor.references, ...dataReferences(data.items)], base, malformedLinks);
  references.push(...resolveAll(declaredReferences(url, base, metadata, canonical), url));
  if (metadata.directives.some(({ rule }) => rule === 'nofollow' || rule === 'none')) {
    for (const found of references) if (found.kind === Kind.link) found.flags |= Flag.nofollow;
  }

  const { text: mainText, breakOffsets, media } = extractor.scopes.mainContent;
  const profile = profileText(mainText);
  markFaults(extractor, url, base, references);
  const mayBeShell = extractor.hasEmptyMount && extractor.hasScript && profile.words < 20;
  const facts: PageFacts = {
    titles: metadata.titles,
    descriptions: metadata.descriptions,
    h1s: extractor.h1s,
    canonicals,
    canonical,
    directives: metadata.directives,
    lang: extractor.lang === null ? null : clip(extractor.lang),
    viewport: metadata.viewport,
    hasMobileAlternate: metadata.hasMobileAlternate,
    openGraph: metadata.openGraph,
    headCut: metadata.headCut,
    upgradesInsecureRequests: metadata.upgradesInsecureRequests,
    imagesWithoutAlt: extractor.imagesWithoutAlt.map((source) => (source && resolveUrl(source, base)) || source),
    malformedLinks,
    mainMedia: [...media],
    words: profile.words,
    isAppShell: mayBeShell && profileText(extractor.bodyText).words < 20,
    structuredData: data.items,
    jsonLdErrors: data.errors,
    marks: markup.marks,
    elements: markup.elements,
    headings: markup.headings,
    nosnippetWords: markup.nosnippetText ? profileText(markup.nosnippetText).words : 0,
  };
  return {
    facts,
    references,
    mainText,
    breakOffsets,
    profile,
    ids: extractor.ids,
    blockingLines: metadata.blockingLines,
    furniture: `${markup.bodyClass} ${extractor.scopes.regions}`,
  };
}

/** Adds the marks that take the whole page to see. */
function markFaults(extractor: Extractor, url: string, base: string, references: ResolvedReference[]): void {
  const { markup, data, ids } = extractor;
  const { marks, codeText } = markup;
  for (const key of data.repeatedKeys) markup.mark('repeatedKeys', key);
  const { bodyText } = extractor;
  const isAllCode = () => profileText(bodyText).words - profileText(codeText).words < 50;
  for (const [mark, text] of textFaults(bodyText, codeText, isAllCode)) markup.mark(mark, text);
  for (const { href, kind, anchor } of extractor.references) {
    if (href[0] === '/') continue;
    if (/^\s*(file:|[a-z]:[\\/])/i.test(href)) markup.mark('fileLinks', href);
    const isPageNumber = kind === Kind.link && /^\d+$/.test(anchor) && /^[^?]*#!?\/?(page|p)[-=/]?\d+$/i.test(href);
    if (isPageNumber && resolveUrl(href, base) === url && !ids.includes(href.slice(href.indexOf('#') + 1)))
      markup.mark('fragmentPages', href);
  }
  marks.pseudoLinks &&= marks.pseudoLinks.flatMap((href) => {
    const target = resolveUrl(href, base);
    return target && target !== url && !references.some((found) => found.kind === Kind.link && found.url === target)
      ? target
      : [];
  });
  marks.searchForms &&= marks.searchForms.flatMap((form) => resolveUrl(form, form[0] === '?' ? url : base) ?? []);
}

export const readStyleSheet = (url: string, css: string): ResolvedReference[] => resolveAll(cssReferences(css), url);

function declaredReferences(url: string, base: string, metadata: Metadata, canonical: string | null): Reference[] {
  const found = [...metadata.headerAlternates];
  if (canonical) found.push(reference(canonical, Kind.canonical));
  const { refresh } = metadata;
  const target = refresh?.href.trim() && resolveUrl(refresh.href, refresh.inHeader ? url : base);
  if (refresh && target && target !== url) {
    found.push(reference(target, refresh.seconds <= MAX_REDIRECT_SECONDS ? Kind.refresh : Kind.related));
  }
  return found;
}

export function resolveAll(references: Reference[], base: string, malformed: string[] = []): ResolvedReference[] {
  const resolve = resolverFor(base);
  const resolved: ResolvedReference[] = [];
  for (const { href, kind, region, flags, anchor, rel } of references) {
    const hashAt = href.indexOf('#');
    // The # stays, or a space before it would be trimmed like one at the end.
    const url = resolve(hashAt < 0 ? href : href.slice(0, hashAt + 1));
    if (kind === Kind.link && (url ? href[0] !== '/' && MISTYPED.test(href) : !URL.parse(href, base))) {
      keep(malformed, clip(href));
    }
    if (!url) continue;
    const fragment = hashAt < 0 || kind !== Kind.link ? '' : href.slice(hashAt + 1, hashAt + 500).trimEnd();
    resolved.push({ href, kind, region, flags, anchor, rel, url, fragment });
  }
  return resolved;
}
