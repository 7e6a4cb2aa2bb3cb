import type { DataItem, DataValue } from './facts.ts';
import type { Element } from './html-visitor.ts';
import { repeatedKeys } from './json-keys.ts';
import { tidy } from './syntax.ts';

const MAX_TEXT = 300;
const MAX_DEPTH = 30;

/** Checks need a value's form, not all of a long text, and no real item nests as deep as this allows. */
function abridge(value: DataValue, depth: number): DataValue {
  if (typeof value === 'string') return value.startsWith('http') ? value.slice(0, 2_048) : value.slice(0, MAX_TEXT);
  if (value === null || typeof value !== 'object') return value;
  if (depth > MAX_DEPTH) return '…';
  if (Array.isArray(value)) return value.map((member) => abridge(member, depth + 1));
  for (const key of Object.keys(value)) value[key] = abridge(value[key] ?? null, depth + 1);
  return value;
}

const VALUE_ATTRIBUTES = ['content', 'datetime', 'href', 'src', 'resource', 'value', 'data'];

interface OpenProperty {
  depth: number;
  owner: DataItem;
  names: string[];
  text: string;
}

/** Gathers JSON-LD, Microdata and RDFa into one list of items. */
export class InlineData {
  readonly items: DataItem[] = [];
  readonly errors: string[] = [];
  readonly repeatedKeys: string[] = [];
  private readonly scopes: { depth: number; item: DataItem }[] = [];
  private readonly properties: OpenProperty[] = [];

  addJsonLd(json: string): void {
    // A tag manager's empty placeholder says nothing wrong.
    if (json.trim() === '') return;
    try {
      const items = [abridge(JSON.parse(json), 0)].flat();
      this.repeatedKeys.push(...repeatedKeys(json).slice(0, 10));
      for (const item of items) if (item && typeof item === 'object' && !Array.isArray(item)) this.items.push(item);
    } catch (error) {
      this.errors.push(tidy(`${(error as SyntaxError).message}, in the block that starts ${tidy(json).slice(0, 60)}`));
    }
  }

  get isAtRest(): boolean {
    return this.properties.length === 0;
  }

  get isInItem(): boolean {
    return this.scopes.length > 0;
  }

  /** Returns whether the element may hold data. */
  open(element: Element, depth: number): boolean {
    const isMicrodata = element.attribute('itemscope') !== undefined;
    const type = isMicrodata ? (element.attribute('itemtype') ?? '') : element.attribute('typeof');
    const owner = this.scopes.at(-1)?.item;
    if (type === undefined && !owner) return false;
    if (this.scopes.length + this.properties.length > MAX_DEPTH) return true;
    const names = (element.attribute('itemprop') ?? element.attribute('property'))?.split(/\s+/).filter(Boolean) ?? [];
    if (type !== undefined) {
      const item: DataItem = { '@type': type.split(/\s+/).filter(Boolean), '@inline': true };
      const vocabulary = element.attribute('vocab');
      if (vocabulary) item['@context'] = vocabulary;
      const id = element.attribute('itemid') ?? element.attribute('resource') ?? element.attribute('href');
      if (id) item['@id'] = id;
      if (element.attribute('itemref')) item['@partial'] = true;
      if (owner && names.length > 0) assign(owner, names, item);
      else this.items.push(item);
      // The walker closes html and body at once, though they hold the whole page.
      this.scopes.push({ depth: element.isSection ? 0 : depth, item });
    } else if (owner && names.length > 0) {
      const value = VALUE_ATTRIBUTES.map((name) => element.attribute(name)).find((found) => found !== undefined);
      if (value !== undefined) assign(owner, names, abridge(value, 0));
      else this.properties.push({ depth, owner, names, text: '' });
    }
    return type !== undefined || names.length > 0;
  }

  text(text: string): void {
    for (const property of this.properties) {
      if (property.text.length < MAX_TEXT) property.text = `${property.text}${text}`.trimStart();
    }
  }

  close(depth: number): void {
    if (this.scopes.length === 0) return;
    const property = this.properties.at(-1);
    if (property?.depth === depth) {
      this.properties.pop();
      assign(property.owner, property.names, tidy(property.text).slice(0, MAX_TEXT));
    }
    if (this.scopes.at(-1)?.depth === depth) this.scopes.pop();
  }
}

function assign(item: DataItem, names: string[], value: DataValue): void {
  // A handful of names at most: each one stores the value again.
  for (const name of names.slice(0, typeof value === 'object' ? 2 : 5)) {
    const values = Object.hasOwn(item, name) ? item[name] : undefined;
    if (Array.isArray(values)) values.push(value);
    else if (name !== '__proto__') item[name] = [value];
  }
}
