import type { DataValue } from './facts.ts';
import { Kind, type Reference, reference } from './references.ts';

const IMAGE_PROPERTIES = new Set(['image', 'logo', 'thumbnailUrl']);
const MAX_URLS = 30;

/** The images and breadcrumb pages that structured data names. An `@id` alone identifies, and need not answer. */
export function dataReferences(value: DataValue | undefined, property = '', found: Reference[] = []): Reference[] {
  if (Array.isArray(value)) for (const member of value) dataReferences(member, property, found);
  else if (typeof value === 'string') {
    const kind = IMAGE_PROPERTIES.has(property) ? Kind.dataImage : property === 'item' ? Kind.breadcrumb : null;
    if (kind && found.length < MAX_URLS && /^(https?:)?\//.test(value)) found.push(reference(value, kind, property));
  } else if (value && typeof value === 'object') {
    for (const name in value)
      dataReferences(value[name], name === 'url' || name === 'contentUrl' ? property : name, found);
  }
  return found;
}
