import { selectAll } from 'css-select';
import { parseDocument } from 'htmlparser2';
import type { PageSource } from '../../src-shared/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Site } from '../analysis/site.ts';
import { Scope } from '../crawl/scope.ts';
import { resolveUrl } from '../page/references.ts';
import { unpackHtml } from '../page/stored-html.ts';

type Node = ReturnType<typeof parseDocument>['children'][number];
type Element = Extract<Node, { attribs: unknown }>;
type Span = { start: number; end: number };

/** Googlebot reads no further, and parsing more would hold the window up. */
const MARKED_LENGTH = 2_000_000;
const MAX_MARKS_EACH = 200;

const ROBOTS_TAGS = 'meta[name=robots i], meta[name=googlebot i]';
/** For checks whose evidence neither quotes the page nor names a URL in it: the elements that they are about. */
const ELEMENTS: [RegExp, string][] = [
  [/^titles\//, 'title:not(svg *)'],
  [/^descriptions\//, 'meta[name=description i]'],
  [/^headings\/h1/, 'h1'],
  [/^headings\//, 'h1, h2, h3, h4, h5, h6'],
  [/^canonical\/|^pagination\/canonical/, 'link[rel~=canonical i]'],
  [/^indexability\/(noindex|nofollow|conflicting|unknown|expiring|lift|home)|noindex/, ROBOTS_TAGS],
  [/^indexability\/bad-base/, 'base'],
  [/^hreflang\/.*(html-lang|lang-missing)|\/lang\b/, 'html'],
  [/^hreflang\//, 'link[hreflang]'],
  [/^structured-data\//, 'script[type="application/ld+json" i], [itemscope]'],
  [/^social\//, 'meta[property^="og:"], meta[name^="twitter:"]'],
  [/viewport|zoom/, 'meta[name=viewport i]'],
  [/^redirects\/refresh/, 'meta[http-equiv=refresh i]'],
];
const WHOLE = /^(title|h[1-6]|script|a)$/;

/** Of a short element all of it, and of a container its opening tag. */
function spanOf({ name, startIndex, endIndex, children }: Element): Span {
  const end = WHOLE.test(name) || children.length === 0 ? (endIndex ?? 0) + 1 : (children[0]?.startIndex ?? 0);
  return { start: startIndex ?? 0, end };
}

function marksIn(
  html: string,
  url: string,
  spell: (url: string) => string,
  findings: { check: string; evidence: string }[],
) {
  const nodes = parseDocument(html, { withStartIndices: true, withEndIndices: true }).children;
  const select = (selector: string) => selectAll<Node, Element>(selector, nodes);
  const base = resolveUrl(select('base[href]')[0]?.attribs.href ?? '', url) ?? url;
  const references = select('[href], [src], [srcset], [action], [poster]').map((element) => {
    const { href, src, srcset = '', action, poster } = element.attribs;
    const written = [href, src, action, poster, ...srcset.split(/\s+/)].filter(
      (value) => value !== undefined && value !== '',
    ) as string[];
    const names = written.flatMap((value) => {
      const target = resolveUrl(value, base);
      return target ? spell(target) + (/#.+/.exec(value)?.[0] ?? '') : [];
    });
    return { element, names };
  });

  function spansFor(check: string, evidence: string): Span[] {
    const selector = ELEMENTS.find(([checks]) => checks.test(check))?.[1];
    if (selector) return select(selector).map(spanOf);
    if (!/^(links|images|resources|security|performance|pagination|content)\//.test(check)) return [];
    // A line begins with what is at fault. Later URLs on it say where that leads.
    const named = new Set(evidence.split('\n').flatMap((line) => /https?:\/\/\S*[^\s,;:]/.exec(line)?.[0] ?? []));
    const isNamed = (name: string) => named.has(name) || named.has(name.split('#')[0] as string);
    const isRightKind = ({ name }: Element) => !check.startsWith('links/') || name === 'a' || name === 'area';
    const found = references.filter(({ element, names }) => isRightKind(element) && names.some(isNamed));
    if (found.length > 0) return found.map(({ element }) => spanOf(element));
    return [...evidence.matchAll(/“…?(.{4,}?)…?”/g)].flatMap(([, quoted = '']) => {
      const start = html.indexOf(quoted);
      return start < 0 ? [] : { start, end: start + quoted.length };
    });
  }

  const spans = findings.flatMap(({ check, evidence }) =>
    spansFor(check, evidence)
      .slice(0, MAX_MARKS_EACH)
      .map((span) => ({ ...span, check })),
  );
  const marks: PageSource['marks'] = [];
  for (const { start, end, check } of spans.sort((a, b) => a.start - b.start)) {
    const last = marks.at(-1);
    if (last && start < last.end)
      Object.assign(last, { end: Math.max(end, last.end), checks: [...new Set([...last.checks, check])] });
    else marks.push({ start, end, checks: [check] });
  }
  return marks;
}

export const NO_HTML =
  'This audit did not keep the HTML of its pages; audit the site again with that switched on (--store-html).';

/** A page's HTML as it was read, with the evidence of its findings marked. */
export async function pageSource({ db, settings, siteUrl, staging }: Site, address: string): Promise<PageSource> {
  if (!settings.storeHtml) throw new UserError(NO_HTML);
  const scope = Scope.of({ siteUrl, settings, staging });
  const url = scope.normalise(resolveUrl(address, siteUrl) ?? address);
  const page = await db.one<{ id: number; rendered: boolean }>('SELECT id, rendered FROM report WHERE url = $url', {
    url,
  });
  const stored =
    page &&
    (await db.one<{ html: Uint8Array }>(`SELECT html FROM sources WHERE id = ${page.id} ORDER BY rowid DESC LIMIT 1`));
  if (!stored) throw new UserError(`This audit read no HTML at ${url}.`);
  const html = unpackHtml(stored.html);
  const findings = await db.all<{ check: string; evidence: string }>(
    'SELECT "check", evidence FROM findings WHERE url = $url',
    { url },
  );
  return {
    html,
    isRendered: page.rendered,
    marks: marksIn(html.slice(0, MARKED_LENGTH), url, (target) => scope.normalise(target), findings),
  };
}
