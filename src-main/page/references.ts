/** How one URL refers to another. The numbers are stored in audit files, so they never change. */
export const Kind = {
  link: 1,
  redirect: 2,
  refresh: 3,
  scriptRedirect: 4,
  canonical: 5,
  hreflang: 6,
  /** rel=next or prev, or a refresh too slow to be a redirect. */
  related: 7,
  /** A separate mobile or AMP version. */
  mobile: 8,
  breadcrumb: 9,
  image: 20,
  /** An icon, a poster or a CSS background: an image, but no `img`. */
  decoration: 21,
  script: 22,
  style: 23,
  font: 24,
  media: 25,
  frame: 26,
  /** Asked for by a script while the page rendered, and closed by robots.txt. */
  data: 27,
  socialImage: 28,
  /** Named in structured data. */
  dataImage: 29,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** The target takes the source's place, at the same depth. */
export const isHop = (kind: number): boolean => kind >= Kind.redirect && kind <= Kind.scriptRedirect;
export const isResource = (kind: number): boolean => kind >= Kind.image;

/** Stored too. */
export const Region = { body: 0, main: 1, header: 2, navigation: 3, aside: 4, footer: 5 } as const;
export type Region = (typeof Region)[keyof typeof Region];

/** Stored too, as bits. */
export const Flag = {
  nofollow: 1,
  /** Its text or attributes say that following it does something, such as logging out. */
  acts: 2,
  /** An image for which the page also offers WebP or AVIF. */
  hasModernFormat: 4,
  /** An image of one pixel, or marked as decoration. */
  decorative: 8,
  /** Following this link may do something, but a plain link to the same URL shows that it is a page. */
  mayAct: 16,
} as const;

/** A reference as written, not yet resolved. */
export interface Reference {
  href: string;
  kind: Kind;
  region: Region;
  flags: number;
  /** A link's text, or an hreflang code. */
  anchor: string;
  rel: string;
}

export const reference = (href: string, kind: Kind, anchor = '', flags = 0): Reference => ({
  href,
  kind,
  region: Region.body,
  flags,
  anchor,
  rel: '',
});

/** Stored references are rows of integers in this order. Texts and the target are ids; a text id of 0 means none. */
export const Column = { target: 0, kind: 1, region: 2, flags: 3, anchor: 4, rel: 5, fragment: 6 } as const;
export const ROW_WIDTH = 7;

/** The one spelling under which a URL is known, or null if it is no HTTP(S) URL. Drops the fragment and any login. */
export function resolveUrl(href: string, base?: string): string | null {
  const url = URL.parse(href, base);
  if (!url || (url.protocol !== 'http:' && url.protocol !== 'https:')) return null;
  if (url.username || url.password) {
    url.username = '';
    url.password = '';
  }
  const hashAt = url.href.indexOf('#');
  return hashAt < 0 ? url.href : url.href.slice(0, hashAt);
}

// For URLs that `resolveUrl` returned, these are much quicker than parsing again.
const pathStart = (url: string) => url.indexOf('/', 8);
export const originOf = (url: string): string => url.slice(0, pathStart(url));
export const pathAndQueryOf = (url: string): string => url.slice(pathStart(url));
/** A host as scope sees it: either scheme, with or without `www.`, but the same explicit port. */
export const siteOf = (url: string): string => originOf(url).replace(/^https?:\/\/(www\.)?/, '');
export function withoutQuery(url: string): string {
  const at = url.indexOf('?');
  return at < 0 ? url : url.slice(0, at);
}

/** The origin and the first path segment of `url`. */
export const getTopDirectory = (url: string): string => url.split('/', 4).join('/');
