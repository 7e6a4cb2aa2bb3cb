import type { BrowseProps } from '../audit/results.ts';
import { isBuiltIn } from './columns.tsx';
import { Explorer, type RowSet } from './Explorer.tsx';
import { URL_SETS } from './url-filters.ts';

/** What the user extracted or imported comes early, since they asked for it. */
const withTheirOwn = (first: string[], rest: string[]) => (all: string[]) => [
  ...first,
  ...all.filter((name) => !isBuiltIn(name)),
  ...rest,
];

const OF_PAGES = withTheirOwn(['url', 'status', 'indexability'], ['title', 'depth', 'inlinks', 'words', 'ttfb_ms']);
const OF_FILES = ['url', 'status', 'content_type', 'inlinks', 'bytes', 'found_on'];

const SETS: RowSet[] = [
  { label: 'Pages', where: URL_SETS.pages, columns: OF_PAGES },
  { label: 'Resources', where: URL_SETS.resources, columns: OF_FILES },
  { label: 'External', where: URL_SETS.external, columns: OF_FILES },
  { label: 'Not crawled', where: URL_SETS.notCrawled, columns: ['url', 'not_crawled', 'inlinks', 'found_on'] },
  { label: 'All', where: {}, columns: OF_PAGES },
];

/** Until the analysis, it is not known which URLs are pages. */
const PROVISIONAL_SETS: RowSet[] = [
  {
    label: 'Internal',
    where: { scope: 'internal', fetched: true },
    columns: withTheirOwn(['url', 'status'], ['title', 'content_type', 'words', 'ttfb_ms', 'bytes']),
  },
  { label: 'External', where: URL_SETS.external, columns: OF_FILES },
  { label: 'Not fetched', where: URL_SETS.notCrawled, columns: ['url', 'scope'] },
];

export function UrlsTab({ overview, ...audit }: BrowseProps) {
  return (
    <Explorer
      {...audit}
      table="urls"
      label="URLs"
      noun="URL"
      sets={overview ? SETS : PROVISIONAL_SETS}
      provisional={!overview}
    />
  );
}
