import type { Accounting } from '../../../src-shared/map/drawing.ts';
import { inSlices } from '../../store/turns.ts';
import { type Pages, Standing } from './pages.ts';

export const SLICE = 50_000;
/** Side branches no taller than this, such as a listing's products and their variants, do not end a chain. */
const MAX_TWIG_HEIGHT = 2;

/** Who hangs from whom. An item is a page's id, 0 for the point that all tops hang from, or a directory past the ids. */
interface Hanging {
  parents: Int32Array;
  /** Every item but 0, in the order that siblings take. */
  items: ArrayLike<number>;
  /** Items whose first link comes from a URL that is left out. */
  indirect: Uint8Array;
  /** The addresses of the items that are directories. */
  directories: Map<number, string>;
  excluded: Omit<Accounting['excluded'], 'elsewhere'>;
}

export interface Tree extends Hanging {
  pages: Pages;
  root: number;
  childrenOf(item: number): Int32Array;
  /** Parents before their children. */
  descent: Int32Array;
  /** The pages in each item's branch. */
  sizes: Int32Array;
  /** The child by which a chain carries on, or 0; and for how many steps it does. */
  next: Int32Array;
  runs: Int32Array;
}

export const isPage = ({ standings }: Pages, item: number): boolean => Boolean(standings[item]);

async function measure(pages: Pages, hanging: Hanging): Promise<Tree> {
  const { parents, items } = hanging;
  const column = () => new Int32Array(parents.length + 1);
  const [starts, children, descent] = [column(), column(), column()];
  const [sizes, heights, seconds, next, runs] = [column(), column(), column(), column(), column()];
  const add = (values: Int32Array, at: number, more: number) => (values[at] = (values[at] as number) + more);
  const parentAt = (index: number) => parents[items[index] as number] as number;

  await inSlices(items.length, (index) => add(starts, parentAt(index), 1), SLICE);
  await inSlices(parents.length, (item) => add(starts, item + 1, starts[item] as number), SLICE);
  await inSlices(
    items.length,
    (index) => {
      const last = items.length - 1 - index;
      children[add(starts, parentAt(last), -1)] = items[last] as number;
    },
    SLICE,
  );

  let reached = 1;
  await inSlices(
    items.length + 1,
    (index) => {
      const item = descent[index] as number;
      if (index >= reached) return;
      for (let at = starts[item] as number; at < (starts[item + 1] as number); at++)
        descent[reached++] = children[at] as number;
    },
    SLICE,
  );
  await inSlices(
    reached,
    (index) => {
      const item = descent[reached - 1 - index] as number;
      add(sizes, item, Number(isPage(pages, item)));
      if ((seconds[item] as number) > MAX_TWIG_HEIGHT + 1) next[item] = 0;
      if (next[item] !== 0) runs[item] = (runs[next[item] as number] as number) + 1;
      if (item === 0) return;
      const [parent, height] = [parents[item] as number, (heights[item] as number) + 1];
      add(sizes, parent, sizes[item] as number);
      seconds[parent] = Math.max(seconds[parent] as number, Math.min(height, heights[parent] as number));
      if (height <= (heights[parent] as number)) return;
      heights[parent] = height;
      next[parent] = item;
    },
    SLICE,
  );

  const childrenOf = (item: number) => children.subarray(starts[item], starts[item + 1]);
  const tops = childrenOf(0);
  const root = tops.length === 1 ? (tops[0] as number) : 0;
  return { ...hanging, pages, root, childrenOf, descent: descent.subarray(0, reached), sizes, next, runs };
}

/** Sorts the pages into those on the map and those left out. The start page is on it whatever its state. */
async function select(pages: Pages, withNonIndexable: boolean, withOrphans: boolean) {
  const { order, standings, depths, start } = pages;
  const excluded = { nonIndexable: 0, unjudged: 0, orphans: 0 };
  const isShown = new Uint8Array(standings.length);
  const shown = new Int32Array(order.length + 1);
  let count = 0;
  const show = (id: number) => {
    isShown[id] = 1;
    shown[count++] = id;
  };
  if (start !== 0) show(start);
  await inSlices(
    order.length,
    (index) => {
      const id = order[index] as number;
      if (id === start) return;
      if (!withNonIndexable && standings[id] !== Standing.indexable)
        excluded[standings[id] === Standing.unjudged ? 'unjudged' : 'nonIndexable']++;
      else if (!withOrphans && depths[id] === -1) excluded.orphans++;
      else show(id);
    },
    SLICE,
  );
  return { shown: shown.subarray(0, count), isShown, excluded };
}

/** Each page hangs from its first link, or from the nearest page on the map that the crawl's path led through. */
export async function crawlTree(pages: Pages, withNonIndexable: boolean): Promise<Tree> {
  const { foundOn } = pages;
  const { shown, isShown, excluded } = await select(pages, withNonIndexable, false);
  // For URLs that are left out too, so that a long hidden chain is walked once.
  const parents = new Int32Array(foundOn.length).fill(-1);
  const indirect = new Uint8Array(foundOn.length);
  await inSlices(
    shown.length,
    (index) => {
      const id = shown[index] as number;
      const hidden: number[] = [];
      let above = foundOn[id] as number;
      for (; above !== 0 && !isShown[above] && parents[above] === -1; above = foundOn[above] as number) {
        hidden.push(above);
        parents[above] = 0;
      }
      const parent = above === 0 || isShown[above] ? above : (parents[above] as number);
      for (const passed of hidden) parents[passed] = parent;
      parents[id] = parent;
      indirect[id] = Number(parent !== foundOn[id]);
    },
    SLICE,
  );
  return measure(pages, { parents, items: shown, indirect, directories: new Map(), excluded });
}

/** `/shoes`, `/shoes/` and `/shoes/index.html` all stand for one directory. */
const placeOf = (url: string) =>
  url.includes('?') || !(url.endsWith('/') || url.includes('/index.')) ? url : url.replace(/\/(index\.\w+)?$/, '');

/** A query hangs from its path. Null above an origin. */
function placeAbove(place: string): string | null {
  const query = place.indexOf('?');
  if (query >= 0) return placeOf(place.slice(0, query));
  const slash = place.lastIndexOf('/');
  return slash > place.indexOf('//') + 1 ? place.slice(0, slash) : null;
}

/** A place that has others below it, and the page or directory item that stands for it. */
interface Folder {
  place: string;
  above: Folder | undefined;
  holder?: number;
}

/** Each page hangs from its directory. Orphans have a place here, since it takes no link. */
export async function directoryTree(pages: Pages, withNonIndexable: boolean, urls: string[]): Promise<Tree> {
  const { shown, excluded } = await select(pages, withNonIndexable, true);
  const places: string[] = [];
  // Most pages have nothing below them, so only the places that do are looked up by name.
  const folders = new Map<string, Folder>();
  const folderAbove = (place: string): Folder | undefined => {
    const above = placeAbove(place);
    if (above === null) return undefined;
    if (!folders.has(above)) folders.set(above, { place: above, above: folderAbove(above) });
    return folders.get(above);
  };
  const homes: (Folder | undefined)[] = [];
  await inSlices(shown.length, (index) => {
    places.push(placeOf(urls[shown[index] as number] as string));
    homes.push(folderAbove(places[index] as string));
  });
  const lengths = new Set([...folders.keys()].map(({ length }) => length));
  await inSlices(shown.length, (index) => {
    const place = places[index] as string;
    const folder = lengths.has(place.length) ? folders.get(place) : undefined;
    if (folder) folder.holder ??= shown[index];
  });

  const directories = new Map<number, string>();
  const parents = new Array<number>(pages.standings.length).fill(0);
  const items: number[] = [];
  await inSlices(shown.length, (index) => {
    let item = shown[index] as number;
    items.push(item);
    for (let folder = homes[index]; folder; folder = folder.above) {
      parents[item] = folder.holder ?? parents.length;
      if (folder.holder !== undefined) break;
      item = parents.push(0) - 1;
      items.push(item);
      folder.holder = item;
      directories.set(item, `${folder.place}/`);
    }
  });
  const indirect = new Uint8Array(parents.length);
  return measure(pages, { parents: Int32Array.from(parents), items, indirect, directories, excluded });
}
