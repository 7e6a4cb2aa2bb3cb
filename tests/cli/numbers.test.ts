import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTypedNumber } from '../../src-shared/numbers.ts';
import { cli, read, scratch } from '../support/audit.ts';
import { serve, tree } from '../support/site.ts';

const LOCALES = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'pt-BR', 'sv-SE', 'ja-JP-u-nu-fullwide'];

test('an integer is read as any of these locales formats it', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.constantFrom(...LOCALES), (value, locale) => {
      expect(parseTypedNumber(value.toLocaleString(locale), { isInteger: true })).toBe(value);
    }),
    { seed: 1 },
  );
});

test('a decimal number is read exactly or refused as ambiguous, never misread', async () => {
  await fc.assert(
    fc.property(
      fc.nat(1e7),
      fc.constantFrom(1, 10, 100, 1_000),
      fc.constantFrom(...LOCALES),
      (digits, divisor, locale) => {
        const text = (digits / divisor).toLocaleString(locale);
        const parse = () => parseTypedNumber(text);
        if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(text.normalize('NFKC'))) expect(parse).toThrow('two readings');
        else expect(parse()).toBe(digits / divisor);
      },
    ),
    { seed: 1, numRuns: 1_000 },
  );
});

test.each(['', '0x10', '1,00', '1.00', '1,5', '1,0000', '1 0', '10k', '-1', 'Infinity'])(
  '“%s” is no page limit',
  (text) => {
    expect(() => parseTypedNumber(text, { min: 1, isInteger: true })).toThrow('Enter a whole number of 1 or more.');
  },
);

test('flags read a thousands separator and a decimal comma, and refuse a number with two readings', async () => {
  const [site, file] = [await serve(tree(3)), scratch()];
  expect((await cli('audit', site.url, '--max-pages', '1.000', '--rate', '50,5', '--out', file)).code).toBe(0);
  expect((await read(file)).overview.settings).toMatchObject({ maxPages: 1_000, rate: 50.5 });
  const { code, stderr } = await cli('audit', site.url, '--time-budget', '1.500', '--out', scratch());
  expect([code, stderr]).toEqual([2, expect.stringContaining('Enter 1500 or 1.5.')]);
});
