import { Region } from './references.ts';

export const REGION_OF_TAG = new Map<string, Region>([
  ['main', Region.main],
  ['header', Region.header],
  ['nav', Region.navigation],
  ['aside', Region.aside],
  ['footer', Region.footer],
]);
export const REGION_OF_ROLE = new Map<string, Region>([
  ['main', Region.main],
  ['banner', Region.header],
  ['navigation', Region.navigation],
  ['complementary', Region.aside],
  ['contentinfo', Region.footer],
]);

/** Text and the things that stand in for it, in one part of the page. */
class Content {
  text = '';
  /** Where a block or a link starts or ends in `text`. */
  readonly breakOffsets: number[] = [];
  readonly media = new Set<string>();
}

/** Follows which region of the page a walk is in, whether that is hidden, and so where its text belongs. */
export class Scopes {
  /** The kinds of region that the page has, as bits. */
  regions = 0;
  private readonly inMain = new Content();
  private readonly outsideMain = new Content();
  private hasMain = false;

  /** Where text goes now; null in page furniture and hidden elements. */
  content: Content | null = this.outsideMain;
  region: Region = Region.body;
  isHidden = false;
  private depth = 0;
  private readonly outer: { depth: number; content: Content | null; region: Region; isHidden: boolean }[] = [];

  get mainContent(): Content {
    return this.hasMain ? this.inMain : this.outsideMain;
  }

  get text(): string {
    return `${this.outsideMain.text} ${this.inMain.text}`;
  }

  markBreak(): void {
    this.content?.breakOffsets.push(this.content.text.length);
  }

  enter(depth: number, region: Region | undefined, hides: boolean): void {
    this.outer.push({ depth: this.depth, content: this.content, region: this.region, isHidden: this.isHidden });
    this.depth = depth;
    this.isHidden ||= hides;
    if (this.outer.length === 1 && region !== undefined) this.regions |= 1 << region;
    if (this.isHidden) this.content = null;
    else if (region === Region.main) {
      this.hasMain = true;
      this.content = this.inMain;
    } else if (this.content !== this.inMain) this.content = null;
    // An article's own header or footer is content, and a footer's menu is still the footer.
    const staysOutside = this.region === Region.main ? region !== Region.navigation : this.region === Region.footer;
    if (region !== undefined && !staysOutside) this.region = region;
  }

  close(depth: number): void {
    if (depth === this.depth) Object.assign(this, this.outer.pop());
  }
}
