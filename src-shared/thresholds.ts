interface Threshold {
  value: number;
  label: string;
  unit: string;
  check: string;
  /** Where the crawl's own measuring sets a floor or a ceiling. */
  min?: number;
  max?: number;
}

const threshold = (check: string, value: number, unit: string, label: string, range = {}): Threshold => ({
  value,
  label,
  unit,
  check,
  ...range,
});

/** The defaults. Few are limits of search engines; most are common practice. */
export const THRESHOLDS = {
  maxTitleLength: threshold('titles/too-long', 60, 'characters', 'Longest title'),
  minTitleLength: threshold('titles/too-short', 15, 'characters', 'Shortest title'),
  maxDescriptionLength: threshold('descriptions/too-long', 160, 'characters', 'Longest description'),
  minDescriptionLength: threshold('descriptions/too-short', 50, 'characters', 'Shortest description'),
  minWords: threshold('content/thin', 150, 'words', 'Least main text'),
  maxWordsWithoutSubheading: threshold('headings/no-subheadings', 1_000, 'words', 'Most text without a subheading'),
  nearDuplicatePercent: threshold('duplicates/near', 85, '%', 'Similarity of near duplicates', { min: 70, max: 100 }),
  maxDepth: threshold('links/deep', 4, 'clicks', 'Greatest depth'),
  maxUrlLength: threshold('urls/too-long', 200, 'characters', 'Longest URL'),
  minFacetUrls: threshold('urls/facet-explosion', 100, 'URLs', 'Filter URLs on one path that are too many'),
  maxImageKb: threshold('images/heavy', 300, 'KB', 'Largest image'),
  maxOldFormatKb: threshold('images/old-format', 100, 'KB', 'Largest JPEG, PNG or GIF'),
  maxTtfbMs: threshold('performance/slow-response', 800, 'ms', 'Longest wait for the first byte', { min: 800 }),
  minCacheHours: threshold('performance/short-cache', 24, 'hours', 'Shortest cache lifetime of a static file'),
  maxBlockingScripts: threshold('performance/render-blocking', 2, 'scripts', 'Most scripts that block painting'),
  maxBlockingStyles: threshold(
    'performance/render-blocking',
    5,
    'style sheets',
    'Most style sheets that block painting',
  ),
  maxElements: threshold('performance/large-dom', 3_000, 'elements', 'Largest DOM'),
  maxPageKb: threshold('performance/page-heavy', 3_000, 'KB', 'Most data loaded by a page'),
  maxLcpMs: threshold('performance/slow-lcp', 2_500, 'ms', 'Latest Largest Contentful Paint'),
  maxLayoutShift: threshold('performance/layout-shift', 0.1, '', 'Greatest Cumulative Layout Shift'),
  maxBlockingMs: threshold('performance/busy-main-thread', 300, 'ms', 'Greatest Total Blocking Time'),
  maxOverflowPx: threshold('mobile/overflow', 8, 'px', 'Most overflow on a phone'),
  maxSmallTextPercent: threshold('mobile/small-text', 40, '%', 'Most text under 12 px', { max: 100 }),
  minCertificateDays: threshold('security/certificate-expiring', 14, 'days', 'Least time left on a certificate'),
};
export type ThresholdName = keyof typeof THRESHOLDS;
export type Thresholds = Record<ThresholdName, number>;

export const DEFAULT_THRESHOLDS = Object.fromEntries(
  Object.entries(THRESHOLDS).map(([name, { value }]) => [name, value]),
) as Thresholds;

/** Matched whatever their case. The defaults are English; a project in another language adds its own. */
export const WORD_LISTS = {
  notFoundPhrases: {
    label: 'Phrases of an error page',
    check: 'response/soft-404',
    words: [
      'not found',
      'does not exist',
      'doesn’t exist',
      'no longer available',
      'no results',
      'error 404',
      '404 error',
    ],
  },
  stockAnchors: {
    label: 'Link texts that say nothing',
    check: 'links/generic-anchor',
    words: ['here', 'click here', 'more', 'read more', 'learn more', 'link', 'this page'],
  },
  defaultTitles: {
    label: 'Placeholder titles',
    check: 'titles/placeholder',
    words: ['untitled', 'untitled document', 'home', 'index', 'document', 'new page', 'react app', 'undefined', 'null'],
  },
};
export type WordListName = keyof typeof WORD_LISTS;
