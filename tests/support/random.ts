import { range } from './site.ts';

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1);
  return (below: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export function madeUpWords(count: number, pick: (below: number) => number): string[] {
  const syllable = () => `${'bcdfgklmnprstv'[pick(14)]}${'aeiou'[pick(5)]}`;
  return range(count).map(() =>
    range(2 + pick(3))
      .map(syllable)
      .join(''),
  );
}
