import type { Mark, Marks } from './facts.ts';
import type { Element } from './html-visitor.ts';
import { clip, keep } from './metadata.ts';
import type { Tag } from './tags.ts';

const SCRIPTED_PATH =
  /(?:location(?:\.href)?\s*=|location\.(?:assign|replace)\(|open\(|navigate\w*\(|go(?:to)?\w*\()\s*['"`]((?:https?:\/\/|\.{0,2}\/|[\w-]+\.(?:html?|php))[^'"`]*)['"`](?!\s*\+)/i;
const USELESS_ALT = /^(image|img|photo|picture|\d+|[^\s/]+\.(jpe?g|png|gif|webp|avif|svg))$/i;
const LAZY_ATTRIBUTES = ['data-src', 'data-lazy-src', 'data-original', 'data-srcset'];
const SEARCH_FIELD = /^(q|s|query|search|search_?(query|term)|keywords?|term)$/i;
/** The Chrome crawler puts this on an image whose size the style sheets fix. */
const SIZED_BY_CSS = 'data-sitewalk-sized';

/** Notes how a page is built, beyond its text and references: the raw material for checks on its markup. */
export class Markup {
  readonly marks: Marks = {};
  elements = 0;
  /** The level of each heading outside the page's furniture, in order, as digits. */
  headings = '';
  /** Text in `code` and `pre`, and under `data-nosnippet`. */
  codeText = '';
  nosnippetText = '';
  /** What tells this page's template from another with the same URL shape. */
  bodyClass = '';
  private codeDepth = 0;
  private nosnippetDepth = 0;
  private noscriptIntruder = '';
  private formAction: string | null = null;
  private readonly files = new Set<string>();
  private lazyImage = '';

  /** Counts marks and stretches of nosnippet, even where the page has too many to keep. */
  oddities = 0;

  get isAtRest(): boolean {
    return this.codeDepth === 0 && this.nosnippetDepth === 0;
  }

  mark(mark: Mark, value: string): void {
    this.oddities++;
    this.marks[mark] ??= [];
    keep(this.marks[mark], clip(value));
  }

  open({ name, headingLevel }: Tag, element: Element, depth: number, isContent: boolean): void {
    if (element.isForeign) {
      if (name === 'svg') this.elements++;
      return;
    }
    this.elements++;
    if (headingLevel && isContent && this.headings.length < 500) this.headings += headingLevel;
    if (this.codeDepth === 0 && (name === 'code' || name === 'pre' || name === 'samp')) this.codeDepth = depth;
    if (name === 'form') this.form(element);
    if (!element.hasAttributes) return;
    if (this.nosnippetDepth === 0 && element.attribute('data-nosnippet') !== undefined) {
      this.nosnippetDepth = depth;
      this.oddities++;
    }
    this.pseudoLink(name, element);
    if (name === 'img') this.image(element);
    else if (name === 'link') this.link(element);
    else if (name === 'script') this.script(element);
    else if (name === 'input') this.input(element);
    else if (name === 'base' && element.attribute('href') !== undefined)
      this.mark('bases', element.attribute('href') as string);
    else if (name === 'body')
      this.bodyClass =
        element
          .attribute('class')
          ?.trim()
          .split(/\s/, 1)[0]
          ?.replace(/[-_]?\d+/g, '')
          .slice(0, 40) ?? '';
  }

  text(text: string): void {
    if (this.codeDepth > 0) this.codeText += text;
    if (this.nosnippetDepth > 0) this.nosnippetText += text;
  }

  close({ name }: Tag, depth: number): void {
    if (depth === this.codeDepth) {
      this.codeDepth = 0;
      this.codeText += ' ';
    }
    if (depth === this.nosnippetDepth) this.nosnippetDepth = 0;
    if (name === 'form') this.formAction = null;
  }

  inNoscript({ name }: Tag, element: Element): void {
    if (element.inHead && name !== 'link' && name !== 'style' && name !== 'meta') this.noscriptIntruder ||= `<${name}>`;
    if (name !== 'img' || !this.lazyImage) return;
    this.marks.lazyOnly = this.marks.lazyOnly?.filter((source) => source !== this.lazyImage);
    this.lazyImage = '';
  }

  private pseudoLink(name: string, element: Element): void {
    const href = element.attribute('href');
    const isLink = name === 'a' || name === 'area';
    if (isLink && href && href[0] !== '#' && !href.startsWith('javascript:')) return;
    if (href && !isLink && name !== 'link' && name !== 'base' && /^(https?:)?\//.test(href))
      this.mark('pseudoLinks', href);
    const code = element.attribute('onclick') ?? (isLink ? href : undefined);
    const path = element.attribute('routerlink') ?? (code && SCRIPTED_PATH.exec(code)?.[1]);
    if (path) this.mark('pseudoLinks', path);
  }

  private image(element: Element): void {
    const src = element.attribute('src')?.trim() ?? '';
    const alt = element.attribute('alt');
    if (alt && USELESS_ALT.test(alt.trim())) this.mark('uselessAlts', `alt="${alt}"`);
    const isPlaceholder = (!src || src.startsWith('data:')) && element.attribute('srcset') === undefined;
    const lazy = isPlaceholder && LAZY_ATTRIBUTES.map((name) => element.attribute(name)).find(Boolean);
    if (lazy) this.mark('lazyOnly', lazy);
    this.lazyImage = lazy ? clip(lazy) : '';
    if (element.attribute('width') && element.attribute('height')) return;
    const style = element.attribute('style') ?? '';
    const has = (side: string) =>
      element.attribute(side) || new RegExp(`(^|[;\\s])${side}\\s*:\\s*(?!auto|\\s)`).test(style);
    const isSized =
      (has('width') && has('height')) ||
      style.includes('aspect-ratio') ||
      element.attribute(SIZED_BY_CSS) !== undefined;
    // An SVG is nearly always a logo or an icon, which style sheets size.
    if (!isSized && !isPlaceholder && !/\.svg($|\?)/i.test(src))
      this.mark('unsizedImages', src || (element.attribute('srcset') ?? ''));
  }

  private link(element: Element): void {
    const rel = element.attribute('rel')?.toLowerCase() ?? '';
    const href = element.attribute('href') ?? '';
    const code =
      rel === 'alternate' && !/rss|atom|json/i.test(element.attribute('type') ?? '') && element.attribute('hreflang');
    const media = element.attribute('media');
    if (this.noscriptIntruder && (code || rel === 'canonical'))
      this.mark(
        'afterNoscript',
        `${this.noscriptIntruder} in noscript comes before the ${code ? 'hreflang' : 'canonical'}`,
      );
    if (code && (!element.inHead || media !== undefined))
      this.mark('ignoredHreflangs', `${code} ${href} ${element.inHead ? 'has a media attribute' : 'is in the body'}`);
    else if (code && !/^\s*https?:\/\//i.test(href)) this.mark('relativeHreflangs', `${code} ${href}`);
    if (rel !== 'stylesheet' || !href) return;
    this.file(href, media ?? 'all');
    if (element.inHead && media !== 'print' && element.attribute('disabled') === undefined)
      this.mark('blockingStyles', href);
  }

  private script(element: Element): void {
    const src = element.attribute('src');
    const type = element.attribute('type') ?? '';
    if (!src || !/^$|script|module/i.test(type)) return;
    this.file(src, String(element.attribute('nomodule')));
    const waits =
      type === 'module' || ['async', 'defer', 'nomodule'].some((name) => element.attribute(name) !== undefined);
    if (element.inHead && !waits) this.mark('blockingScripts', src);
  }

  private file(href: string, variant: string): void {
    if (this.files.size === this.files.add(`${variant} ${href}`).size) this.mark('loadedTwice', href);
  }

  private form(element: Element): void {
    const action = element.attribute('action')?.trim() ?? '';
    if (/^http:/i.test(action)) this.mark('httpForms', action);
    this.formAction = element.attribute('method')?.toLowerCase() === 'post' ? null : action;
  }

  private input(element: Element): void {
    const type = element.attribute('type')?.toLowerCase() ?? 'text';
    const name = element.attribute('name') ?? '';
    if (type === 'password') this.mark('passwordFields', name);
    const isSearch = type === 'search' || (type === 'text' && SEARCH_FIELD.test(name));
    if (isSearch && name && this.formAction !== null)
      this.mark('searchForms', `${this.formAction.replace(/[?#].*/, '')}?${name}`);
  }
}
