import type { DataItem, DataValue } from '../page/facts.ts';
import { schemaType, withoutPrefix } from './schema-org.ts';

export const RATINGS = ['review', 'aggregateRating'];

export const isItem = (value: DataValue | undefined): value is DataItem =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const listOf = (value: DataValue | undefined): DataValue[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];

let lastGraph: DataGraph | undefined;

/** A page's JSON-LD, Microdata and RDFa, with items that share an `@id` read as one. */
export class DataGraph {
  /** Every item at any depth. `isPlain`: its context is schema.org and nothing else, so its names can be judged. */
  readonly all: { item: DataItem; isPlain: boolean }[] = [];
  /** Items that another names as its review, rating or reviewed thing. */
  readonly attached = new Set<DataValue>();
  private readonly types = new Map<DataItem, string[]>();
  /** Whether any property is written as `schema:name`. */
  private hasPrefixes = false;
  private readonly byId = new Map<DataValue, DataItem[]>();

  private constructor(readonly roots: DataItem[]) {
    this.index(roots, false);
  }

  /** Several checks ask for the same page's. */
  static of(items: DataItem[]): DataGraph {
    if (lastGraph?.roots !== items) lastGraph = new DataGraph(items);
    return lastGraph;
  }

  typesOf(item: DataItem): string[] {
    let types = this.types.get(item);
    if (!types) {
      types = this.values(item, '@type').map((type) => withoutPrefix(String(type)));
      this.types.set(item, types);
    }
    return types;
  }

  is(item: DataItem, type: string): boolean {
    return this.typesOf(item).some((name) => schemaType(name)?.lineage.has(type));
  }

  /** Its type and name, for evidence. */
  label(item: DataItem): string {
    const name = this.values(item, 'name').find((value) => typeof value === 'string');
    return `${this.typesOf(item)[0] ?? 'An item'}${name ? ` “${name}”` : ''}`;
  }

  values(item: DataItem, name: string): DataValue[] {
    const values: DataValue[] = [];
    for (const part of this.partsOf(item)) {
      for (const value of listOf(part[name] ?? (this.hasPrefixes ? part[`schema:${name}`] : undefined)))
        if (value !== null && value !== '') values.push(value);
    }
    return values;
  }

  /** A reference to an item that is not on the page, or Microdata with `itemref`, may have any property. */
  isOpaque(item: DataItem): boolean {
    const parts = this.partsOf(item);
    const isBare = (part: DataItem) => Object.keys(part).every((name) => name[0] === '@' || name === 'url');
    return parts.some((part) => part['@partial']) || (Boolean(item['@id']) && parts.every(isBare));
  }

  has(item: DataItem, [name = '', ...rest]: string[]): boolean {
    const values = this.values(item, name);
    if (rest.length === 0) return values.length > 0;
    // A breadcrumb's item is always given by its address, which names nothing.
    return values.some(
      (value) => isItem(value) && ((name !== 'item' && this.isOpaque(value)) || this.has(value, rest)),
    );
  }

  private partsOf(item: DataItem): DataItem[] {
    return this.byId.get(item['@id'] ?? null) ?? [item];
  }

  private index(value: DataValue | undefined, inherited: boolean): void {
    if (Array.isArray(value)) for (const member of value) this.index(member, inherited);
    if (!isItem(value)) return;
    const context =
      value['@context'] ?? (value['@inline'] && String(value['@type']).includes('//') ? value['@type'] : undefined);
    const isPlain = context
      ? listOf(context).every((name) => /^https?:\/\/(www\.)?schema\.org(\/|$)/.test(String(name)))
      : inherited;
    this.all.push({ item: value, isPlain });
    if (value['@id']) this.byId.get(value['@id'])?.push(value) ?? this.byId.set(value['@id'], [value]);
    for (const name in value) {
      this.hasPrefixes ||= name.startsWith('schema:');
      const isAttachment = name === 'itemReviewed' || RATINGS.includes(name);
      for (const held of isAttachment ? listOf(value[name]) : [])
        if (isItem(held)) this.attached.add(held['@id'] ?? held);
      if (name !== '@context') this.index(value[name], isPlain);
    }
  }
}
