import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdTable } from '../../src-main/page/id-table.ts';
import { resolveUrl } from '../../src-main/page/references.ts';
import { resolverFor } from '../../src-main/page/resolver.ts';
import { range } from '../support/site.ts';

test('half a million like strings keep their own ids, for the writer and for a reader', () => {
  const table = new IdTable({ ...new IdTable().shared, seed: 1 });
  const texts = range(500_000).map((at) => `https://shop.test/${at % 700}/item-${at}`);
  let last = 0;
  for (const text of [...texts, ...texts.slice(0, 10)]) table.idOf(text, () => ++last);
  const reader = new IdTable(table.shared);
  expect(last).toBe(texts.length);
  expect(texts.every((text, at) => reader.find(text) === at + 1)).toBe(true);
  expect(reader.find('https://shop.test/')).toBe(0);
});

test('the resolver’s short cuts give what the URL parser does', async () => {
  const href = fc.array(fc.constantFrom(...'/ / / a b.html . .. ~ - _ %2e \\ ? # é : http:'.split(' '), ' ', '\n'), {
    maxLength: 7,
  });
  const base = fc.constantFrom('https://a.test/', 'https://a.test/x/y?z', 'http://a.test:81/x/');
  await fc.assert(
    fc.property(
      href,
      base,
      (parts, page) => void expect(resolverFor(page)(parts.join(''))).toBe(resolveUrl(parts.join(''), page)),
    ),
    { seed: 2, numRuns: 5_000 },
  );
});
