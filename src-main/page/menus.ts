import type { Reference } from './references.ts';
import { Repeats } from './repeats.ts';
import { detach } from './resolver.ts';

/** All that plain furniture adds to a page. */
export interface Menu {
  references: Reference[];
  ids: string[];
  elements: number;
  /** Null if there was enough before it. */
  furnitureText: string | null;
}

export const MENUS = new Repeats<Menu>();

/** A copy that does not keep its page's HTML alive. */
export const keepable = ({ references, ids, elements, furnitureText }: Menu): Menu => ({
  references: references.map((found) => ({
    ...found,
    href: detach(found.href),
    anchor: detach(found.anchor),
    rel: detach(found.rel),
  })),
  ids: ids.map(detach),
  elements,
  furnitureText: furnitureText && detach(furnitureText),
});
