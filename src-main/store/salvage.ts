import type { z } from 'zod';

type Container = Record<PropertyKey, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;

/** The innermost property along `path` that exists, as its container and key. */
function findProperty(value: unknown, [key, ...rest]: PropertyKey[]): [Container, PropertyKey] | undefined {
  if (key === undefined || !isContainer(value) || !Object.hasOwn(value, key)) return undefined;
  return findProperty(value[key], rest) ?? [value, key];
}

/**
 * Parses `value` without its invalid parts, and changes it in doing so. An invalid field takes its default; if it has
 * none, the record that holds it is dropped. Undefined if nothing valid remains.
 */
export function salvageValidData<Data>(value: unknown, schema: z.ZodType<Data>): Data | undefined {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const properties = result.error.issues.map(({ path }) => findProperty(value, path)).filter((found) => !!found);
  if (properties.length === 0) return undefined;
  for (const [container, key] of properties) delete container[key];
  // Compacted afterwards, since the issues name array elements by their old indexes.
  for (const container of new Set(properties.map(([container]) => container))) {
    if (!Array.isArray(container)) continue;
    const elements = Object.values(container);
    container.length = 0;
    Object.assign(container, elements);
  }
  return salvageValidData(value, schema);
}
