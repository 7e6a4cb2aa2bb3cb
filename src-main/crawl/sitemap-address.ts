import { decompress } from '../fetch/decompress.ts';
import type { FetchResult } from '../fetch/result.ts';

const SITEMAP_FILE_NAME = /sitemap[^/]*\.(xml|txt)(\.gz)?$/i;
/** The root element of an XML sitemap or feed, or the first line of a text sitemap. */
const SITEMAP_START = /^\s*(https?:\/\/\S+\s*$|(<[?!][^>]*>\s*)*<(\w+:)?(urlset|sitemapindex|rss|feed)[\s>])/im;
const PREFIX_BYTES = 4_096;
const MAX_INFLATED_BYTES = 10_000_000;

export const hasSitemapFileName = (url: string): boolean => SITEMAP_FILE_NAME.test(new URL(url).pathname);

/** Decides by the first bytes, since sitemaps are served under any name and content type. */
export async function isSitemapResponse(result: FetchResult | undefined): Promise<boolean> {
  if (result?.kind !== 'response' || result.status !== 200) return false;
  const inflate = (bytes: Buffer, encodings: string[]) =>
    decompress(bytes.subarray(0, PREFIX_BYTES), encodings, MAX_INFLATED_BYTES).catch(() => Buffer.alloc(0));
  const content =
    result.body ?? (await inflate(Buffer.concat(result.opening), result.headers['content-encoding'] ?? []));
  const bytes = content[0] === 0x1f && content[1] === 0x8b ? await inflate(content, ['gzip']) : content;
  return SITEMAP_START.exec(new TextDecoder().decode(bytes.subarray(0, PREFIX_BYTES)))?.index === 0;
}
