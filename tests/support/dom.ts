import type { DefaultTreeAdapterTypes } from 'parse5';

export type Element = DefaultTreeAdapterTypes.Element;

export function elementsOf(node: DefaultTreeAdapterTypes.ParentNode): Element[] {
  return node.childNodes.flatMap((child) => ('tagName' in child ? [child, ...elementsOf(child)] : []));
}

export const attributeOf = ({ attrs }: Element, name: string): string | undefined =>
  attrs.find((found) => found.name === name)?.value;

export const textOf = (element: Element | undefined): string =>
  (element?.childNodes ?? [])
    .map((child) => ('value' in child ? child.value : ''))
    .join('')
    .replace(/\s+/g, ' ')
    .trim();
