/** A value of the structured-data graph, in the form of JSON-LD whatever syntax it came from. */
export type DataValue = string | number | boolean | null | DataValue[] | DataItem;
export interface DataItem {
  [property: string]: DataValue | undefined;
}

export interface CanonicalClaim {
  href: string;
  /** Null if the value is no HTTP(S) URL, or the tag has an attribute that makes Google ignore it. */
  url: string | null;
  place: 'head' | 'body' | 'header';
}

/** Things that few pages have. Each is a list of instances, and is absent where there are none. */
export type Mark =
  | 'afterNoscript'
  | 'bases'
  | 'bingRules'
  | 'blockingScripts'
  | 'blockingStyles'
  | 'dummyText'
  | 'errorOutput'
  | 'fileLinks'
  | 'fragmentPages'
  | 'garbled'
  | 'httpForms'
  | 'ignoredHreflangs'
  | 'lazyOnly'
  | 'loadedTwice'
  | 'metaPolicies'
  | 'passwordFields'
  | 'pseudoLinks'
  | 'relativeHreflangs'
  | 'repeatedKeys'
  | 'searchForms'
  | 'templateLeaks'
  | 'undeclaredCharset'
  | 'unsizedImages'
  | 'uselessAlts';
export type Marks = Partial<Record<Mark, string[]>>;

/** What a page says about itself. Stored as JSON; checks read nothing else about its content. */
export interface PageFacts {
  titles: string[];
  descriptions: string[];
  /** Including the alt text of images; an empty heading is an empty string. */
  h1s: string[];
  canonicals: CanonicalClaim[];
  /** The one valid canonical, if the claims agree. */
  canonical: string | null;
  /** Rules that bind Googlebot, with where each came from. */
  directives: { rule: string; place: 'meta' | 'header'; isForGoogle?: true }[];
  lang: string | null;
  viewport: string | null;
  hasMobileAlternate: boolean;
  /** Open Graph properties without the `og:`, and Twitter's with their prefix. */
  openGraph: Record<string, string>;
  /** What ended the head early, and the tags that fell out of it. */
  headCut: { by: string; lost: string[] } | null;
  upgradesInsecureRequests: boolean;
  imagesWithoutAlt: string[];
  /** Hrefs of links that are no valid URL, or plainly not the one meant. */
  malformedLinks: string[];
  /** Elements in the main content that stand in for text: `img`, `video`, `form` and the like. */
  mainMedia: string[];
  words: number;
  isAppShell: boolean;
  structuredData: DataItem[];
  jsonLdErrors: string[];
  marks: Marks;
  elements: number;
  /** The level of each heading, in order, as digits. */
  headings: string;
  nosnippetWords: number;
  rendering?: RenderFacts;
}

/** The facts that are compared between the HTML as served and the rendered DOM. */
export interface Essentials {
  title: string;
  description: string;
  h1: string;
  canonical: string;
  metaNoindex: boolean;
  hreflang: string;
  structuredData: string;
  words: number;
}

export interface AccessibilityViolation {
  rule: string;
  impact: string;
  help: string;
  description: string;
  elements: string[];
}

export interface Vitals {
  lcpMs: number | null;
  lcpIsLazyImage: boolean;
  cls: number;
  blockingMs: number;
}

/** What only a browser can see. */
export interface BrowserFacts {
  scriptErrors: string[];
  transferredBytes: number;
  /** Null unless the viewport was the mobile one. */
  mobile: { overflowPx: number; smallTextShare: number; overlay: string | null } | null;
  oversizedImages: { url: string; naturalWidth: number; shownWidth: number }[];
  violations?: AccessibilityViolation[];
  vitals?: Vitals;
}

export interface RenderFacts extends BrowserFacts {
  raw: Essentials;
  rendered: Essentials;
  wordsAdded: number;
  wordsRemoved: number;
  linksAdded: string[];
}
