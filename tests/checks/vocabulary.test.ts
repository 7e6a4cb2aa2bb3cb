import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const ENUMERATIONS = [
  'ItemAvailability',
  'OfferItemCondition',
  'EventStatusType',
  'EventAttendanceModeEnumeration',
  'DayOfWeek',
];

// After updating schema-dts, write the asset again with `npx vitest run vocabulary --update`.
test('the bundled schema.org vocabulary is that of the installed schema-dts', async () => {
  const source = readFileSync('node_modules/schema-dts/dist/schema.d.ts', 'utf8');
  const types = new Map(
    [...source.matchAll(/^ {4}"@type": "(\w+)";/gm)].map(([, name = '']) => [
      name,
      { parents: new Set<string>(), own: [] as string[] },
    ]),
  );
  const adopt = (child: string, parent: string) =>
    child !== parent && types.has(parent) && types.get(child)?.parents.add(parent);
  for (const [, name = '', bases = '', body = ''] of source.matchAll(
    /interface _?(\w+)(?:Base|Leaf)(?:<[^{]*?>)? extends ([^{]+)\{\n(.*?)^\}/gms,
  )) {
    for (const [, parent = ''] of bases.matchAll(/(\w+)Base/g)) adopt(name, parent);
    types.get(name)?.own.push(...[...body.matchAll(/^ {4}"(\w+)"\?:/gm)].map(([, property = '']) => property));
  }
  const members: Record<string, string> = {};
  for (const [, name = '', union = ''] of source.matchAll(/^export type (\w+)(?:<.*?>)? = (.*);$/gm)) {
    for (const child of union.split(' | ')) adopt(child.replace(/<.*/, ''), name);
    if (ENUMERATIONS.includes(name))
      members[name] = [...union.matchAll(/"(\w+)"/g)].map(([, member]) => member).join(' ');
  }
  const vocabulary = {
    credit:
      'The schema.org vocabulary (CC BY-SA 3.0), as packaged in schema-dts. Each type has its parents, then its own properties.',
    members,
    types: Object.fromEntries(
      [...types].map(([name, { parents, own }]) => [name, `${[...parents].join(' ')}:${own.join(' ')}`]),
    ),
  };
  await expect(`${JSON.stringify(vocabulary, null, 2)}\n`).toMatchFileSnapshot('../../assets/schema-org.json');
});
