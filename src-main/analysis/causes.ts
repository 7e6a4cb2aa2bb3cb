const ERRORS = ['response/internal-4xx', 'response/internal-5xx', 'response/timeout', 'response/connection-failed'];
const REDIRECTS = [
  'loop',
  'broken-target',
  'bad-location',
  'chain',
  'to-http',
  'to-home',
  'refresh',
  'script',
  'temporary',
].map((name) => `redirects/${name}`);
const CANONICAL_FAULTS = [
  'pagination/canonical-to-first',
  ...['loop', 'to-non-200', 'to-noindex', 'to-blocked', 'to-http', 'external', 'unlike-target'].map(
    (name) => `canonical/${name}`,
  ),
];
/** What may be wrong at the far end of a reference. */
const AT_TARGET = [
  ...ERRORS,
  ...REDIRECTS,
  'rendering/noindex-removed',
  'rendering/noindex-added',
  ...CANONICAL_FAULTS,
];
const COPIES = [
  'response/soft-404',
  'rendering/app-shell',
  'duplicates/url-variants',
  'duplicates/parameters',
  'duplicates/exact',
  'duplicates/near',
];
const UNFINISHED = ['response/soft-404', 'content/error-output', 'content/empty'];
const LOST_TAGS = ['indexability/head-cut-short'];
const BY_SCRIPT = ['rendering/content-added'];

/**
 * For each symptom, the checks that explain it if they fire on the URL that it is about, the likeliest first. The
 * symptom then joins their task.
 */
export const CAUSES: Record<string, string[]> = {
  'links/broken-internal': [...ERRORS, 'redirects/broken-target'],
  'links/to-redirect': REDIRECTS,
  'links/to-canonicalised': CANONICAL_FAULTS,
  'links/weak-inlinks': ['pagination/canonical-to-first', 'pagination/noindex'],
  'links/single-inlink': ['links/deep'],
  'redirects/broken-target': ERRORS,
  'traffic/broken': [...ERRORS, 'redirects/broken-target', 'redirects/loop'],
  'traffic/orphan': ['sitemaps/orphan', 'links/unreachable'],
  'redirects/chain': ['redirects/broken-target'],
  'redirects/temporary': ['redirects/chain', 'redirects/to-home'],
  'sitemaps/non-indexable': AT_TARGET,
  'canonical/to-non-200': ERRORS,
  'canonical/unlike-target': ['pagination/canonical-to-first', 'canonical/to-noindex', 'canonical/external'],
  'canonical/outside-head': LOST_TAGS,
  'canonical/fragment': ['canonical/relative'],
  'hreflang/ignored-tag': LOST_TAGS,
  'hreflang/to-non-200': ERRORS,
  'hreflang/to-non-indexable': CANONICAL_FAULTS,
  'hreflang/on-canonicalised': CANONICAL_FAULTS,
  'indexability/home-excluded': AT_TARGET,
  'mobile/alternate-faulty': ERRORS,
  'structured-data/broken-url': ERRORS,
  'social/og-url-mismatch': CANONICAL_FAULTS,
  'images/old-format': ['images/heavy'],
  'duplicates/url-variants': ['response/soft-404'],
  'duplicates/parameters': ['response/soft-404', 'urls/site-search', 'urls/tracking', 'urls/session-id'],
  'duplicates/exact': COPIES.slice(0, 4),
  'duplicates/near': COPIES.slice(0, 5),
  'titles/duplicate': [...COPIES, 'titles/placeholder', 'content/template-leak'],
  'titles/too-short': [...UNFINISHED, 'titles/duplicate'],
  'descriptions/duplicate': [...COPIES, 'content/template-leak'],
  'headings/h1-duplicate': [...COPIES, 'titles/duplicate'],
  'headings/h1-missing': UNFINISHED,
  'links/dead-end': [...UNFINISHED, 'rendering/app-shell'],
  'sitemaps/page-unlisted': COPIES,
  'rendering/links-added': BY_SCRIPT,
  'rendering/metadata-added': BY_SCRIPT,
  'rendering/title-changed': BY_SCRIPT,
  'rendering/text-changed': ['rendering/content-removed', ...BY_SCRIPT],
  'pagination/no-next-link': ['pagination/fragment-pages'],
};

/** These fire on an address that other pages refer to, and not on a page with a template. */
export const ABOUT_AN_ADDRESS = new Set([
  ...ERRORS,
  ...REDIRECTS,
  'response/malformed',
  'response/wrong-type',
  'response/unusual-status',
]);

/** Taking a page out of the index is a cure for these. For any other check it only hides the page. */
export const CURED_BY_EXCLUSION =
  /^(duplicates|traffic\/orphan|urls|redirects|indexability|rendering\/noindex)|duplicate$|^response\/soft|^sitemaps\/(orphan|page-unlisted)|^content\/(empty|thin|dummy)|^links\/(unreachable|weak|deep|single)|^canonical\/missing/;

/** These are set at the server or done in one sitting, so they are one job however many URLs they show on. */
export const isOneJob = (check: string): boolean =>
  /^(robots|ai-search)\/|^images\/(heavy|old-format|no-dimensions|alt-useless|oversized)|^resources\/favicon|^sitemaps\/(?!non-indexable|orphan|page-unlisted)|^performance\/(uncompressed|short-cache)|^security\/(http-page|no-|frameable|cert|incomplete)|^response\/(bot-wall|crawler-refused|catch-all)|^urls\/(repeating-path|session-id|site-search|tracking)|^duplicates\/url-variants/.test(
    check,
  );
