import { LRUCache } from 'lru-cache';
import type { PageRecord } from '../../page/jobs.ts';
import { originOf, withoutQuery } from '../../page/references.ts';
import { similarity } from '../../page/text-profile.ts';
import type { SessionParameter } from '../../store/notes.ts';

/** A part of a URL that could hold a session id. */
interface Component extends Pick<SessionParameter, 'kind' | 'name' | 'key'> {
  value: string;
  /** The URL without it. */
  plainUrl: string;
}

export type SampledPage = Pick<PageRecord, 'title' | 'h1' | 'textHash' | 'textShape' | 'sketch'>;

/** A crawled page, as evidence about one component. */
interface Sample extends Omit<SampledPage, 'title' | 'h1'> {
  /** The component's value in its own URL, or ''. */
  value: string;
  /** Its title and h1, without `value`. */
  heading: string;
  /** Its newly found links that give the component another value, each the only such link to its `plainUrl`. */
  issued: Component[];
  hasOtherNewLinks: boolean;
}

const KNOWN_NAME = /^(\w*sess(ion)?_?id\w*|oscsid|zenid|cftoken)$/i;
const TOKEN_SEGMENT = /\/(\((?:[A-Z]\([\w-]+\))+\)|(?=[a-zA-Z]{0,99}\d)[a-zA-Z\d]{16,})(?=\/|$)/g;
const MAY_HAVE_COMPONENT = /[?;(]|[a-zA-Z\d]{16}/;
const MIN_LONG_VALUE_LENGTH = 8;
const MAX_SHORT_VALUE_LENGTH = 4;
const MIN_MENU_LINKS = 3;
const MIN_SIMILARITY = 0.5;
const DAY_MS = 86_400_000;

/** A component is removed at a score of `detected`. Removing one that selects content would lose pages. */
const Score = { detected: 30, knownName: 30, strong: 10, weak: 3, contradiction: -30 };

function listComponents(url: string): Component[] {
  const origin = originOf(url);
  if (!MAY_HAVE_COMPONENT.test(url.slice(origin.length))) return [];
  const bareUrl = withoutQuery(url);
  const [path, query] = [bareUrl.slice(origin.length), url.slice(bareUrl.length)];
  const components: Component[] = [];
  const add = (kind: Component['kind'], name: string, value: string, plainUrl: string) => {
    // `sid=7` may name a story on a site whose session id is also called `sid`.
    const form = kind === 'segment' ? value.length : value.length > MAX_SHORT_VALUE_LENGTH ? 'long' : 'short';
    components.push({ kind, name, key: `${kind} ${name} ${form}`, value, plainUrl });
  };
  const removeMatch = ({ index, 0: text }: RegExpExecArray) =>
    origin + (path.slice(0, index) + path.slice(index + text.length) || '/') + query;
  for (const match of path.matchAll(/;([\w.-]+)=([^;/]*)/g))
    add('matrix', match[1] as string, match[2] as string, removeMatch(match));
  for (const match of path.matchAll(TOKEN_SEGMENT))
    add('segment', path.slice(0, match.index + 1), match[1] as string, removeMatch(match));
  const pairs = query ? query.slice(1).split('&') : [];
  for (const [index, pair] of pairs.entries()) {
    // A cache buster may have no name, as in `?1700000000`.
    const valueIndex = pair.indexOf('=') + 1;
    const rest = pairs.toSpliced(index, 1).join('&');
    add('query', pair.slice(0, Math.max(0, valueIndex - 1)), pair.slice(valueIndex), bareUrl + (rest && `?${rest}`));
  }
  return components;
}

/** Whether the value looks random or is the current time, unlike a name, a date or a serial number. */
function isToken({ kind, name, value }: Component): boolean {
  if (kind === 'segment' || KNOWN_NAME.test(name)) return true;
  if (/^\d+(\.\d+)?$/.test(value)) {
    const isNow = (unitMs: number) => Math.abs(Number(value) * unitMs - Date.now()) < DAY_MS;
    return isNow(1_000) || isNow(1) || isNow(0.001) || /^0\.\d{6}/.test(value);
  }
  if (value.length < 6 || /%2f|\//i.test(value)) return false;
  return (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 2 || /^[a-z\d]{20,}$/i.test(value);
}

/** How far two pages whose URLs differ in one component alone show that it is a session id. */
function scoreSamples(first: Sample, second: Sample): number {
  if (first.heading !== second.heading) return Score.contradiction;
  const isSimilar = first.textShape === second.textShape || similarity(first.sketch, second.sketch) >= MIN_SIMILARITY;
  const [fewer, more] = [first.issued, second.issued].sort((a, b) => a.length - b.length) as [Component[], Component[]];
  const [example] = more;
  if (!example) return 0;
  if (!more.some(isToken)) {
    // A counter, which a pager or a calendar would not put on the links to several paths. It may also count each
    // link, but differing values are evidence only on pages with the same text.
    const isCopy = first.textHash === second.textHash;
    const countPaths = (links: Component[]) =>
      new Set(
        links.filter(({ value }) => isCopy || value === links[0]?.value).map(({ plainUrl }) => withoutQuery(plainUrl)),
      ).size;
    return isSimilar && Math.min(countPaths(fewer), countPaths(more)) >= MIN_MENU_LINKS ? Score.strong : 0;
  }
  if (isSimilar && KNOWN_NAME.test(example.name)) return Score.knownName;
  // Only one of the two issues an id if the site keeps the id that a request has.
  if (isSimilar && more.length >= MIN_MENU_LINKS) return Score.strong;
  if (fewer.length >= MIN_MENU_LINKS) return Score.weak;
  const isCopy = first.textHash === second.textHash && !second.hasOtherNewLinks;
  return isCopy && fewer.length > 0 ? Score.weak : 0;
}

/** Finds URL components to which responses give ever new values, and which do not change the page. */
export class SessionParameterDetector {
  private readonly samples = new LRUCache<string, Sample>({ max: 5_000 });
  private readonly scores = new LRUCache<string, number>({ max: 5_000 });

  /** Adds to `parameters` what it detects. */
  constructor(readonly parameters: SessionParameter[]) {}

  removeParameters(url: string): string {
    if (this.parameters.length === 0) return url;
    // A counter that was detected with short values goes on to long ones.
    const isDetected = ({ key }: Component) =>
      this.parameters.some((known) => known.key === key || known.key === key.replace(/ long$/, ' short'));
    const component = listComponents(url).find(isDetected);
    return component ? this.removeParameters(component.plainUrl) : url;
  }

  /** `foundUrls` are the pages that it is the first to link to. Returns whether a parameter was detected. */
  addPage(url: string, { title, h1, textHash, textShape, sketch }: SampledPage, foundUrls: string[]): boolean {
    const ownComponents = listComponents(url);
    const linksByKey = Map.groupBy(foundUrls.flatMap(listComponents), ({ key }) => key);
    for (const key of new Set([...ownComponents.map(({ key }) => key), ...linksByKey.keys()])) {
      if ((this.scores.get(key) ?? 0) <= 10 * Score.contradiction) continue;
      const { value = '', plainUrl = url } = ownComponents.find((component) => component.key === key) ?? {};
      const links = linksByKey.get(key) ?? [];
      // A page that passes on its own value is a product with its subpages, or a filtered listing.
      const issued = links.some((link) => link.value === value)
        ? []
        : [...Map.groupBy(links, (link) => link.plainUrl).values()].filter((same) => same.length === 1).flat();
      const heading = `${title} ${h1}`;
      const sample: Sample = {
        value,
        heading: value.length >= MIN_LONG_VALUE_LENGTH ? heading.replaceAll(value, '') : heading,
        textHash,
        textShape,
        sketch,
        issued: issued.slice(0, 2 * MIN_MENU_LINKS),
        hasOtherNewLinks: foundUrls.length > links.length,
      };
      const first = this.samples.get(`${key} ${plainUrl}`);
      if (!first || (!first.value && value)) this.samples.set(`${key} ${plainUrl}`, sample);
      if (!first || first.value === value) continue;
      const score = scoreSamples(first, sample);
      // A listing without the parameter differs from its items, and a title may echo the parameter's name.
      if (score < 0 && !(first.value && value)) continue;
      const example = sample.issued[0] ?? first.issued[0];
      if (this.addScore(key, score) && example) return this.addParameter(example, plainUrl);
    }
    return false;
  }

  /** A redirect that only adds a token issues a session id. Returns whether a parameter was detected. */
  addRedirect(url: string, targetUrl: string): boolean {
    const added = listComponents(targetUrl).find((component) => component.plainUrl === url && isToken(component));
    if (!added) return false;
    const score = KNOWN_NAME.test(added.name) ? Score.knownName : Score.strong;
    return this.addScore(added.key, score) && this.addParameter(added, url);
  }

  private addScore(key: string, score: number): boolean {
    const total = (this.scores.get(key) ?? 0) + score;
    this.scores.set(key, total);
    return total >= Score.detected;
  }

  private addParameter({ kind, name, key, value }: Component, sourceUrl: string): true {
    this.parameters.push({ kind, name, key, exampleValue: value, sourceUrl });
    for (const parameter of this.parameters) parameter.sourceUrl = this.removeParameters(parameter.sourceUrl);
    return true;
  }
}
