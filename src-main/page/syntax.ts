import { Kind, type Reference, reference } from './references.ts';

// The small languages found inside attributes, headers and style sheets.

const UNTIDY = /^ | $| {2}|[^ -~]/;

/** Text as it is compared: NFC, with white space collapsed and trimmed. */
export const tidy = (text: string): string => (UNTIDY.test(text) ? text.normalize().replace(/\s+/g, ' ').trim() : text);

/** HTML, "parsing a srcset attribute": a URL may hold commas, so only white space ends it. */
export function srcsetUrls(srcset: string): string[] {
  const urls: string[] = [];
  const word = /[^ \t\n\f\r,][^ \t\n\f\r]*/g;
  for (let match = word.exec(srcset); match; match = word.exec(srcset)) {
    const [url] = match;
    let end = url.length;
    while (url[end - 1] === ',') end--;
    urls.push(url.slice(0, end));
    if (end < url.length) continue;
    let inParentheses = false;
    let at = word.lastIndex;
    for (; at < srcset.length && (inParentheses || srcset[at] !== ','); at++) {
      if (srcset[at] === '(' || srcset[at] === ')') inParentheses = srcset[at] === '(';
    }
    word.lastIndex = at;
  }
  return urls;
}

/** HTML, "shared declarative refresh steps". An empty `href` reloads the page. */
export function parseRefresh(value: string): { seconds: number; href: string } | null {
  const match = /^\s*(?=[\d.])(\d*)(?:\.[\d.]*)?(?:$|(?=[;,\s])\s*[;,]?\s*(?:url\s*=\s*)?(.*))/is.exec(value);
  if (!match) return null;
  const rest = match[2] ?? '';
  const quote = /^['"]/.exec(rest)?.[0];
  return { seconds: Number(match[1]), href: quote ? (rest.split(quote)[1] as string) : rest };
}

/** RFC 8288. */
export function parseLinkHeader(line: string): { href: string; parameters: Map<string, string> }[] {
  return [...line.matchAll(/<([^<>]*)>((?:"[^"]*"|[^",])*)/g)].map(([, href = '', rest = '']) => ({
    href,
    parameters: new Map(
      [...rest.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g)].map(([, name = '', quoted, bare]) => [
        name.toLowerCase(),
        quoted ?? bare ?? '',
      ]),
    ),
  }));
}

// Comments and strings are matched as well, so that a URL inside one is passed over.
const CSS_TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$)|@font-face|@namespace|@import\s*(?:"([^"\n]*)"|'([^'\n]*)')?|url\(\s*(?:"([^"]*)"|'([^']*)'|([^()"'\s]*))|"[^"\n]*"?|'[^'\n]*'?|[};]/gi;

export function cssReferences(css: string): Reference[] {
  const found: Reference[] = [];
  let rule = '';
  let fonts: string[] = [];
  for (const match of css.matchAll(CSS_TOKEN)) {
    const [token] = match;
    if (token[0] === '@') rule = token.slice(1, 5).toLowerCase();
    const href = (match[1] ?? match[2] ?? match[3] ?? match[4] ?? match[5])?.replace(/\\([^\da-f])/gi, '$1');
    if (href && !/^(#|data:)/i.test(href) && rule !== 'name') {
      if (rule === 'font') fonts.push(href);
      else found.push(reference(href, rule === 'impo' ? Kind.style : Kind.decoration));
    }
    if (token === '}' || (token === ';' && rule !== 'font')) {
      // A browser loads one file of a face. The fallbacks for long-gone browsers are often missing, and harmless.
      const font = fonts.find((url) => /\.woff2?\b/i.test(url)) ?? fonts.find((url) => !/\.(eot|svg)\b/i.test(url));
      if (font) found.push(reference(font, Kind.font));
      rule = '';
      fonts = [];
    }
  }
  return found;
}

const VALUE_RULES = new Set(['max-snippet', 'max-image-preview', 'max-video-preview', 'unavailable_after']);

/** The rules in one robots meta tag or X-Robots-Tag line that bind Googlebot, in lower case. */
export function robotsRules(line: string): string[] {
  const rules: string[] = [];
  let applies = true;
  // The date of unavailable_after may have a comma after its weekday.
  for (let part of line
    .toLowerCase()
    .replace(/(unavailable_after\s*:\s*[a-z]+),/g, '$1')
    .split(',')) {
    const agent = /^\s*([\w-]+)\s*:/.exec(part);
    if (agent && !VALUE_RULES.has(agent[1] as string)) {
      applies = agent[1] === 'googlebot';
      part = part.slice(agent[0].length);
    }
    if (applies) rules.push(...(part.includes(':') ? [tidy(part)] : part.split(/[\s;]+/).filter(Boolean)));
  }
  return rules;
}

/** When an `unavailable_after` rule takes effect; NaN for any other rule, or a date that cannot be read. */
export const expiryOf = (rule: string): number =>
  rule.startsWith('unavailable_after')
    ? Date.parse(
        rule
          .slice(rule.indexOf(':') + 1)
          .trim()
          .toUpperCase(),
      )
    : Number.NaN;
