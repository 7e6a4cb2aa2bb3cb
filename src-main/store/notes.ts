import type { Ending } from '../../src-shared/audit.ts';
import type { CheckResult } from '../../src-shared/checks.ts';
import type { TrafficImport } from '../../src-shared/jobs.ts';
import type { StatusCounts } from '../../src-shared/progress.ts';
import type { Rules } from '../../src-shared/rules.ts';
import type { Pacing, Settings } from '../../src-shared/settings.ts';
import type { Database } from './database.ts';

/** What an audit that treats a staging site as live has set aside. */
export interface Staging {
  /** The start page's robots tags and headers that block it, each as `meta noindex, nofollow`. */
  blanket: string[];
  /** The served robots.txt rule that closes the site. */
  robotsRule: string | null;
  /** The production site, as an origin. */
  liveOrigin: string | null;
}

/** Fixed when the audit starts. */
export interface Origin {
  settings: Settings;
  /** The address as typed, with the scheme that answered. */
  startUrl: string;
  /** Where it landed. */
  siteUrl: string;
  startedAt: string;
  usedCredentials: boolean;
  /** The start page has a password field, so such a field is no sign of a lost login. */
  showsLoginForm: boolean;
  isSample: boolean;
  staging?: Staging;
}

export interface Tallies {
  elapsedMs: number;
  byKind: { pages: number; resources: number; external: number };
  byStatus: StatusCounts;
  /** Everything sent to the site, retries and probes included. */
  load: { requests: number; bytes: number; peakPerSecond: number; peakOpen: number };
}

export interface Probes {
  /** The page in which an address that cannot exist ended, if that answered 200. Its hash is null after a redirect. */
  missingPage: { url: string; hash: number | null; noindex: boolean } | null;
  /** The scheme and www. variants of home that answered 200 themselves. */
  liveHomes: string[];
  /** Whether /favicon.ico is a square image; null if that could not be learnt. */
  hasFavicon: boolean | null;
  /** /llms.txt, if it is served as text. */
  llms: string | null;
}

/** A URL component that gets a new value with each response and does not select content. */
export interface SessionParameter {
  kind: 'query' | 'matrix' | 'segment';
  /** The parameter's name; for a segment, the path before it. */
  name: string;
  /** Identifies `kind`, `name` and the form of the values. */
  key: string;
  /** A page whose links or redirect add it. */
  sourceUrl: string;
  exampleValue: string;
}

/** Rewritten with every batch. */
export interface CrawlState {
  ending: Ending;
  pacing: Pacing;
  tallies: Tallies;
  probes: Probes | null;
  sitemapsRead: boolean;
  certificateFaults: { origin: string; cause: string; detail: string }[];
  /** Of the site's own certificate. */
  certificateDates: { from: string; to: string } | null;
  /** What the health checker saw working, so that a resumed crawl recognises an outage that has not ended. */
  healthBaseline?: { origins: string[]; pagesByEndpoint: [endpoint: string, pageUrl: string][] };
  /** Detected during the crawl, and removed from every internal URL. */
  sessionParameters?: SessionParameter[];
}

/** The audit's small values, each stored as JSON under its name. */
export interface Notes {
  format: number;
  origin: Origin;
  state: CrawlState;
  rules: Rules;
  /** Absent until the analysis has run on the crawl as it now stands. */
  checks?: CheckResult[];
  /** The whole site's score, as of `checks`. */
  health?: number | null;
  /** Absent until a file is imported, and so is the `traffic` table. */
  traffic?: TrafficImport[];
  /** Origin of the redirect map's targets, if the user gave one. */
  liveSite?: string;
}

export async function readNotes(db: Database): Promise<Notes> {
  const rows = await db.all<{ key: string; value: string }>('SELECT key, value FROM audit');
  return Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)])) as unknown as Notes;
}

/** A note set to undefined is removed. Call this inside a transaction. */
export async function writeNotes(db: Database, notes: Partial<Notes>): Promise<void> {
  for (const [key, value] of Object.entries(notes)) {
    await db.run('DELETE FROM audit WHERE key = $key', { key });
    if (value !== undefined) await db.append('audit', [[key, JSON.stringify(value)]]);
  }
}
