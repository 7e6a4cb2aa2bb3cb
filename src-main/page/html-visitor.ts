import type { Recording, Repeats } from './repeats.ts';
import type { Tag } from './tags.ts';

/** The element being opened. Valid only during the `open` call. */
export interface Element {
  /** The decoded value of the first attribute of that lower-case name. */
  attribute(name: string): string | undefined;
  /** In lower case. */
  listAttributeNames(): string[];
  readonly hasAttributes: boolean;
  /** In the head that a browser builds, whatever the tags say. */
  readonly inHead: boolean;
  /** `html`, `head` or `body`, whose `close` follows at once. */
  readonly isSection: boolean;
  /** In SVG or MathML. */
  readonly isForeign: boolean;
  /** What ended the head early, for as long as the author's own head is still open. */
  readonly headIntruder: string | null;
}

/** What a walk over HTML reports to. */
export interface Visitor<Effect = never> {
  repeats?: Repeats<Effect>;
  /** Asked just after `open`. */
  record?(tag: Tag): Recording<Effect> | null;
  replay?(effect: Effect): void;
  /** `depth` counts open elements, this one included. Every `open` gets a `close` with the same depth. */
  open(tag: Tag, element: Element, depth: number): void;
  close(tag: Tag, depth: number): void;
  text(text: string): void;
  /** An element that only a client without scripts would see. */
  inNoscript?(tag: Tag, element: Element): void;
  /** The undecoded content of a script, style, title or the like. */
  rawText(tag: Tag, text: string): void;
}
