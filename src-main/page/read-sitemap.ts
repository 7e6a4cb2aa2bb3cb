import { gunzipSync } from 'node:zlib';
import { SaxesParser } from 'saxes';
import { LIMITS } from './limits.ts';
import { resolveUrl } from './references.ts';
import { EntryDetails, type SitemapFault } from './sitemap-details.ts';

export interface SitemapEntry {
  url: string;
  alternates?: { code: string; url: string }[];
}

export interface Sitemap {
  isIndex: boolean;
  /** Pages, or for an index further sitemaps. Entries before a fault are kept. */
  entries: SitemapEntry[];
  faults: SitemapFault[];
}

const MAX_ENTRIES = 50_000;
const MAX_BYTES = 52_428_800;
const MAX_BAD_URLS = 20;
const NAMESPACE =
  /^https?:\/\/www\.(sitemaps\.org\/schemas\/sitemap\/0\.9|google\.com\/schemas\/sitemap\/0\.(84|90?))\/?$/;

/** For each root element, the path to an entry and the name of the child with its URL. */
const FORMATS = new Map([
  ['urlset', { entry: 'url', location: 'loc', depth: 2 }],
  ['sitemapindex', { entry: 'sitemap', location: 'loc', depth: 2 }],
  ['rss', { entry: 'item', location: 'link', depth: 3 }],
  ['feed', { entry: 'entry', location: 'link', depth: 2 }],
]);

class Unreadable extends Error {}

/** Goes by content, not by name or type: `.gz` files are often plain, and `.php` ones gzipped. */
export function readSitemap(body: Uint8Array): Sitemap {
  const sitemap: Sitemap = { isIndex: false, entries: [], faults: [] };
  try {
    const bytes =
      body[0] === 0x1f && body[1] === 0x8b ? gunzipSync(body, { maxOutputLength: LIMITS.sitemapBytes }) : body;
    if (bytes.length > MAX_BYTES) sitemap.faults.push({ kind: 'too-large', detail: `${bytes.length} bytes` });
    const text = new TextDecoder().decode(bytes);
    const content = text.trimStart();
    if (content[0] === '<') {
      if (content !== text && content.startsWith('<?xml')) {
        sitemap.faults.push({ kind: 'untidy', detail: 'blanks come before the XML declaration' });
      }
      readXml(content, sitemap);
    } else if (/^https?:\/\//i.test(content)) {
      for (const line of content.split(/[\r\n]+/)) if (line.trim()) addEntry(sitemap, line);
    } else throw new Unreadable(content ? 'it is neither XML nor a list of URLs' : 'it is empty');
    if (sitemap.entries.length === 0) throw new Unreadable('it has no entries');
    if (text.includes('\ufffd')) throw new Unreadable('it is not UTF-8');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') {
      sitemap.faults.push({ kind: 'too-large', detail: `over ${LIMITS.sitemapBytes} bytes, so it was not read` });
    } else if (error instanceof Unreadable) sitemap.faults.push({ kind: 'invalid', detail: message });
    else sitemap.faults.push({ kind: 'invalid', detail: `${code ? 'damaged gzip' : 'ill-formed XML'}: ${message}` });
  }
  if (sitemap.entries.length > MAX_ENTRIES) {
    sitemap.faults.push({ kind: 'too-large', detail: `${sitemap.entries.length} entries` });
  }
  return sitemap;
}

function addEntry(sitemap: Sitemap, location: string, alternates?: SitemapEntry['alternates']): void {
  const url = location.trim().length < 2_048 ? resolveUrl(location) : null;
  if (url) sitemap.entries.push(alternates ? { url, alternates } : { url });
  else if (sitemap.faults.length < MAX_BAD_URLS) {
    sitemap.faults.push({ kind: 'bad-url', detail: location.trim().slice(0, 200) || 'an entry has no address' });
  }
}

function readXml(xml: string, sitemap: Sitemap): void {
  if (/^<(!doctype html|html|head|body)/i.test(xml)) throw new Unreadable('it is an HTML page, not a sitemap');
  const parser = new SaxesParser();
  let format = { entry: '', location: '', depth: 0 };
  let prefix = '';
  let depth = 0;
  let location = '';
  let inLocation = false;
  let alternates: SitemapEntry['alternates'];
  const details = new EntryDetails(sitemap.faults);

  const openRoot = (name: string, attributes: Record<string, string>) => {
    prefix = name.slice(0, name.indexOf(':') + 1);
    const root = name.slice(prefix.length);
    const known = FORMATS.get(root);
    if (!known) throw new Unreadable(`its root element is <${name}>, so it is not a sitemap`);
    format = { entry: prefix + known.entry, location: prefix + known.location, depth: known.depth };
    sitemap.isIndex = root === 'sitemapindex';
    const namespace = attributes[prefix ? `xmlns:${prefix.slice(0, -1)}` : 'xmlns'] ?? '';
    if (known.location === 'loc' && !NAMESPACE.test(namespace)) {
      sitemap.faults.push({ kind: 'invalid', detail: `its namespace is ${namespace || 'missing'}` });
    }
  };
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > LIMITS.nesting) throw new Unreadable('it is nested too deeply');
    if (depth > format.depth && depth > 1) details.open(name);
    if (depth === 1) openRoot(name, attributes);
    else if (depth === format.depth) {
      location = '';
      alternates = undefined;
    } else if (depth === format.depth + 1) {
      const { href, hreflang, rel = 'alternate' } = attributes;
      if (name === format.location) {
        inLocation = location === '' && href === undefined;
        if (href && rel === 'alternate') location ||= href;
      } else if (hreflang !== undefined && href && rel === 'alternate') {
        const url = resolveUrl(href);
        alternates ??= [];
        if (url) alternates.push({ code: hreflang.trim(), url });
      }
    }
  });
  const onText = (text: string) => {
    if (inLocation) location += text;
    else if (depth > format.depth) details.text(text);
  };
  parser.on('text', onText);
  parser.on('cdata', onText);
  parser.on('closetag', ({ name }) => {
    inLocation = false;
    if (depth > format.depth) details.close(name, location);
    if (depth-- === format.depth && name === format.entry) addEntry(sitemap, location, alternates);
  });
  parser.write(xml).close();
  if (!sitemap.isIndex) details.finish(sitemap.entries.length);
}
