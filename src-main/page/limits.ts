/** Set well above what real sites have. docs/limits.md says what happens past each. */
export const LIMITS = {
  pageBytes: 25_000_000,
  sitemapBytes: 64_000_000,
  referencesPerPage: 100_000,
  nesting: 10_000,
  urlLength: 8_192,
  redirectHops: 20,
} as const;

export type PageLimit = 'too-many-links' | 'too-deeply-nested';

export class LimitPassed extends Error {
  constructor(readonly limit: PageLimit) {
    super(limit);
  }
}
