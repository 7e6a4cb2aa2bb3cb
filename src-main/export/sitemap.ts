import { escapeUTF8 } from 'entities';
import { UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { inSegment } from '../analysis/segments.ts';
import { gapIn, type Site } from '../analysis/site.ts';
import { originOf } from '../page/references.ts';
import type { NamedContent } from './destination.ts';
import { XML_DECLARATION } from './xml.ts';

// sitemaps.org: the limits of one file, and of one address.
const LIMITS = { urls: 50_000, bytes: 52_428_800 };
const MAX_ADDRESS = 2_047;

const opening = (root: string) => `${XML_DECLARATION}<${root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n`;
const entry = (tag: string, url: string) => `<${tag}><loc>${escapeUTF8(url)}</loc></${tag}>\n`;
const [START, END] = [opening('urlset'), '</urlset>\n'];

export interface Sitemap {
  urls: number;
  /** The sitemap under the given name, or its parts and then their index under that name. */
  files(name: string): NamedContent[];
  isSplit: boolean;
  /** What it lacks, as sentences. */
  caveats: string[];
}

/** Of the indexable pages. It has no `lastmod`: a crawl cannot tell when a page's content changed. */
export async function planSitemap(site: Site, segment?: string, limits = LIMITS): Promise<Sitemap> {
  const { db } = site;
  const values = { root: `${originOf(site.siteUrl)}/` };
  const pages = `FROM report WHERE is_indexable AND ${inSegment(site, segment)}`;
  const isAllowed = `starts_with(url, $root) AND length(url) <= ${MAX_ADDRESS}`;
  const read = (range = '') =>
    db.batches<{ url: string }>(`SELECT url ${pages} AND ${isAllowed} ORDER BY position ${range}`, values);

  const parts: { first: number; urls: number; bytes: number }[] = [];
  let urls = 0;
  for await (const rows of read()) {
    for (const { url } of rows) {
      const bytes = Buffer.byteLength(entry('url', url));
      let part = parts.at(-1);
      if (!part || part.urls === limits.urls || part.bytes + bytes > limits.bytes) {
        part = { first: urls, urls: 0, bytes: START.length + END.length };
        parts.push(part);
      }
      part.urls++;
      part.bytes += bytes;
      urls++;
    }
  }
  if (urls === 0) throw new UserError(`There is no indexable page of ${values.root} to put in a sitemap.`);

  async function* content(part: (typeof parts)[number]) {
    yield START;
    for await (const rows of read(`LIMIT ${part.urls} OFFSET ${part.first}`))
      yield rows.map(({ url }) => entry('url', url)).join('');
    yield END;
  }

  const gap = await gapIn(site);
  const left = (await db.one<{ count: number }>(`SELECT count(*) AS count ${pages} AND NOT (${isAllowed})`, values))
    ?.count;
  return {
    urls,
    isSplit: parts.length > 1,
    caveats: [
      ...(gap ? [`It may lack pages, since ${gap}.`] : []),
      ...(left ? [`It leaves out ${counted(left, 'page')} outside ${values.root} or with too long an address.`] : []),
    ],
    files(name) {
      if (parts.length === 1) return parts.map((part) => ({ name, content: content(part) }));
      const files = parts.map((part, at) => ({
        name: name.replace(/(\.xml)?$/i, `-${at + 1}$1`),
        content: content(part),
      }));
      const entries = files.map((file) => entry('sitemap', values.root + encodeURIComponent(file.name)));
      return [...files, { name, content: [opening('sitemapindex'), ...entries, '</sitemapindex>\n'] }];
    },
  };
}
