import { getAttributeFlags, getLabelFlag } from './actions.ts';
import type { Element, Visitor } from './html-visitor.ts';
import { InlineData } from './inline-data.ts';
import { LIMITS, LimitPassed } from './limits.ts';
import { Markup } from './markup.ts';
import { keepable, MENUS, type Menu } from './menus.ts';
import { clip, keep, Metadata } from './metadata.ts';
import { Flag, Kind, type Reference, Region, reference } from './references.ts';
import type { Recording } from './repeats.ts';
import { REGION_OF_ROLE, REGION_OF_TAG, Scopes } from './scopes.ts';
import { cssReferences, srcsetUrls, tidy } from './syntax.ts';
import type { Tag } from './tags.ts';

const MOUNT_IDS = new Set(['root', 'app', '__next', '__nuxt']);
const JAVASCRIPT = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
const MAX_ANCHOR = 200;
const MAX_FURNITURE_TEXT = 300;

/** Gathers what the walker reports into raw material for the facts. */
export class Extractor implements Visitor<Menu> {
  readonly repeats = MENUS;
  readonly references: Reference[] = [];
  readonly markup = new Markup();
  readonly metadata = new Metadata((found) => this.refer(found), this.markup);
  readonly data = new InlineData();
  readonly scopes = new Scopes();
  readonly h1s: string[] = [];
  readonly ids: string[] = [];
  readonly imagesWithoutAlt: string[] = [];
  lang: string | null = null;
  hasScript = false;
  hasEmptyMount = false;
  /** The start of the text in headers, menus and footers: enough to tell an empty shell from a page. */
  private furnitureText = '';

  private link: Reference | null = null;
  private linkLabel = '';
  private h1: { depth: number; text: string } | null = null;
  private mountDepth = 0;
  private raw = { text: '', role: '', intruder: null as string | null };
  private mediaKind: Kind = Kind.image;
  private imageFlags = 0;
  /** Counts what a Menu does not hold. */
  private oddities = 0;

  /** `detectsActions` flags links that act. That slows every link, and only an audit with a login needs it. */
  constructor(private readonly detectsActions: boolean) {}

  get bodyText(): string {
    return `${this.scopes.text} ${this.furnitureText}`;
  }

  open(tag: Tag, element: Element, depth: number): void {
    this.mountDepth = 0;
    if (!tag.isPlain) this.oddities++;
    if (tag.breaksText) this.separate();
    let region = tag.isSpecial ? REGION_OF_TAG.get(tag.name) : undefined;
    let hides = false;
    if (element.hasAttributes) {
      const id = element.attribute('id');
      if (id) this.ids.push(id);
      if (id && MOUNT_IDS.has(id)) this.mountDepth = depth;
      const role = element.attribute('role');
      if (role) region = REGION_OF_ROLE.get(role) ?? region;
      hides = element.attribute('hidden') !== undefined;
      const style = element.attribute('style');
      if (style?.includes('url(')) this.referToCss(style);
      if (this.data.open(element, depth) || this.mountDepth > 0 || region === Region.main) this.oddities++;
    }
    if (region !== undefined || hides) this.scopes.enter(depth, region, hides);
    this.markup.open(tag, element, depth, this.scopes.content !== null || tag.headingLevel === 1);
    if (tag.isRawText) this.raw = { text: '', role: '', intruder: element.headIntruder };
    if (element.isForeign) this.openForeign(tag, element);
    else this.openHtml(tag, element, depth);
  }

  text(text: string): void {
    if (this.mountDepth > 0 && text.trim()) this.mountDepth = 0;
    this.data.text(text);
    if (this.link && this.link.anchor.length < MAX_ANCHOR * 20) this.link.anchor += text;
    if (this.scopes.isHidden) return;
    if (this.h1) this.h1.text += text;
    this.markup.text(text);
    if (this.scopes.content) this.scopes.content.text += text;
    else if (this.furnitureText.length < MAX_FURNITURE_TEXT && text.trim()) this.furnitureText += ` ${text.trim()}`;
  }

  inNoscript(tag: Tag, element: Element): void {
    this.oddities++;
    this.markup.inNoscript(tag, element);
  }

  rawText(_tag: Tag, text: string): void {
    if (this.raw.role) this.raw.text += text;
  }

  close(tag: Tag, depth: number): void {
    if (depth === this.mountDepth) this.hasEmptyMount = true;
    this.mountDepth = 0;
    if (tag.isRawText) this.closeRawText();
    else if (tag.name === 'a') this.endLink();
    else if (tag.breaksText) this.separate();
    if (depth === this.h1?.depth) {
      keep(this.h1s, clip(this.h1.text));
      this.h1 = null;
    }
    this.data.close(depth);
    this.markup.close(tag, depth);
    if (tag.name === 'picture') this.imageFlags = 0;
    this.scopes.close(depth);
  }

  record(): Recording<Menu> | null {
    const { markup, data, references, ids } = this;
    const isAtRest = () =>
      !this.scopes.content && !this.link && !this.h1 && this.mountDepth === 0 && markup.isAtRest && data.isAtRest;
    if (!isAtRest()) return null;
    const wantsText = this.furnitureText.length < MAX_FURNITURE_TEXT;
    const before = {
      references: references.length,
      ids: ids.length,
      elements: markup.elements,
      oddities: this.oddities + markup.oddities,
    };
    return {
      context: `${this.scopes.region} ${this.scopes.isHidden} ${data.isInItem} ${wantsText && this.furnitureText}`,
      finish: () =>
        isAtRest() && this.oddities + markup.oddities === before.oddities
          ? keepable({
              references: references.slice(before.references),
              ids: ids.slice(before.ids),
              elements: markup.elements - before.elements,
              furnitureText: wantsText ? this.furnitureText : null,
            })
          : null,
    };
  }

  replay({ references, ids, elements, furnitureText }: Menu): void {
    if (this.references.length + references.length > LIMITS.referencesPerPage) throw new LimitPassed('too-many-links');
    for (const found of references) this.references.push(found);
    for (const id of ids) this.ids.push(id);
    this.markup.elements += elements;
    this.furnitureText = furnitureText ?? this.furnitureText;
  }

  private openHtml(tag: Tag, element: Element, depth: number): void {
    switch (tag.name) {
      case 'a':
      case 'area':
        this.startLink(element);
        if (tag.isVoid) this.endLink();
        break;
      case 'img':
        this.image(element);
        break;
      case 'meta':
        this.metadata.meta(element);
        break;
      case 'link':
        this.metadata.link(element);
        break;
      case 'base':
        this.metadata.base ??= element.attribute('href');
        break;
      case 'html':
        this.lang ??= element.attribute('lang') ?? null;
        break;
      case 'h1':
        if (!this.scopes.isHidden) this.h1 ??= { depth, text: '' };
        break;
      case 'title':
      case 'style':
        this.raw.role = tag.name;
        break;
      case 'script':
        this.script(element);
        break;
      case 'picture':
        this.mediaKind = Kind.image;
        break;
      case 'source':
        if (this.mediaKind === Kind.media) this.referTo(element.attribute('src'), Kind.media);
        else this.referToSrcset(element, this.imageFlags);
        if (/webp|avif/.test(`${element.attribute('type')} ${element.attribute('srcset')}`))
          this.imageFlags = Flag.hasModernFormat;
        break;
      case 'video':
      case 'audio':
      case 'embed':
      case 'object':
        this.mediaKind = Kind.media;
        this.scopes.content?.media.add(tag.name);
        this.referTo(element.attribute('src') ?? element.attribute('data'), Kind.media);
        this.referTo(element.attribute('poster'), Kind.decoration);
        break;
      case 'iframe':
      case 'frame':
        this.scopes.content?.media.add('iframe');
        this.referTo(element.attribute('src'), Kind.frame);
        break;
      case 'form':
      case 'canvas':
        this.scopes.content?.media.add(tag.name);
        break;
    }
  }

  private openForeign(tag: Tag, element: Element): void {
    if (tag.name === 'a') this.startLink(element);
    else if (tag.name === 'title') this.raw.role = 'label';
    else if (tag.name === 'svg') {
      this.scopes.content?.media.add('svg');
      if (this.link || this.h1) this.label(element.attribute('aria-label'));
    }
  }

  private closeRawText(): void {
    const { role, text, intruder } = this.raw;
    if (role === 'title') this.metadata.title(text, intruder);
    else if (role === 'style') this.referToCss(text);
    else if (role === 'json-ld') this.data.addJsonLd(text);
    else if (role === 'label') this.label(text);
    this.raw.role = '';
  }

  private script(element: Element): void {
    const type = element.attribute('type')?.split(';')[0]?.trim() ?? '';
    if (type.toLowerCase() === 'application/ld+json') this.raw.role = 'json-ld';
    if (!JAVASCRIPT.test(type)) return;
    this.hasScript = true;
    this.referTo(element.attribute('src'), Kind.script);
  }

  private image(element: Element): void {
    const src = element.attribute('src');
    const isDecoration = isDecorative(element);
    const flags = this.imageFlags | (isDecoration ? Flag.decorative : 0);
    this.referTo(src, Kind.image, flags);
    this.referToSrcset(element, flags);
    this.scopes.content?.media.add('img');
    const alt = element.attribute('alt');
    if (alt !== undefined) this.label(alt);
    else if (!isDecoration) {
      keep(this.imagesWithoutAlt, clip(src ?? element.attribute('data-src') ?? element.attribute('srcset') ?? ''));
    }
  }

  /** The name of a picture, which counts as a heading's text and stands in for a link's. */
  private label(label: string | undefined): void {
    if (!label) return;
    if (this.link) this.linkLabel ||= label;
    if (this.h1 && !this.scopes.isHidden) this.h1.text += ` ${label} `;
  }

  private startLink(element: Element): void {
    this.endLink();
    const name = element.attribute('name');
    if (name) this.ids.push(name);
    const href = element.attribute('href');
    if (href === undefined) return;
    const rel = tidy(element.attribute('rel')?.toLowerCase() ?? '').slice(0, MAX_ANCHOR);
    let flags = rel && /(^|[ ,])(nofollow|ugc|sponsored)($|[ ,])/.test(rel) ? Flag.nofollow : 0;
    if (this.detectsActions) flags |= getAttributeFlags(element);
    this.link = { href, kind: Kind.link, region: this.scopes.region, flags, anchor: '', rel };
    this.linkLabel = element.attribute('aria-label') ?? element.attribute('alt') ?? element.attribute('title') ?? '';
    this.scopes.markBreak();
    this.refer(this.link);
  }

  private endLink(): void {
    const { link } = this;
    if (!link) return;
    link.anchor = (tidy(link.anchor) || tidy(this.linkLabel)).slice(0, MAX_ANCHOR);
    if (this.detectsActions) link.flags |= getLabelFlag(link.anchor);
    this.scopes.markBreak();
    this.link = null;
  }

  private separate(): void {
    this.scopes.markBreak();
    if (this.scopes.content) this.scopes.content.text += ' ';
    if (this.link) this.link.anchor += ' ';
    if (this.h1) this.h1.text += ' ';
  }

  private referToSrcset(element: Element, flags: number): void {
    const srcset = element.attribute('srcset');
    if (srcset) for (const url of srcsetUrls(srcset)) this.referTo(url, Kind.image, flags);
  }

  private referToCss(css: string): void {
    for (const found of cssReferences(css)) this.refer(found);
  }

  private referTo(href: string | undefined, kind: Kind, flags = 0): void {
    // An empty or fragment-only source makes no request of its own.
    if (href?.trim() && href[0] !== '#') this.refer(reference(href, kind, '', flags));
  }

  private refer(found: Reference): void {
    if (this.references.length >= LIMITS.referencesPerPage) throw new LimitPassed('too-many-links');
    found.region = this.scopes.region;
    this.references.push(found);
  }
}

function isDecorative(image: Element): boolean {
  const role = image.attribute('role');
  const isTiny = (side: string) => Number.parseInt(image.attribute(side) ?? '', 10) <= 1;
  return (
    role === 'none' ||
    role === 'presentation' ||
    image.attribute('aria-hidden') === 'true' ||
    (isTiny('width') && isTiny('height'))
  );
}
