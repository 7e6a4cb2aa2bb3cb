// Follows Google's matcher wherever it and RFC 9309 differ, since "blocked" is a statement about Google.

export interface Rule {
  allows: boolean;
  /** The literal parts between wildcards. */
  parts: string[];
  anchored: boolean;
  /** The longest pattern wins. */
  weight: number;
  line: number;
  text: string;
}

interface Group {
  agents: string[];
  rules: Rule[];
}

export interface RobotsTxt {
  groups: Group[];
  sitemaps: string[];
  /** Seconds, by lower-case agent. */
  delays: Map<string, number>;
  /** Lines that are no comment and have no effect on Google, with the agents that they stand under. */
  idleLines: { line: number; text: string; agents: string[] }[];
}

export const MAX_ROBOTS_BYTES = 512_000;
const MAX_LINE_BYTES = 16_663;
export const OWN_AGENT = 'sitewalk';

const FIELDS: [RegExp, string][] = [
  [/^user[- ]?agent/i, 'agent'],
  [/^allow/i, 'allow'],
  [/^(disallow|dissallow|dissalow|disalow|diasllow|disallaw)/i, 'disallow'],
  [/^site-?map/i, 'sitemap'],
  [/^crawl-delay/i, 'delay'],
];

const BLANKS = ' \t\v\f';

// String.trim would also take the byte A0, which is part of many UTF-8 characters.
function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && BLANKS.includes(text[start] as string)) start++;
  while (end > start && BLANKS.includes(text[end - 1] as string)) end--;
  return text.slice(start, end);
}

const asUtf8 = (latin1: string) => Buffer.from(latin1, 'latin1').toString();

function escaped(latin1: string): string {
  return latin1.replace(/%[\da-f]{2}|[\x80-\xff]/gi, (part) =>
    (part.length > 1 ? part : `%${part.charCodeAt(0).toString(16)}`).toUpperCase(),
  );
}

/** The part of an agent's name that rules are matched on: `Bot/1.2` is `bot`. */
export const productToken = (name: string): string => (/^[a-z_-]*/i.exec(name)?.[0] ?? '').toLowerCase();

function splitLine(line: string): [field: string | undefined, value: string] {
  const colon = line.indexOf(':');
  const words = colon >= 0 ? [line.slice(0, colon), line.slice(colon + 1)] : line.split(/[ \t]+/);
  if (words.length !== 2) return [undefined, ''];
  return [FIELDS.find(([pattern]) => pattern.test(words[0] as string))?.[1], trim(words[1] as string)];
}

function ruleOf(allows: boolean, pattern: string, line: number, text: string): Rule {
  const anchored = pattern.endsWith('$');
  const parts = (anchored ? pattern.slice(0, -1) : pattern).split('*');
  return { allows, parts, anchored, weight: pattern.length, line, text };
}

export function parseRobots(bytes: Uint8Array): RobotsTxt {
  const robots: RobotsTxt = { groups: [], sitemaps: [], delays: new Map(), idleLines: [] };
  // Read as bytes, so that one that is not UTF-8 spoils nothing but its own line.
  const source = Buffer.from(bytes.subarray(0, MAX_ROBOTS_BYTES)).toString('latin1');
  let group: Group | undefined;
  let isNamingAgents = false;
  let delayIsFor: string[] = [];
  let previousField = '';
  for (const [index, raw] of source
    .replace(/^\xef(\xbb\xbf?)?/, '')
    .split(/\r\n|\r|\n/)
    .entries()) {
    const line = trim(raw.slice(0, MAX_LINE_BYTES).split('#', 1)[0] as string);
    const [field, value] = splitLine(line);
    const isRule = field === 'allow' || field === 'disallow';
    const isIdle = isRule ? !group || !/^([/*]|$)/.test(value) : field === undefined || field === 'delay';
    if (line && isIdle && robots.idleLines.length < 100) {
      robots.idleLines.push({
        line: index + 1,
        text: asUtf8(line).slice(0, 200),
        agents: field === 'delay' ? [...delayIsFor] : [],
      });
    }
    if (field === 'agent') {
      if (!group || !isNamingAgents) {
        group = { agents: [], rules: [] };
        robots.groups.push(group);
      }
      isNamingAgents = true;
      const agent = /^\*($|\s)/.test(value) ? '*' : productToken(value);
      group.agents.push(agent);
      // Crawl-delay does not end a group, but its author meant it for the names right above it.
      if (previousField !== 'agent') delayIsFor = [];
      delayIsFor.push(agent);
    } else if (field === 'sitemap' && value) robots.sitemaps.push(asUtf8(value));
    else if (field === 'delay' && Number(value) > 0) {
      for (const agent of delayIsFor.splice(0)) robots.delays.set(agent, Number(value));
    } else if (group && isRule) {
      isNamingAgents = false;
      const pattern = escaped(value);
      if (pattern) group.rules.push(ruleOf(field === 'allow', pattern, index + 1, asUtf8(line)));
      const folder = field === 'allow' && /^(.*\/)index\.htm[^/]*$/.exec(pattern)?.[1];
      if (folder) group.rules.push(ruleOf(true, `${folder}$`, index + 1, asUtf8(line)));
    }
    previousField = field ?? previousField;
  }
  return robots;
}

/** The rules for the first of these agents that a group names, else those for `*`; the strongest first. */
export function rulesFor(robots: RobotsTxt, ...agents: string[]): Rule[] {
  const groupsOf = (agent: string) => robots.groups.filter((group) => group.agents.includes(agent));
  const groups = [...agents, '*'].map(groupsOf).find((found) => found.length > 0) ?? [];
  return groups
    .flatMap((group) => group.rules)
    .sort((a, b) => b.weight - a.weight || Number(b.allows) - Number(a.allows));
}

function matches({ parts, anchored }: Rule, path: string): boolean {
  const first = parts[0] as string;
  if (!path.startsWith(first)) return false;
  if (parts.length === 1) return !anchored || path.length === first.length;
  let at = first.length;
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index] as string;
    if (anchored && index === parts.length - 1) return path.length - part.length >= at && path.endsWith(part);
    at = path.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return true;
}

/** The rule that decides a path and query, which must already be percent-encoded. */
export function decidingRule(rules: Rule[], pathAndQuery: string): Rule | undefined {
  if (rules.length === 0) return undefined;
  const path = pathAndQuery.includes('%') ? escaped(pathAndQuery) : pathAndQuery;
  return rules.find((rule) => matches(rule, path));
}

export const allows = (rules: Rule[], pathAndQuery: string): boolean =>
  decidingRule(rules, pathAndQuery)?.allows ?? true;

export const describeRule = (rule: Rule): string => `${rule.text} (line ${rule.line})`;

export const crawlDelaySeconds = ({ delays }: RobotsTxt): number => delays.get(OWN_AGENT) ?? delays.get('*') ?? 0;
