import { isPath } from '../../src-shared/import/addresses.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Pair } from '../import/url-pairs.ts';
import { pathAndQueryOf, siteOf } from '../page/references.ts';
import { spelt, unescaped } from './spelling.ts';

export interface Redirect {
  /** A path with its query, percent-encoded. */
  from: string;
  /** Such a path where the target is on the same site, and else a URL. Either may end in a fragment. */
  to: string;
}

const withoutFragment = (address: string) => address.split('#', 1)[0] as string;
const keyOf = (address: string) => unescaped(withoutFragment(address));

/** One redirect for each old address, straight to its last target. Throws where the pairs contradict each other or go round. */
export function straighten(pairs: Pair[]): Redirect[] {
  const given = pairs.flatMap(({ from, to }) =>
    to ? { from: spelt(from), to: spelt(to), fragment: /#.*/s.exec(to)?.[0] ?? '' } : [],
  );
  const [site, other] = new Set(given.flatMap(({ from }) => (isPath(from) ? [] : siteOf(from))));
  if (other)
    throw new UserError(
      `The map has old URLs on ${site} and on ${other}; rules serve one site, so make a map for each.`,
    );
  const local = (address: string) => (!isPath(address) && siteOf(address) === site ? pathAndQueryOf(address) : address);
  const next = new Map<string, Redirect>();
  for (const pair of given) {
    const redirect = { from: local(pair.from), to: local(pair.to) + new URL(pair.fragment, 'http://site').hash };
    if (keyOf(redirect.from) === keyOf(redirect.to)) continue;
    const known = next.get(keyOf(redirect.from));
    if (known && keyOf(known.to) !== keyOf(redirect.to))
      throw new UserError(`The map sends ${redirect.from} both to ${known.to} and to ${redirect.to}.`);
    next.set(keyOf(redirect.from), redirect);
  }
  for (const first of next.values()) {
    const way = new Set([first]);
    let last = first;
    for (let step = next.get(keyOf(last.to)); step; step = next.get(keyOf(last.to))) {
      if (way.has(step))
        throw new UserError(
          `The map goes round in a circle: ${[...way, step]
            .slice(-12)
            .map(({ from }) => from)
            .join(' → ')}.`,
        );
      way.add(step);
      last = step;
    }
    for (const step of way) step.to = last.to;
  }
  return [...next.values()];
}
