import { isPath } from '../../src-shared/import/addresses.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { parseAddress } from '../crawl/address.ts';
import { originOf, resolveUrl } from '../page/references.ts';

/** The same for two spellings of one address that differ only in what they escape. */
export const unescaped = (url: string): string =>
  url.includes('%')
    ? url.replace(/%[\da-f]{2}/gi, (code) => {
        const char = String.fromCharCode(Number.parseInt(code.slice(1), 16));
        return /[\w.~!'()*-]/.test(char) ? char : code.toUpperCase();
      })
    : url;

/** A URL as the crawl spells it. A path stays a path, spelt likewise. */
export function spelt(address: string): string {
  if (!isPath(address)) return parseAddress(address).candidates[0];
  const url = resolveUrl(`http://site${address}`);
  if (!url) throw new UserError(`“${address.slice(0, 200)}” is not a path.`);
  return url.slice('http://site'.length);
}

export const originNamed = (address: string): string => originOf(parseAddress(address).candidates[0]);
