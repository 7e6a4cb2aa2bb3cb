import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import type { Element, Visitor } from './html-visitor.ts';
import { LIMITS, LimitPassed } from './limits.ts';
import type { Recording } from './repeats.ts';
import { forgetRareTags, type Tag, tagAt, tagNamed } from './tags.ts';

interface Frame {
  tag: Tag;
  shadowedAt: number;
  specialAt: number;
  boundaryAt: number;
  headingAt: number;
  holdsForeign: boolean;
  /** A hash of the open elements' names, which decide how tags inside nest. */
  ancestry: number;
  /** `start` is where the content begins. */
  recording: (Recording<unknown> & { start: number }) | null;
}

const SIBLINGS: Record<string, string[]> = {
  li: ['li'],
  dd: ['dd', 'dt'],
  dt: ['dd', 'dt'],
  td: ['td', 'th'],
  th: ['td', 'th'],
  tr: ['tr'],
  option: ['option'],
  button: ['button'],
  a: ['a'],
};
const CLOSED_BY = new Map(Object.entries(SIBLINGS));
const CONTAINER_OF = new Map(
  Object.entries({ li: ['ul', 'ol', 'menu'], dd: ['dl'], dt: ['dl'], td: ['table'], th: ['table'], tr: ['table'] }),
);
const HOLDS_HTML = new Set(['foreignobject', 'desc', 'title', 'mtext', 'annotation-xml']);
const TABLE_ENDS = new Set(['table', 'tbody', 'thead', 'tfoot', 'tr']);

/**
 * Reports elements and text in one pass, nested as a browser with scripting on would nest them, but builds no tree.
 * The content of `noscript` and of inert templates is left out.
 */
export function walkHtml<Effect>(html: string, visitor: Visitor<Effect>): void {
  forgetRareTags();
  const walker = new Walker(html, visitor as Visitor<unknown>);
  try {
    walker.walk();
  } finally {
    walker.closeDownTo(0);
  }
}

class Walker implements TokenizerCallbacks, Element {
  inHead = true;
  isSection = false;
  isForeign = false;
  headIntruder: string | null = null;
  private authorsHeadIsOpen = false;
  private headEndSeen = false;
  private readonly stack: Frame[] = [];
  private top: Frame = {
    tag: tagNamed('html'),
    shadowedAt: -1,
    specialAt: -1,
    boundaryAt: -1,
    headingAt: -1,
    holdsForeign: false,
    ancestry: 0,
    recording: null,
  };
  private readonly root = this.top;
  private readonly paragraph = tagNamed('p');
  private opening = this.top.tag;
  /** Four offsets an attribute: where its name and its value start and end. */
  private readonly spans: number[] = [];
  private spanCount = 0;
  private skipped: Tag | null = null;
  private skippedDepth = 0;

  /** The part of the page that the tokenizer has, which begins at `offset`. */
  private html = '';
  private offset = 0;
  private resumeAt: number | null = 0;
  // Entities are decoded only where a value is wanted, which lets the tokenizer skip ahead.
  private readonly tokenizer = new Tokenizer({ decodeEntities: false }, this);

  constructor(
    private readonly page: string,
    private readonly visitor: Visitor<unknown>,
  ) {}

  walk(): void {
    while (this.resumeAt !== null) {
      this.offset = this.resumeAt;
      this.resumeAt = null;
      this.html = this.page.slice(this.offset);
      this.tokenizer.reset();
      this.tokenizer.write(this.html);
    }
    this.tokenizer.end();
  }

  get hasAttributes(): boolean {
    return this.spanCount > 0;
  }

  attribute(name: string): string | undefined {
    const { html, spans } = this;
    for (let at = 0; at < this.spanCount; at += 4) {
      const start = spans[at] as number;
      if ((spans[at + 1] as number) - start !== name.length) continue;
      let same = 0;
      while (same < name.length && (html.charCodeAt(start + same) | 0x20) === name.charCodeAt(same)) same++;
      if (same < name.length) continue;
      const value = html.slice(spans[at + 2], spans[at + 3]);
      return value.includes('&') ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  listAttributeNames(): string[] {
    const { html, spans } = this;
    const names: string[] = [];
    for (let index = 0; index < this.spanCount; index += 4)
      names.push(html.slice(spans[index], spans[index + 1]).toLowerCase());
    return names;
  }

  isInForeignContext(): boolean {
    return this.top.holdsForeign;
  }

  onopentagname(start: number, end: number): void {
    this.opening = tagAt(this.html, start, end);
    this.spanCount = 0;
  }

  onattribname(start: number, end: number): void {
    const { spans, spanCount } = this;
    spans[spanCount] = start;
    spans[spanCount + 1] = end;
    spans[spanCount + 2] = 0;
    spans[spanCount + 3] = 0;
    this.spanCount += 4;
  }

  onattribdata(start: number, end: number): void {
    this.spans[this.spanCount - 2] = start;
    this.spans[this.spanCount - 1] = end;
  }

  onopentagend(end: number): void {
    const { top } = this;
    this.open(this.opening, false);
    if (this.opening.mayRepeat && this.top !== top && this.top.tag === this.opening && !this.skipped)
      this.skipRepeat(this.offset + end + 1);
  }

  onselfclosingtag(): void {
    this.open(this.opening, true);
  }

  onclosetag(start: number, end: number): void {
    const tag = tagAt(this.html, start, end);
    if (this.skipped) {
      if (tag === this.skipped && --this.skippedDepth === 0) this.skipped = null;
    } else if (tag === this.top.tag && this.top !== this.root) {
      const { recording } = this.top;
      // The source runs into the end tag, so that it cannot match the start of a longer content.
      if (recording && this.html[end] === '>' && this.html[start - 1] === '/')
        this.visitor.repeats?.add(
          recording.context,
          this.page.slice(recording.start, this.offset + end + 1),
          recording.finish,
        );
      this.closeDownTo(this.stack.length - 1);
    } else if (tag.name === 'head') this.endAuthorsHead();
    else if (this.inHead && /^(html|body|br)$/.test(tag.name)) this.leaveHead(`</${tag.name}>`);
    else this.closeMisnested(tag);
  }

  ontext(start: number, end: number): void {
    if (this.skipped) return;
    const text = this.html.slice(start, end);
    if (this.top.tag.isRawText) {
      this.visitor.rawText(this.top.tag, text);
      return;
    }
    if (this.inHead) {
      if (/^[ \t\r\n\f]*$/.test(text)) return;
      this.leaveHead(`the text ${JSON.stringify(text.trim().slice(0, 40) || text.slice(0, 40))}`);
    }
    this.visitor.text(text.includes('&') ? decodeHTML(text) : text);
  }

  closeDownTo(length: number): void {
    const { stack } = this;
    while (stack.length > length) {
      const { tag, shadowedAt } = this.top;
      tag.openAt = shadowedAt;
      this.visitor.close(tag, stack.length);
      stack.pop();
      this.top = stack.length > 0 ? (stack[stack.length - 1] as Frame) : this.root;
    }
  }

  private open(tag: Tag, selfClosing: boolean): void {
    const { name } = tag;
    if (this.skipped) {
      if (tag === this.skipped && name === 'template') this.skippedDepth++;
      if (this.skipped.name === 'noscript') this.visitor.inNoscript?.(tag, this);
      return;
    }
    if (name === 'html' || name === 'head' || name === 'body') {
      this.openSection(tag);
      return;
    }
    if (this.inHead && (!tag.mayBeInHead || (name === 'noscript' && this.headEndSeen))) this.leaveHead(`<${name}>`);
    if (name === 'noscript' || (name === 'template' && this.attribute('shadowrootmode') === undefined)) {
      this.skipped = tag;
      this.skippedDepth = 1;
      return;
    }
    if (tag.leavesForeign) while (this.top.holdsForeign) this.closeDownTo(this.stack.length - 1);
    const isForeign = this.top.holdsForeign || name === 'svg' || name === 'math';
    if (!isForeign) this.closeImplied(tag);

    const { stack, top } = this;
    const at = stack.length;
    if (at >= LIMITS.nesting) throw new LimitPassed('too-deeply-nested');
    this.isForeign = isForeign;
    this.visitor.open(tag, this, at + 1);
    if (isForeign ? selfClosing : tag.isVoid) {
      this.visitor.close(tag, at + 1);
      return;
    }
    this.top = {
      tag,
      shadowedAt: tag.openAt,
      specialAt: tag.isSpecial ? at : top.specialAt,
      boundaryAt: tag.isBoundary ? at : top.boundaryAt,
      headingAt: tag.headingLevel ? at : top.headingAt,
      holdsForeign: isForeign && !HOLDS_HTML.has(name),
      ancestry: (Math.imul(top.ancestry, 0x01000193) + tag.number) | 0,
      recording: null,
    };
    tag.openAt = at;
    stack.push(this.top);
  }

  private skipRepeat(start: number): void {
    const { top, visitor } = this;
    const recording = top.holdsForeign || this.authorsHeadIsOpen ? null : visitor.record?.(top.tag);
    if (!recording) return;
    const context = `${top.ancestry} ${recording.context}`;
    const known = visitor.repeats?.find(context, this.page, start);
    if (!known) {
      top.recording = { ...recording, context, start };
      return;
    }
    visitor.replay?.(known.effect);
    this.closeDownTo(this.stack.length - 1);
    this.resumeAt = start + known.length;
    this.tokenizer.pause();
  }

  /** These three exist once in a document, so they are reported but never nest. */
  private openSection(tag: Tag): void {
    if (tag.name === 'head') this.authorsHeadIsOpen = this.inHead;
    if (tag.name === 'body') {
      this.endAuthorsHead();
      this.inHead = false;
    }
    this.isForeign = false;
    this.isSection = true;
    this.visitor.open(tag, this, this.stack.length + 1);
    this.isSection = false;
    this.visitor.close(tag, this.stack.length + 1);
  }

  private leaveHead(intruder: string): void {
    this.inHead = false;
    if (this.authorsHeadIsOpen) this.headIntruder = intruder;
  }

  private endAuthorsHead(): void {
    this.authorsHeadIsOpen = false;
    this.headEndSeen = true;
    this.headIntruder = null;
  }

  private closeImplied(tag: Tag): void {
    const siblings = CLOSED_BY.get(tag.name);
    if (siblings) {
      const siblingAt = innermost(siblings);
      if (siblingAt >= 0) {
        const containers = CONTAINER_OF.get(tag.name);
        const isCell = containers?.[0] === 'table';
        const floor = Math.max(
          containers ? innermost(containers) : this.top.specialAt - 1,
          isCell ? -1 : this.top.boundaryAt,
        );
        if (siblingAt > floor) this.closeDownTo(siblingAt);
      }
    }
    if (tag.closesParagraph && this.paragraph.openAt > this.top.boundaryAt) this.closeDownTo(this.paragraph.openAt);
    if (tag.headingLevel && this.top.tag.headingLevel) this.closeDownTo(this.stack.length - 1);
  }

  private closeMisnested(tag: Tag): void {
    const at = tag.headingLevel ? this.top.headingAt : tag.openAt;
    const floor = TABLE_ENDS.has(tag.name)
      ? tagNamed('table').openAt
      : tag.isSpecial || tag.name === 'svg'
        ? this.top.boundaryAt
        : this.top.specialAt;
    if (at >= 0 && at >= floor) this.closeDownTo(at);
    // The block inside stays open, but what follows is no longer the link's text.
    else if (at > this.top.boundaryAt && tag.name === 'a') this.visitor.close(tag, at + 1);
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}

function innermost(names: string[]): number {
  let at = -1;
  for (const name of names) at = Math.max(at, tagNamed(name).openAt);
  return at;
}
