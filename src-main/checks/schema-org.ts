import vocabulary from '../../assets/schema-org.json' with { type: 'json' };

export interface SchemaType {
  /** Itself and all its ancestors. */
  lineage: Set<string>;
  properties: Set<string>;
}

const definitions = new Map(Object.entries(vocabulary.types));
const resolved = new Map<string, SchemaType>();

export function schemaType(name: string): SchemaType | undefined {
  const definition = definitions.get(name);
  if (definition === undefined || resolved.has(name)) return resolved.get(name);
  const [parents = [], own = []] = definition.split(':').map((names) => names.split(' '));
  const inherited = parents.flatMap((parent) => schemaType(parent) ?? []);
  const type = {
    lineage: new Set([name, ...inherited.flatMap(({ lineage }) => [...lineage])]),
    properties: new Set([...own, ...inherited.flatMap(({ properties }) => [...properties])]),
  };
  resolved.set(name, type);
  return type;
}

export const membersOf = (enumeration: keyof typeof vocabulary.members): string[] =>
  vocabulary.members[enumeration].split(' ');

export const withoutPrefix = (name: string): string => name.replace(/^(https?:\/\/(www\.)?schema\.org\/|schema:)/, '');
