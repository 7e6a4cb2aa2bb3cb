import { detach } from './resolver.ts';

const KEY_LENGTH = 100;
/** Menus that begin alike, and differ further on in which item is marked as the current one. */
const VARIANTS = 6;
const MIN_LENGTH = 500;
const MAX_KEPT_LENGTH = 4_000_000;

/** Lets a visitor be given the effect of an element's content, where an earlier page had the very same. */
export interface Recording<Effect> {
  /** Names all of the visitor's state that the effect depends on. */
  context: string;
  /** Called before the end tag. Null if the content did something that cannot be replayed. */
  finish(): Effect | null;
}

/** Stretches of HTML that earlier pages had, with what reading them gave. A site's menus are often half of each page. */
export class Repeats<Effect> {
  private readonly known = new Map<string, { source: string; effect: Effect }[]>();
  private keptLength = 0;

  /** `context` must name everything but the HTML itself that the effect depends on. */
  find(context: string, html: string, start: number): { length: number; effect: Effect } | undefined {
    const variants = this.known.get(context + html.slice(start, start + KEY_LENGTH));
    // Comparing two strings is several times quicker than startsWith.
    const found = variants?.find(({ source }) => html.slice(start, start + source.length) === source);
    return found && { length: found.source.length, effect: found.effect };
  }

  add(context: string, source: string, effectOf: () => Effect | null): void {
    const effect = source.length >= MIN_LENGTH && source.length <= MAX_KEPT_LENGTH / 4 ? effectOf() : null;
    if (effect === null) return;
    if (this.keptLength > MAX_KEPT_LENGTH) {
      this.known.clear();
      this.keptLength = 0;
    }
    const key = detach(context + source.slice(0, KEY_LENGTH));
    const variants = this.known.get(key) ?? [];
    this.known.set(key, variants);
    if (variants.length >= VARIANTS) variants.pop();
    variants.push({ source: detach(source), effect });
    this.keptLength += source.length;
  }
}
