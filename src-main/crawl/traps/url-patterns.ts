import { unescape as decodePercent } from 'node:querystring';
import { getTopDirectory, originOf, pathAndQueryOf, withoutQuery } from '../../page/references.ts';
import { mix } from '../../page/text-profile.ts';

const DATED =
  /\D(19|20)\d\d[-/_.]?(0?[1-9]|1[0-2]|w\d\d?|(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*)([-/_.]?\d\d?)?(\/|\.\w+)?($|[?&])|[?&]\w*(year|month|week|day|date)\w*=-?\d|(calend[ae]r|kalender|agenda)[^a-z]*([?&]\w+=)?-?\d/i;
const MONTH = /\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}\b/gi;
const PAGE_NAME = 'page(?:d|s|_?n[ou]m?|_?number)?|pg|start|offset|limitstart|seite|pagina|strona|sayfa|sida';
export const LANGUAGE_PARAMETER = 'lang|language|locale|hl|lng';
const PAGE_NUMBER = new RegExp(String.raw`[?&/](?:${PAGE_NAME})[=/-]\d+`, 'i');
/** Components that page through a listing or translate it, and so are no filter. */
const NO_FILTER = new RegExp(
  String.raw`[?&/](?:${PAGE_NAME})[=/-]\d+|[?&](?:p=\d+|(?:${LANGUAGE_PARAMETER})=[^&]*)`,
  'gi',
);

const getQuery = (url: string) => url.slice(withoutQuery(url).length + 1);
const getSegments = (url: string) => withoutQuery(pathAndQueryOf(url)).split('/').filter(Boolean);
const getWords = (text: string): string[] => decodePercent(text).match(/[\p{L}\p{N}]+/gu) ?? [];

export const isDated = (url: string): boolean => DATED.test(pathAndQueryOf(url));
export const hasPageNumber = (url: string): boolean => PAGE_NUMBER.test(pathAndQueryOf(url));
export const haveSamePath = (url: string, other: string): boolean => withoutQuery(url) === withoutQuery(other);

/** The path with its numbers and months masked, and the names of the parameters. */
export function getUrlPattern(url: string): string {
  const path = withoutQuery(pathAndQueryOf(url)).replace(/-?\d+/g, '#').replace(MONTH, '#');
  return `${originOf(url)}${path}?${getQuery(url).replace(/=[^&]*/g, '')}`;
}

/** The path of a URL with a query other than a page number, and otherwise its top directory. */
export function getUrlSpace(url: string): string {
  const path = withoutQuery(url);
  if (url.slice(path.length).replace(NO_FILTER, '') !== '') return path;
  return getTopDirectory(path.slice(0, path.lastIndexOf('/')));
}

/**
 * The sum of the hashes of a URL's words, each salted with its parameter's name. It ignores their order, page numbers and
 * languages. The difference of two signatures identifies the edit that turns one URL into the other.
 */
export function getSignature(url: string): number {
  const text = pathAndQueryOf(url)
    .replace(NO_FILTER, '')
    .replace(/%(2c|7c|20)/gi, ',');
  let [signature, hash, salt] = [0, 0, 0];
  for (let index = 0; index <= text.length; index++) {
    const code = index < text.length ? text.charCodeAt(index) : 38;
    if ((code >= 48 && code <= 57) || (code >= 65 && code <= 90) || (code >= 97 && code <= 122)) {
      hash = (Math.imul(hash, 0x2c1b3c6d) + code) | 0;
      continue;
    }
    if (code === 61) salt = mix(hash);
    else if (hash !== 0) signature = (signature + mix(hash ^ salt)) | 0;
    if (code === 38) salt = 0;
    hash = 0;
  }
  return signature;
}

/** Whether `url` has more words than `parentUrl`, as a relative link or an appended parameter gives it. */
export function hasGrown(parentUrl: string, url: string): boolean {
  if (url.length <= parentUrl.length) return false;
  const countParts = (text: string) => text.split(/[^a-z\d]+/i).length;
  return countParts(url) > countParts(parentUrl) || (url.startsWith(parentUrl) && /\D$/.test(url));
}

/** Whether `url` repeats all that identifies `parentUrl`, as its print view or a login link with a return address does. */
export function isDerivedFrom(parentUrl: string, url: string): boolean {
  const identifier = parentUrl.includes('?')
    ? getQuery(parentUrl).replace(/(^|&)[^=&]*=/g, ' ')
    : (getSegments(parentUrl).at(-1) ?? '');
  const words = new Set(getWords(pathAndQueryOf(url)));
  return getWords(identifier).every((word) => words.has(word));
}

/** How often the most frequent segment other than a number, parameter or level of percent-encoding occurs. */
export function countRepeats(url: string): number {
  const parts = [...getSegments(url).filter((segment) => /\D/.test(segment)), ...getQuery(url).split('&')];
  const counts = Map.groupBy(parts.filter(Boolean), (part) => part);
  const encodings = url.match(/%(25)+/g) ?? [];
  return Math.max(0, ...counts.values().map(({ length }) => length), ...encodings.map(({ length }) => length >> 1));
}

/** Whether a link stays within one family of URLs. */
export function areInSameFamily(parentUrl: string, url: string): boolean {
  if (haveSamePath(parentUrl, url) || getUrlPattern(parentUrl) === getUrlPattern(url)) return true;
  if (isDated(parentUrl) && isDated(url)) return true;
  const [parentSegments, segments] = [getSegments(parentUrl), getSegments(url)];
  return parentSegments.length > 0 && parentSegments.every((segment) => segments.includes(segment));
}
