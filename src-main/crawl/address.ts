import { UserError } from '../../src-shared/user-error.ts';
import { resolveUrl } from '../page/references.ts';

export interface Address {
  /** To try in turn: an address with no scheme may be HTTPS or HTTP. */
  candidates: [string, ...string[]];
  login: { user: string; password: string } | null;
}

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i;
const HOST_NAME = /^(\[[\da-f:.]+\]|[\w-]+(\.[\w-]+)*\.?)$/;

const decoded = (text: string) =>
  new URLSearchParams(`v=${text.replaceAll('+', '%2B').replaceAll('&', '%26')}`).get('v') ?? '';

/** An address as people type it: `example.com` will do. */
export function parseAddress(typed: string): Address {
  const text = typed.trim();
  if (text === '') throw new UserError('Give the address of the site, such as example.com.');
  const hasScheme = HAS_SCHEME.test(text);
  const spellings = hasScheme ? [text] : ['https', 'http'].map((scheme) => `${scheme}://${text.replace(/^\/\//, '')}`);
  const url = URL.parse(spellings[0] as string);
  const [first, ...others] = spellings.flatMap((spelling) => resolveUrl(spelling) ?? []);
  if (!url || !first || !HOST_NAME.test(url.hostname) || (!hasScheme && /^[/.][^/]/.test(text))) {
    const shown = text.replace(/[^/]*@/, '').slice(0, 200);
    throw new UserError(`“${shown}” is not a web address; use a form such as example.com or https://example.com/.`);
  }
  const login = url.username || url.password ? { user: decoded(url.username), password: decoded(url.password) } : null;
  return { candidates: [first, ...others], login };
}

export const isSameHost = (first: Address, second: Address): boolean =>
  new URL(first.candidates[0]).host === new URL(second.candidates[0]).host;
