import { type Command, Option } from 'commander';
import { SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import { DEFAULTS, MAX_THREADS, USER_AGENTS } from '../../src-shared/defaults.ts';
import type { AccessInput, Extractor, PacingChange, Settings, SettingsInput } from '../../src-shared/settings.ts';
import { each, numberFrom, parseEncodingLabel, splitAt, texts } from './parsers.ts';
import type { RuleFlags } from './rule-flags.ts';

/** The flags of `audit` and `resume`, as commander names them. Absent ones are undefined. */
export interface Flags extends RuleFlags {
  out?: string;
  force?: boolean;
  failOn?: Severity;
  strict?: boolean;
  list?: string;
  encoding?: string;
  sitemapsOnly?: boolean;
  sitemap?: string[];
  threads?: number;
  rate?: number;
  limit?: boolean;
  governor?: boolean;
  ignoreCrawlDelay?: boolean;
  safeguard?: number | false;
  ttfbLimit?: number;
  maxPages?: number;
  maxDepth?: number;
  timeBudget?: number;
  section?: string;
  subdomains?: boolean;
  host?: string[];
  include?: string[];
  exclude?: string[];
  ignoreParameter?: string[];
  external?: boolean;
  resources?: boolean;
  ignoreRobots?: boolean;
  followNofollow?: boolean;
  followActions?: boolean;
  asLive?: boolean;
  liveHost?: string;
  liveRobots?: string;
  storeHtml?: boolean;
  login?: string | true;
  userAgent?: string;
  trustCertificate?: boolean;
  crawler?: Settings['crawler'];
  renderTimeout?: number;
  viewport?: Settings['viewport'];
  allowTrackers?: boolean;
  accessibility?: boolean;
  vitals?: boolean;
  extract?: Extractor[];
  extractRegex?: Extractor[];
  search?: Extractor[];
  auth?: { user: string; password: string };
  cookie?: string[];
  header?: { name: string; value: string }[];
  proxy?: string;
  chrome?: string;
  chromeEndpoint?: string[];
}

const extractor = (kind: Extractor['kind']) =>
  each((text): Extractor => {
    const [name, expression] = splitAt('=', text, 'name=expression');
    return { name, kind, expression };
  });

export const addOutputFlags = (command: Command): Command =>
  command
    .optionsGroup('Output:')
    .option('--out <file>', 'the audit file to write (default: HOST-DATE-TIME.sitewalk)')
    .option('--force', 'replace that file if it exists');

export const addEncodingFlag = (command: Command): Command =>
  command.addOption(
    new Option(
      '--encoding <label>',
      'the encoding of text files that are not Unicode, such as windows-1252 or shift_jis',
    )
      .argParser(parseEncodingLabel)
      .helpGroup('Options:'),
  );

export const addFailOnFlag = (command: Command): Command =>
  command.addOption(
    new Option('--fail-on <severity>', 'exit with 4 on a finding this severe or worse').choices(SEVERITIES),
  );

export const addPacingFlags = (command: Command): Command =>
  command
    .optionsGroup('Pacing:')
    .option(
      '--threads <n>',
      `simultaneous requests, or Chrome instances (default: ${DEFAULTS.threads})`,
      numberFrom(1, MAX_THREADS, true),
    )
    .option(
      '--rate <n>',
      `internal HTML URLs a second; other requests get 10 times that (default: ${DEFAULTS.rate})`,
      numberFrom(0.01, 100_000),
    )
    .addOption(new Option('--no-limit', 'no ceiling on the rate').conflicts('rate'))
    .option('--no-governor', 'do not slow down when the server shows strain')
    .option('--ignore-crawl-delay', 'do not obey Crawl-delay in robots.txt')
    .option(
      '--safeguard <percent>',
      `pause when this share of responses fails (default: ${DEFAULTS.safeguardPercent})`,
      numberFrom(1, 100),
    )
    .option('--no-safeguard', 'never pause for failures');

export const addAccessFlags = (command: Command): Command =>
  command
    .optionsGroup('Access (never stored in the audit file):')
    .option('--auth <user:password>', 'HTTP basic authentication', (text) => {
      const [user, password] = splitAt(':', text, 'user:password');
      return { user, password };
    })
    .option('--cookie <name=value>', 'a cookie for the typed host; repeatable', texts)
    .option(
      '--header <"name: value">',
      'a header for the typed host; repeatable',
      each((text) => {
        const [name, value] = splitAt(':', text, '"Name: value"');
        return { name, value };
      }),
    )
    .option('--login [page]', 'sign in through a browser window first, and use its cookies')
    .option('--proxy <url>', 'an http://, https:// or socks5:// proxy')
    .option('--chrome <path>', 'the Chrome, Edge or Chromium program')
    .option('--chrome-endpoint <ws-url>', 'render in a browser that already runs; repeatable', texts);

export const addExtractorFlags = (command: Command): Command =>
  command
    .optionsGroup('Extra columns (each repeatable):')
    .option('--extract <name=selector>', 'the text of a CSS selector, or with @name an attribute', extractor('css'))
    .option(
      '--extract-regex <name=pattern>',
      'the matches of a regular expression, or its first group',
      extractor('regex'),
    )
    .option('--search <name=text>', 'how often a text occurs in the HTML', extractor('search'));

export const addCrawlFlags = (command: Command): Command =>
  command
    .optionsGroup('What to crawl:')
    .option('--list <file>', 'audit just the URLs in this text, CSV or XLSX file')
    .addOption(new Option('--sitemaps-only', 'audit just the URLs in the sitemaps').conflicts('list'))
    .option('--sitemap <url>', 'a further sitemap; repeatable', texts)
    .option('--section <path>', 'keep to one section, such as /blog')
    .option('--subdomains', 'count subdomains as internal')
    .option('--host <name>', 'count this host as internal; repeatable', texts)
    .option('--include <pattern>', 'crawl only pages that match this regular expression; repeatable', texts)
    .option('--exclude <pattern>', 'skip URLs that match this regular expression; repeatable', texts)
    .option('--ignore-parameter <name>', 'drop this query parameter, such as utm_*; repeatable', texts)
    .option('--no-external', 'request nothing from any other host')
    .option('--no-resources', 'do not check images, scripts and style sheets')
    .option('--ignore-robots', 'crawl what robots.txt disallows')
    .option('--follow-nofollow', 'follow nofollow links')
    .option('--follow-actions', 'with credentials, follow links that log out, buy or delete')
    .option('--store-html', 'keep each page’s HTML, compressed, for the source and extract commands')
    .optionsGroup('Staging:')
    .option('--as-live', 'set a site-wide noindex or Disallow: / aside')
    .option('--live-host <name>', 'the production host, if the start page’s canonical does not name it')
    .option('--live-robots <file>', 'the robots.txt that the live site will have')
    .optionsGroup('Limits:')
    .option('--max-pages <n>', 'keep the shallowest n pages', numberFrom(1, 1e9, true))
    .option('--max-depth <n>', 'go no deeper than n links', numberFrom(0, 1e6, true))
    .option('--time-budget <seconds>', 'end the crawl after this long', numberFrom(0.1, 1e7))
    .option(
      '--ttfb-limit <seconds>',
      `longest wait for a first byte (default: ${DEFAULTS.ttfbLimitSeconds})`,
      numberFrom(0.05, 600),
    )
    .optionsGroup('Crawler:')
    .addOption(
      new Option('--crawler <kind>', 'auto uses Chrome where it matters (default: html)').choices([
        'html',
        'chrome',
        'auto',
      ]),
    )
    .option('--user-agent <text>', `any text, or one of ${Object.keys(USER_AGENTS).join(', ')}`)
    .option('--trust-certificate', 'accept the site’s certificate even if it is not valid')
    .option(
      '--render-timeout <seconds>',
      `longest wait for content after load (default: ${DEFAULTS.renderTimeoutSeconds})`,
      numberFrom(0.05, 120),
    )
    .addOption(
      new Option('--viewport <size>', 'the screen to render on (default: mobile)').choices(['mobile', 'desktop']),
    )
    .option('--allow-trackers', 'let analytics and advert beacons through')
    .option('--accessibility', 'test rendered pages with axe-core (slow)')
    .option('--vitals', 'measure lab Web Vitals on a sample of each template (slow)');

export const pacingOf = (flags: Flags): PacingChange => ({
  threads: flags.threads,
  rate: flags.limit === false ? null : flags.rate,
  governor: flags.governor === false ? false : undefined,
  obeyCrawlDelay: flags.ignoreCrawlDelay ? false : undefined,
  safeguardPercent: flags.safeguard === false ? null : flags.safeguard,
});

export const accessOf = (flags: Flags): AccessInput => ({
  basicAuth: flags.auth,
  cookies: flags.cookie?.join('; '),
  headers: flags.header,
  proxy: flags.proxy,
  chromePath: flags.chrome,
  chromeEndpoints: flags.chromeEndpoint,
});

export const extractorsOf = (flags: Flags): Extractor[] => [
  ...(flags.extract ?? []),
  ...(flags.extractRegex ?? []),
  ...(flags.search ?? []),
];

export const settingsOf = (flags: Flags): SettingsInput => ({
  ...pacingOf(flags),
  source: flags.list ? 'list' : flags.sitemapsOnly ? 'sitemaps' : 'links',
  sitemaps: flags.sitemap,
  ttfbLimitSeconds: flags.ttfbLimit,
  maxPages: flags.maxPages,
  maxDepth: flags.maxDepth,
  timeBudgetSeconds: flags.timeBudget,
  section: flags.section,
  subdomains: flags.subdomains,
  hosts: flags.host,
  include: flags.include,
  exclude: flags.exclude,
  ignoreParameters: flags.ignoreParameter,
  checkExternal: flags.external,
  checkResources: flags.resources,
  obeyRobots: !flags.ignoreRobots,
  followNofollow: flags.followNofollow,
  followActions: flags.followActions,
  userAgent: Object.entries(USER_AGENTS).find(([name]) => name === flags.userAgent)?.[1] ?? flags.userAgent,
  trustCertificate: flags.trustCertificate,
  // Both need a browser, so asking for one asks for the other.
  crawler: flags.crawler ?? (flags.accessibility || flags.vitals ? 'chrome' : 'html'),
  renderTimeoutSeconds: flags.renderTimeout,
  viewport: flags.viewport,
  blockTrackers: !flags.allowTrackers,
  accessibility: flags.accessibility,
  vitals: flags.vitals,
  extractors: extractorsOf(flags),
  storeHtml: flags.storeHtml,
  asLive: flags.asLive || flags.liveHost !== undefined || flags.liveRobots !== undefined,
  liveHost: flags.liveHost,
});
