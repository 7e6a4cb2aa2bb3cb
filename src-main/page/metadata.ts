import { decodeHTML } from 'entities/decode';
import type { Mark, PageFacts } from './facts.ts';
import type { Element } from './html-visitor.ts';
import { Kind, type Reference, reference } from './references.ts';
import { parseLinkHeader, parseRefresh, robotsRules, tidy } from './syntax.ts';

const MAX_TEXT = 2_000;
const MAX_REPEATS = 50;
const BLOCKING = /^(none|no(index|follow|archive|snippet|imageindex))$/;
const PRELOADS = new Map<string, Kind>([
  ['font', Kind.font],
  ['style', Kind.style],
  ['script', Kind.script],
  ['image', Kind.decoration],
]);

/** Keeps the first few of something that a page may repeat without end. */
export function keep<T>(list: T[], value: T): void {
  if (list.length < MAX_REPEATS) list.push(value);
}

export const clip = (text: string): string => tidy(text).slice(0, MAX_TEXT);

/** What a page declares in `title`, `meta`, `link` and `base`, and in the headers that mean the same. */
export class Metadata {
  readonly titles: string[] = [];
  readonly descriptions: string[] = [];
  readonly canonicals: { href: string; ignored: boolean; place: 'head' | 'body' | 'header' }[] = [];
  readonly directives: PageFacts['directives'] = [];
  readonly openGraph: Record<string, string> = {};
  /** From headers, so `base` does not move them. */
  readonly headerAlternates: Reference[] = [];
  refresh: { seconds: number; href: string; inHeader: boolean } | null = null;
  base: string | undefined;
  viewport: string | null = null;
  hasMobileAlternate = false;
  upgradesInsecureRequests = false;
  headCut: PageFacts['headCut'] = null;
  /** Each robots tag or header that says noindex, as its place and blocking rules: `meta nofollow, noindex`. */
  readonly blockingLines: string[] = [];
  /** Such lines that a staging site puts on every page. Each is set aside once, so a page's own still counts. */
  blanket: string[] = [];

  constructor(
    private readonly refer: (reference: Reference) => void,
    private readonly marks: { mark(mark: Mark, value: string): void },
  ) {}

  header(name: string, line: string): void {
    if (name === 'x-robots-tag' && /^\s*bingbot\s*:/i.test(line)) this.marks.mark('bingRules', line.toLowerCase());
    if (name === 'x-robots-tag') this.addRules(line, 'header', /googlebot/i.test(line));
    else if (name === 'link') this.linkHeader(line);
    else this.pragma(name, line, true);
  }

  title(text: string, intruder: string | null): void {
    keep(this.titles, clip(decodeHTML(text)));
    this.noteLoss(intruder, 'title');
  }

  meta(element: Element): void {
    const content = element.attribute('content') ?? '';
    const name = element.attribute('name')?.trim().toLowerCase();
    if (name === 'description') {
      keep(this.descriptions, clip(content));
      this.noteLoss(element.headIntruder, 'description');
    } else if (name === 'robots' || name === 'googlebot') this.addRules(content, 'meta', name === 'googlebot');
    else if (name === 'bingbot') this.marks.mark('bingRules', content.toLowerCase());
    else if (name === 'viewport') this.viewport ??= clip(content);

    const social = /^(?:og:(title|image|url)(?::url|:secure_url)?|(twitter:(?:card|image)))$/.exec(
      element.attribute('property')?.trim().toLowerCase() ?? name ?? '',
    );
    const key = social?.[1] ?? social?.[2];
    if (key && !this.openGraph[key]) {
      this.openGraph[key] = clip(content);
      if (key.endsWith('image') && /^\s*https?:\/\//i.test(content))
        this.refer(reference(content, Kind.socialImage, key === 'image' ? 'og:image' : key));
    }
    const pragma = element.attribute('http-equiv');
    if (pragma) this.pragma(pragma.trim().toLowerCase(), content, false);
  }

  link(element: Element): void {
    const href = element.attribute('href');
    if (href === undefined) return;
    const rels = element.attribute('rel')?.toLowerCase().split(/\s+/) ?? [];
    const has = (name: string) => element.attribute(name) !== undefined;
    if (rels.includes('canonical')) {
      const ignored = ['hreflang', 'lang', 'media', 'type'].some(has);
      keep(this.canonicals, { href, ignored, place: element.inHead ? 'head' : 'body' });
      this.noteLoss(element.headIntruder, 'canonical');
    } else if (rels.includes('stylesheet')) this.refer(reference(href, Kind.style));
    else if (rels.includes('alternate')) {
      const code = element.attribute('hreflang');
      if (/max-width|handheld/.test(element.attribute('media') ?? '') && code === undefined) {
        this.hasMobileAlternate = true;
        this.refer(reference(href, Kind.mobile));
      }
      // A feed may name its language too, but is no translation of the page.
      if (code === undefined || /rss|atom|json/i.test(element.attribute('type') ?? '')) return;
      this.noteLoss(element.headIntruder, 'hreflang');
      if (element.inHead && !has('media')) this.refer(reference(href, Kind.hreflang, clip(code)));
    } else if (rels.includes('next') || rels.includes('prev')) {
      this.refer({ ...reference(href, Kind.related), rel: rels.includes('next') ? 'next' : 'prev' });
    } else if (rels.includes('icon') || rels.includes('apple-touch-icon')) {
      this.refer(reference(href, Kind.decoration, 'icon'));
    } else if (rels.includes('amphtml')) this.refer(reference(href, Kind.mobile));
    else if (rels.includes('modulepreload')) this.refer(reference(href, Kind.script));
    else if (rels.includes('preload')) {
      const kind = PRELOADS.get(element.attribute('as')?.toLowerCase() ?? '');
      if (kind) this.refer(reference(href, kind));
    }
  }

  private linkHeader(line: string): void {
    for (const { href, parameters } of parseLinkHeader(line)) {
      const rels = parameters.get('rel')?.toLowerCase().split(/\s+/) ?? [];
      const code = parameters.get('hreflang');
      if (rels.includes('canonical')) keep(this.canonicals, { href, ignored: false, place: 'header' });
      else if (rels.includes('alternate') && code) this.headerAlternates.push(reference(href, Kind.hreflang, code));
    }
  }

  private pragma(name: string, value: string, inHeader: boolean): void {
    if (name === 'refresh') {
      const refresh = parseRefresh(value);
      this.refresh ??= refresh && { ...refresh, inHeader };
    } else if (name === 'content-security-policy') {
      this.upgradesInsecureRequests ||= /upgrade-insecure-requests/i.test(value);
      if (!inHeader) this.marks.mark('metaPolicies', value.slice(0, 50));
    }
  }

  private addRules(line: string, place: 'meta' | 'header', isForGoogle: boolean): void {
    const rules = robotsRules(line.slice(0, MAX_TEXT));
    const isSetAside = rules.some((rule) => rule === 'noindex' || rule === 'none') && this.setsAside(rules, place);
    for (const rule of isSetAside ? rules.filter((other) => !BLOCKING.test(other)) : rules) {
      if (!this.directives.some((known) => known.rule === rule && known.place === place)) {
        keep(this.directives, { rule, place, isForGoogle: isForGoogle || undefined });
      }
    }
  }

  private setsAside(rules: string[], place: string): boolean {
    const line = `${place} ${rules
      .filter((rule) => BLOCKING.test(rule))
      .sort()
      .join(', ')}`;
    keep(this.blockingLines, line);
    const at = this.blanket.indexOf(line);
    if (at >= 0) this.blanket = this.blanket.toSpliced(at, 1);
    return at >= 0;
  }

  private noteLoss(intruder: string | null, what: string): void {
    if (intruder === null) return;
    this.headCut ??= { by: intruder, lost: [] };
    if (!this.headCut.lost.includes(what)) this.headCut.lost.push(what);
  }
}
