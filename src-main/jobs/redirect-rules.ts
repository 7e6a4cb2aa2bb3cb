import { posix } from 'node:path';
import type { RuleFormat } from '../../src-shared/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Pair } from '../import/url-pairs.ts';
import { straighten } from './redirect-chains.ts';
import { unescaped } from './spelling.ts';

interface Rule {
  path: string;
  query: string | null;
  to: string;
  /** It also takes a visitor who brings a query, such as a campaign's. */
  takesAnyQuery: boolean;
  /** A server would normalize `path`, or confuse it with another path of the map, as `/a,b` with `/a%2Cb`. */
  needsRawMatch: boolean;
}

/** nginx refuses a whole file if one quoted argument does not fit its 4,096-byte buffer. */
const MAX_NGINX_ARGUMENT_BYTES = 4_090;

const percent = (char: string) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
const hasRoomForQuery = (target: string) => !/[?#]/.test(target);
const partsOf = (address: string) => address.split(/\?(.*)/s) as [path: string, query?: string];
/** As a server compares it, a byte to a character. */
const decoded = (path: string) =>
  path.replace(/%([\da-f]{2})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Matches just this text, and holds nothing that could end a quoted argument. */
const pattern = (text: string) =>
  text.replace(/[^\w/=&,:~-]/g, (char) =>
    /[.+*?()[\]|^]/.test(char) ? `\\${char}` : percent(char).replace('%', '\\x'),
  );
/** Clients differ in the case of their escapes. */
const rawPattern = (text: string) =>
  text.replace(/(?:%[\da-f]{2})+|./gis, (part) => (part.length > 1 ? `(?i:${part})` : pattern(part)));

/** As `rawPattern`, but also matches the spellings that `straighten` merges, such as `~` and `%7E`. */
const rawPathPattern = (path: string) =>
  unescaped(path)
    .split(/([~!'()*])/)
    .map((part, index) => (index % 2 === 1 ? `(?:${pattern(part)}|(?i:${percent(part)}))` : rawPattern(part)))
    .join('');

/** The path that nginx and Apache match rules against: decoded, with repeated slashes merged and dot segments resolved. */
const normalizePath = (path: string) => posix.normalize(decoded(path));

function nginx({ path, query, to, takesAnyQuery, needsRawMatch }: Rule): string {
  const target = to.replace(/["\\$]/g, percent) + (takesAnyQuery && hasRoomForQuery(to) ? '$is_args$args' : '');
  const plain = Buffer.from(decoded(path), 'latin1').toString();
  // A location is found in constant time, but takes every request whose normalized path is its own.
  if (takesAnyQuery && !needsRawMatch && !/["\\\p{Cc}\ufffd]/u.test(plain))
    return `location = "${plain}" { return 301 "${target}"; }`;
  const ending = takesAnyQuery ? '(?:[?]|$)' : `${query === null ? '' : rawPattern(`?${query}`)}$`;
  return `if ($request_uri ~ "^${rawPathPattern(path)}${ending}") { return 301 "${target}"; }`;
}

function apache({ path, query, to, takesAnyQuery, needsRawMatch }: Rule): string {
  const target = to.replace(/["\\]/g, percent).replace(/[%$]/g, '\\$&');
  const flags = `R=301,L,NE${takesAnyQuery && hasRoomForQuery(to) ? '' : ',QSD'}`;
  return [
    ...(takesAnyQuery ? [] : [`RewriteCond %{QUERY_STRING} "^${rawPattern(query ?? '')}$"`]),
    ...(needsRawMatch ? [`RewriteCond %{THE_REQUEST} "^[A-Z]+ ${rawPathPattern(path)}[? ]"`] : []),
    `RewriteRule "^/?${pattern(normalizePath(path).slice(1))}$" "${target}" [${flags}]`,
  ].join('\n');
}

function netlify({ path, query, to }: Rule): string {
  // A colon would start a placeholder, and a star is a wildcard.
  const literal = (text: string) => text.replace(/(?<=[/=]):|\*/g, percent);
  return [literal(path), ...(query ? query.split('&').map(literal) : []), literal(to), '301!'].join(' ');
}

const FORMATS = {
  nginx: { write: nginx, head: ['# Include this file in the server block of the old site.'] },
  apache: {
    write: apache,
    head: ['# Put these above other rewrite rules, in the virtual host or the top .htaccess.', 'RewriteEngine On'],
  },
  netlify: { write: netlify, head: ['# Save as _redirects in the published folder.'] },
} satisfies Record<RuleFormat, unknown>;

export const RULE_FILE_ENDINGS: Record<RuleFormat, string> = {
  nginx: '-nginx.conf',
  apache: '-apache.conf',
  netlify: '-netlify.txt',
};

/** Netlify ignores a last slash, and a query that a rule does not name. */
const netlifyKey = (path: string) => decoded(path).replace(/\/$/, '');

/** The text of a file of rules with no chain and no loop. `remarks` name what was left out. */
export function writeRules(pairs: Pair[], format: RuleFormat): { text: string; count: number; remarks: string[] } {
  const redirects = straighten(pairs);
  if (redirects.length === 0) throw new UserError('No row of the map has a target in its “to” column.');
  const targetPaths = redirects.map(({ to }) => partsOf(to.replace(/#.*/s, ''))[0]);
  // A rule that took any query would catch its own target, or another rule's address.
  const reserved = new Set(
    [...targetPaths, ...redirects.flatMap(({ from }) => (from.includes('?') ? partsOf(from)[0] : []))].map(decoded),
  );
  const allPaths = [...targetPaths, ...redirects.map(({ from }) => partsOf(from)[0])];
  const spellings = Map.groupBy(new Set(allPaths.map(unescaped)), normalizePath);
  const rules = redirects.map(({ from, to }): Rule => {
    const [path, query = null] = partsOf(from);
    const normalized = normalizePath(path);
    const needsRawMatch = spellings.get(normalized)?.length !== 1 || normalized !== decoded(path) || /%2f/i.test(path);
    return { path, query, to, takesAnyQuery: !reserved.has(decoded(path)), needsRawMatch };
  });
  const netlifyTargets = new Set(targetPaths.map(netlifyKey));
  const isImpossible = ({ path, query }: Rule) =>
    format === 'netlify' && query === null && netlifyTargets.has(netlifyKey(path));
  const impossible = rules.filter(isImpossible);
  const isTooLong = (rule: Rule) =>
    format === 'nginx' &&
    nginx(rule)
      .split('"')
      .some((argument) => Buffer.byteLength(argument) > MAX_NGINX_ARGUMENT_BYTES);
  const tooLong = new Set(rules.filter(isTooLong));
  // The first rule that matches wins, so the narrower go first.
  const written = rules
    .filter((rule) => !isImpossible(rule) && !tooLong.has(rule))
    .sort((a, b) => (b.query?.length ?? -1) - (a.query?.length ?? -1));
  const unfilled = pairs.filter(({ to }) => !to).length;
  const { head, write } = FORMATS[format];
  return {
    text: [...head, ...written.map(write), ''].join('\n'),
    count: written.length,
    remarks: [
      ...(unfilled > 0 ? [`Rows with no target got no rule: ${unfilled.toLocaleString('en')}.`] : []),
      ...(tooLong.size > 0
        ? [
            `URLs that are too long for nginx’s configuration got no rule: ${tooLong.size.toLocaleString('en')}, such as ${[...tooLong][0]?.path.slice(0, 100)}.`,
          ]
        : []),
      ...(impossible.length > 0
        ? [
            `Netlify cannot tell some addresses from a target, so they got no rule: ${impossible.length.toLocaleString('en')}, such as ${impossible[0]?.path}.`,
          ]
        : []),
    ],
  };
}
