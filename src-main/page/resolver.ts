import { originOf, resolveUrl } from './references.ts';

const MAX_REMEMBERED = 50_000;
/** Parsing would leave such a path as it is: nothing in it is escaped, and no segment is dots or begins a host. */
const PLAIN_PATH = /^\/(?:[\w~-][\w.~-]{0,200}(?:\/|$)){0,30}$/;

/** A slice of a page keeps the whole page alive in V8. This copy does not. */
export const detach = (text: string): string => ` ${text}`.slice(1);

// Most links recur on every page, and parsing a URL costs far more than looking it up.
const remembered = new Map<string, Map<string, string | null>>();
let rememberedCount = 0;

function answersFor(base: string): Map<string, string | null> {
  let answers = remembered.get(base);
  if (!answers) {
    answers = new Map();
    remembered.set(base, answers);
    rememberedCount++;
  }
  return answers;
}

/** `resolveUrl` against one base, with a memory shared between pages. */
export function resolverFor(base: string): (href: string) => string | null {
  if (rememberedCount > MAX_REMEMBERED) {
    remembered.clear();
    rememberedCount = 0;
  }
  const origin = originOf(base);
  const byOrigin = answersFor(origin);
  let byFolder: Map<string, string | null> | undefined;
  const answersTo = (href: string) => {
    if (href[0] === '/' || /^https?:\/\//.test(href)) return byOrigin;
    // Anything else that starts like a path depends on the folder alone; `?a`, `#a` and `http:` on the whole base.
    if (!/^[\w.][^:]*$/.test(href)) return undefined;
    byFolder ??= answersFor(new URL('.', base).href);
    return byFolder;
  };
  return (href) => {
    if (PLAIN_PATH.test(href)) return origin + href;
    const answers = answersTo(href);
    let url = answers?.get(href);
    if (url === undefined) {
      url = resolveUrl(href, base);
      answers?.set(detach(href), url);
      rememberedCount++;
    }
    return url;
  };
}
