import { RE2JS } from 're2js';
import type { SkipReason } from '../../src-shared/audit.ts';
import type { Settings } from '../../src-shared/settings.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { LIMITS } from '../page/limits.ts';
import { originOf, pathAndQueryOf, siteOf, withoutQuery } from '../page/references.ts';
import type { Origin } from '../store/notes.ts';

/** RE2 matches in linear time, so no pattern can hang the crawl. */
export function compilePatterns(patterns: string[]): RE2JS[] {
  return patterns.map((pattern) => {
    try {
      return RE2JS.compile(pattern);
    } catch (error) {
      const reason = messageOf(error).replace('error parsing regexp: ', '');
      throw new UserError(
        `The pattern ${pattern} is not a valid regular expression (${reason}); write .* for any text and \\? for a question mark.`,
      );
    }
  });
}

const anyMatches = (patterns: RE2JS[], url: string) =>
  patterns.some((pattern) => pattern.test(url) || pattern.test(pathAndQueryOf(url)));

function parameterName(pair: string): string {
  return (new URLSearchParams(pair).keys().next().value ?? '').toLowerCase();
}

/** Which URLs belong to the audit. Looks at the URL alone. */
export class Scope {
  /** The production site, whose URLs stand for this one's. */
  liveOrigin: string | null = null;
  private readonly sites: Set<string>;
  private readonly domain: string;
  private readonly include: RE2JS[];
  private readonly exclude: RE2JS[];
  private readonly section: string;
  private readonly ignored: string[];

  constructor(
    private readonly siteUrl: string,
    private readonly settings: Settings,
  ) {
    const added = settings.hosts.map((host) => {
      const url = URL.parse(host.includes('://') ? host : `https://${host}`);
      if (!url?.host) throw new UserError(`${host} is not a host name.`);
      return url.href;
    });
    this.sites = new Set([siteUrl, ...added, ...settings.list].map(siteOf));
    this.domain = `.${siteOf(siteUrl)}`;
    this.include = compilePatterns(settings.include);
    this.exclude = compilePatterns(settings.exclude);
    this.section = (URL.parse(settings.section.replace(/\*$/, '') || '/', originOf(siteUrl))?.pathname ?? '').replace(
      /\/$/,
      '',
    );
    this.ignored = settings.ignoreParameters.map((name) => name.toLowerCase());
  }

  /** The scope of an audit that exists. */
  static of({ siteUrl, settings, staging }: Pick<Origin, 'siteUrl' | 'settings' | 'staging'>): Scope {
    return Object.assign(new Scope(siteUrl, settings), { liveOrigin: staging?.liveOrigin ?? null });
  }

  isInternal(url: string): boolean {
    const site = siteOf(url);
    return this.sites.has(site) || (this.settings.subdomains && site.endsWith(this.domain));
  }

  /** A migration test audits whichever site the old URLs lead to. */
  followMove(target: string): void {
    if (this.settings.expected.length > 0 && this.settings.checkExternal) this.sites.add(siteOf(target));
  }

  onStaging(url: string): string {
    const isLive = this.liveOrigin !== null && siteOf(url) === siteOf(`${this.liveOrigin}/`);
    return isLive ? originOf(this.siteUrl) + pathAndQueryOf(url) : url;
  }

  /** Drops the parameters that the user wants ignored, leaving the rest exactly as written. */
  normalise(written: string): string {
    const url = this.onStaging(written);
    if (this.ignored.length === 0 || !url.includes('?') || !this.isInternal(url)) return url;
    const bare = withoutQuery(url);
    const isIgnored = (name: string) =>
      this.ignored.some((rule) => (rule.endsWith('*') ? name.startsWith(rule.slice(0, -1)) : name === rule));
    const kept = url
      .slice(bare.length + 1)
      .split('&')
      .filter((pair) => !isIgnored(parameterName(pair)));
    return kept.length > 0 ? `${bare}?${kept.join('&')}` : bare;
  }

  /** Why the settings leave this URL out, if they do. */
  objection(url: string, isInternal: boolean, isPage: boolean): SkipReason | null {
    if (url.length > LIMITS.urlLength) return 'too-long';
    if (!isInternal && !this.settings.checkExternal) return 'external-off';
    if (anyMatches(this.exclude, url)) return 'excluded';
    if (!isInternal || !isPage) return null;
    if (this.section && !`${withoutQuery(pathAndQueryOf(url))}/`.startsWith(`${this.section}/`)) return 'section';
    return this.include.length > 0 && !anyMatches(this.include, url) ? 'not-included' : null;
  }
}
