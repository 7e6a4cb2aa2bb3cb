/** What the HTML standard's tree builder needs to know about an element. */
export interface Tag {
  name: string;
  isVoid: boolean;
  /** An end tag of an inline element cannot close this one. */
  isSpecial: boolean;
  /** End tags do not reach past it. */
  isBoundary: boolean;
  closesParagraph: boolean;
  /** Separates the words on either side. */
  breaksText: boolean;
  /** Its content is not markup, and is not shown as the page's text. */
  isRawText: boolean;
  mayBeInHead: boolean;
  /** Ends any SVG or MathML that was left open. */
  leavesForeign: boolean;
  /** 1 to 6 for headings, else 0. */
  headingLevel: number;
  /** Holds menus, which are the same on many pages. */
  mayRepeat: boolean;
  /** Says nothing about the page, and changes nothing after its end. */
  isPlain: boolean;
  /** Differs from every other tag's. */
  number: number;
  /** Stack position of the innermost open element of this name, or -1. The walker keeps it. */
  openAt: number;
}

const names = (list: string) => new Set(list.split(' '));

const BLOCKS =
  'address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure footer form ' +
  'h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp';
const BOUNDARIES = 'applet caption marquee object table td template th foreignobject';
const TABLE_PARTS = 'colgroup tbody tfoot thead tr';

const VOID = names(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);
const CLOSES_PARAGRAPH = names(BLOCKS);
const BOUNDARY = names(BOUNDARIES);
const SPECIAL = names(`${BLOCKS} ${BOUNDARIES} ${TABLE_PARTS} button select`);
const BREAKS_TEXT = names(`${BLOCKS} ${TABLE_PARTS} br button caption legend option td textarea th`);
const RAW_TEXT = names('iframe noembed noframes script style textarea title');
const HEAD = names('base basefont bgsound link meta noframes noscript script style template title');
const LEAVES_FOREIGN = names(
  'b big blockquote br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 hr i img li listing menu meta nobr ol p ' +
    'pre ruby s small span strike strong sub sup table tt u ul var',
);

const MAY_REPEAT = names('aside footer header nav ul');
const PLAIN = names(
  'a aside b br button dd details div dl dt em footer h2 h3 h4 h5 h6 header hr i label li nav ol p section small span ' +
    'strong summary sup u ul circle defs g line path polygon polyline rect svg symbol use',
);

let lastNumber = 0;
const MAX_KNOWN_NAMES = 5_000;
const byName = new Map<string, Tag>();
const byPackedName = new Map<number, Tag>();

export function tagNamed(name: string): Tag {
  let tag = byName.get(name);
  if (!tag) {
    tag = {
      name,
      isVoid: VOID.has(name),
      isSpecial: SPECIAL.has(name),
      isBoundary: BOUNDARY.has(name),
      closesParagraph: CLOSES_PARAGRAPH.has(name),
      breaksText: BREAKS_TEXT.has(name),
      isRawText: RAW_TEXT.has(name),
      mayBeInHead: HEAD.has(name),
      leavesForeign: LEAVES_FOREIGN.has(name),
      headingLevel: /^h[1-6]$/.test(name) ? Number(name[1]) : 0,
      mayRepeat: MAY_REPEAT.has(name),
      isPlain: PLAIN.has(name),
      number: ++lastNumber,
      openAt: -1,
    };
    byName.set(name, tag);
  }
  return tag;
}

/** Most tag names are short enough to pack into one integer, which spares making a string for each. */
export function tagAt(html: string, start: number, end: number): Tag {
  let packed = 0;
  for (let at = start; at < end; at++) {
    const code = html.charCodeAt(at);
    const letter = (code | 0x20) - 96;
    const value = letter >= 1 && letter <= 26 ? letter : code >= 49 && code <= 53 ? code - 22 : 0;
    if (value === 0 || at - start >= 6) return tagNamed(html.slice(start, end).toLowerCase());
    packed = (packed << 5) | value;
  }
  let tag = byPackedName.get(packed);
  if (!tag) {
    tag = tagNamed(html.slice(start, end).toLowerCase());
    byPackedName.set(packed, tag);
  }
  return tag;
}

/** Called between pages, so that a site inventing names without end cannot fill the memory. */
export function forgetRareTags(): void {
  if (byName.size < MAX_KNOWN_NAMES) return;
  byName.clear();
  byPackedName.clear();
}
