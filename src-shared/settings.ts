import { z } from 'zod';
import { DEFAULTS, MAX_LIST_URLS, MAX_THREADS, USER_AGENTS } from './defaults.ts';

const line = z.string().trim().max(8_000);
const lines = z.array(line.min(1)).max(200).default([]);
const headerValue = line.regex(/^[\t\x20-\x7e\xa0-\xff]*$/, 'must be one line of Latin text');
const seconds = z.number().positive();

const pacing = {
  /** Simultaneous requests to the site, or Chrome instances. */
  threads: z.int().min(1).max(MAX_THREADS),
  /** Internal HTML URLs a second; null for no limit. */
  rate: z.number().min(0.01).max(100_000).nullable(),
  governor: z.boolean(),
  obeyCrawlDelay: z.boolean(),
  /** The failure rate that pauses the crawl; null switches the safeguard off. */
  safeguardPercent: z.number().min(1).max(100).nullable(),
};

/** The settings that may change while a crawl runs, or when it resumes. */
export const PacingChange = z.object(pacing).partial();
export type PacingChange = z.infer<typeof PacingChange>;
export type Pacing = Required<PacingChange>;

export const MAX_EXTRACTORS = 20;

/** Becomes a column of the URL table. */
export const Extractor = z.object({
  name: line.regex(
    /^\p{L}[\p{L}\p{N}_ -]{0,39}$/u,
    'must be up to 40 letters, digits, spaces, _ or -, starting with a letter',
  ),
  /**
   * `css`: the text of what a selector matches, or with `@name` at its end that attribute. `regex`: the matches in the
   * HTML, or their first group. `search`: how often a text occurs in the HTML, whatever its case.
   */
  kind: z.enum(['css', 'regex', 'search']),
  expression: line.min(1),
});
export type Extractor = z.infer<typeof Extractor>;

/** Everything about an audit that is stored in its file. Nothing secret belongs here: see Access. */
export const Settings = z.object({
  /** As the user typed it; `example.com` will do. Unused when the source is a list. */
  address: line.default(''),
  /** `links` also reads sitemaps. `sitemaps` and `list` verify their URLs and crawl no further. */
  source: z.enum(['links', 'sitemaps', 'list']).default('links'),
  list: z.array(line).max(MAX_LIST_URLS).default([]),
  /** For a migration test: where each URL of the list should lead, as a URL or a path; empty where that is not known. */
  expected: z.array(line).max(MAX_LIST_URLS).default([]),
  sitemaps: lines,

  threads: pacing.threads.default(DEFAULTS.threads),
  rate: pacing.rate.default(DEFAULTS.rate),
  governor: pacing.governor.default(true),
  obeyCrawlDelay: pacing.obeyCrawlDelay.default(true),
  safeguardPercent: pacing.safeguardPercent.default(DEFAULTS.safeguardPercent),
  ttfbLimitSeconds: seconds.max(600).default(DEFAULTS.ttfbLimitSeconds),

  maxPages: z.int().min(1).nullable().default(null),
  maxDepth: z.int().min(0).nullable().default(null),
  timeBudgetSeconds: seconds.nullable().default(null),

  /** A path such as /blog; empty for the whole site. */
  section: line.default(''),
  subdomains: z.boolean().default(false),
  /** Further hosts that count as internal. */
  hosts: lines,
  /** Regular expressions (RE2 syntax), sought in the whole URL and in its path and query. */
  include: lines,
  exclude: lines,
  /** Query parameters dropped from internal URLs; `utm_*` matches a prefix. */
  ignoreParameters: lines,
  checkExternal: z.boolean().default(true),
  checkResources: z.boolean().default(true),
  obeyRobots: z.boolean().default(true),
  followNofollow: z.boolean().default(false),
  /** With credentials, also follow links that log out, add to a cart or delete. */
  followActions: z.boolean().default(false),

  /** Set a staging site's site-wide noindex and robots.txt block aside. */
  asLive: z.boolean().default(false),
  /** With `asLive`: the production host, which then counts as this site. If empty, the start page's canonical names it. */
  liveHost: line.default(''),
  /** With `asLive`: the robots.txt that the live site will have. */
  liveRobots: z.string().max(1_000_000).default(''),

  userAgent: headerValue.min(1).default(USER_AGENTS.sitewalk),
  /** Accept an invalid certificate from the audited site, never from another. */
  trustCertificate: z.boolean().default(false),

  crawler: z.enum(['html', 'chrome', 'auto']).default('html'),
  renderTimeoutSeconds: seconds.max(120).default(DEFAULTS.renderTimeoutSeconds),
  viewport: z.enum(['mobile', 'desktop']).default('mobile'),
  blockTrackers: z.boolean().default(true),
  accessibility: z.boolean().default(false),
  vitals: z.boolean().default(false),

  extractors: z.array(Extractor).max(MAX_EXTRACTORS).default([]),
  storeHtml: z.boolean().default(false),
});
export type Settings = z.infer<typeof Settings>;
export type SettingsInput = z.input<typeof Settings>;

/** What an audit set out to cover, derived from its settings. */
export const AuditScope = z.object({
  kind: z.enum(['site', 'staging', 'sitemaps', 'section', 'list', 'migration']),
  /** Equal for audits that cover the same URLs. */
  key: z.string(),
  section: z.string(),
  /** Whether `maxPages` or `maxDepth` was set. */
  hasLimit: z.boolean(),
});
export type AuditScope = z.infer<typeof AuditScope>;

/** A cookie's flags in the sign-in browser. They apply to a given cookie with the same name and value. */
export const CookieAttributes = z.object({
  name: line,
  value: line,
  /** The Path attribute. */
  urlPrefix: line,
  httpOnly: z.boolean(),
  secure: z.boolean(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
});
export type CookieAttributes = z.infer<typeof CookieAttributes>;

/** Secrets, and what is particular to this computer. Never written to an audit file, an export or a log. */
export const Access = z.object({
  basicAuth: z
    .object({ user: line, password: z.string().max(8_000) })
    .nullable()
    .default(null),
  /** As in a Cookie header: `name=value; other=value`. */
  cookies: headerValue.default(''),
  /** A cookie that is not listed here is HttpOnly. */
  cookieAttributes: z.array(CookieAttributes).max(1_000).default([]),
  headers: z
    .array(z.object({ name: line.regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a valid header name'), value: headerValue }))
    .max(50)
    .default([]),
  /** The host and port that the credentials were entered for. If empty, that of the audit's start address. */
  host: line.default(''),
  proxy: line.default(''),
  chromePath: line.default(''),
  chromeEndpoints: lines,
});
export type Access = z.infer<typeof Access>;
export type AccessInput = z.input<typeof Access>;
