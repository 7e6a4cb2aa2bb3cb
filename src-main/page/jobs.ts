import { isAscii } from 'node:buffer';
import { jsonForSql } from '../store/sql.ts';
import { type AsLive, jobOnStaging, onStaging } from './as-live.ts';
import { hasBrowserFault } from './browser-faults.ts';
import { compareRendering, firstText, isNoindexRule } from './compare-rendering.ts';
import type { Extracted } from './custom.ts';
import type { BrowserFacts, PageFacts, RenderFacts } from './facts.ts';
import { IdTable } from './id-table.ts';
import { LimitPassed, type PageLimit } from './limits.ts';
import {
  decodeText,
  type Headers,
  type Page,
  type ResolvedReference,
  readPage,
  readStyleSheet,
  resolveAll,
} from './read-page.ts';
import { Column, isHop, isResource, Kind, type Reference, ROW_WIDTH } from './references.ts';
import { packHtml } from './stored-html.ts';
import { expiryOf } from './syntax.ts';
import { templateOf } from './template.ts';
import { extractTextFeatures, type TextFeatures } from './text-features.ts';

/** What Chrome made of a page. */
export interface Rendering {
  dom: string;
  /** Requests that scripts made, and any navigation. */
  requests: Reference[];
  browser: BrowserFacts;
}

export interface ReadJob {
  /** `file` is anything else, of which only the headers are read. */
  type: 'html' | 'css' | 'file';
  url: string;
  headers: Headers;
  body: Uint8Array;
  rendering?: Rendering;
  namesTemplate?: boolean;
  detectsActions?: boolean;
  asLive?: AsLive;
}

/** An HTML page as it is stored. The first few fields repeat facts that queries need. */
export interface PageRecord {
  title: string | null;
  description: string | null;
  h1: string | null;
  words: number;
  textHash: number;
  textShape: number;
  sketch: Uint8Array;
  /** For the trap detector; not stored. */
  features: TextFeatures;
  /** A line each. */
  ids: string;
  /** PageFacts as JSON. */
  facts: string;
  isShell: boolean;
  rendered: boolean;
  /** Whether rendering changed anything that a check reads. */
  needsChrome: boolean;
  template: string | null;
  furniture: string;
  /** The values of the user's extractors, as a JSON array. */
  extracted: string | null;
  /** The HTML that was read, compressed, if the audit keeps it. */
  source: Uint8Array | null;
}

export interface Reading {
  /** References in rows of ROW_WIDTH, with the ids of their URLs and texts. */
  rows: Int32Array;
  /** The strings that had no id. A negative cell of `rows` is `~index` in one of these. */
  newUrls: string[];
  newTexts: string[];
  page: PageRecord | null;
  robots: string | null;
  noindex: boolean;
  error: PageLimit | 'unreadable' | null;
}

/** A string that has no id yet gets `~index`, by its place in `fresh`. The empty string is 0. */
function numbering(table: IdTable) {
  const fresh = new Map<string, number>();
  function numberOf(text: string): number {
    if (text === '') return 0;
    const id = table.find(text) || fresh.get(text);
    if (id) return id;
    fresh.set(text, ~fresh.size);
    return ~(fresh.size - 1);
  }
  return { numberOf, fresh };
}

export class JobReader {
  readonly urls = new IdTable();
  readonly texts = new IdTable();

  constructor(
    private readonly extract: ((html: string) => Extracted) | null,
    private readonly storesHtml: boolean,
  ) {}

  read(given: ReadJob): Reading {
    const served = decodeText(given.body, given.headers['content-type']?.at(-1));
    const [job, text] = [jobOnStaging(given), onStaging(served, given.asLive)];
    const html = given.rendering?.dom ?? served;
    if (job.type === 'css') return this.pack(readStyleSheet(job.url, text));
    try {
      const page = job.rendering
        ? readRendered(job, text, job.rendering)
        : readPage(job.url, text, job.headers, job.asLive?.blanket, job.detectsActions);
      if (lacksCharset(job)) page.facts.marks.undeclaredCharset = [''];
      const extracted = this.extract && jsonForSql(this.extract(html));
      const template = job.namesTemplate ? templateOf(job.url, text) : null;
      const rules = [...new Set(page.facts.directives.map(({ rule }) => rule))];
      return {
        ...this.pack(page.references),
        page:
          job.type === 'html'
            ? recordOf(job.url, page, { template, extracted, source: this.storesHtml ? packHtml(html) : null })
            : null,
        robots: rules.join(', ') || null,
        noindex: page.facts.directives.some(
          (directive) => isNoindexRule(directive) || expiryOf(directive.rule) < Date.now(),
        ),
      };
    } catch (error) {
      // Whatever one page does to the extractor, it costs only that page.
      return { ...this.pack([]), error: error instanceof LimitPassed ? error.limit : 'unreadable' };
    }
  }

  private pack(references: ResolvedReference[]): Reading {
    const [urls, texts] = [numbering(this.urls), numbering(this.texts)];
    const rows = new Int32Array(references.length * ROW_WIDTH);
    let at = 0;
    for (const found of references) {
      rows[at + Column.target] = urls.numberOf(found.url);
      rows[at + Column.kind] = found.kind;
      rows[at + Column.region] = found.region;
      rows[at + Column.flags] = found.flags;
      rows[at + Column.anchor] = texts.numberOf(found.anchor);
      rows[at + Column.rel] = texts.numberOf(found.rel);
      rows[at + Column.fragment] = texts.numberOf(found.fragment);
      at += ROW_WIDTH;
    }
    const [newUrls, newTexts] = [[...urls.fresh.keys()], [...texts.fresh.keys()]];
    return { rows, newUrls, newTexts, page: null, robots: null, noindex: false, error: null };
  }
}

function lacksCharset({ headers, body }: ReadJob): boolean {
  if (/charset\s*=/i.test(`${headers['content-type']}`) || isAscii(body)) return false;
  const opening = Buffer.from(body.subarray(0, 1_024)).toString('latin1');
  return !/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)|<meta[^>]+charset\s*=|^<\?xml[^>]+encoding/i.test(opening);
}

function readRendered(
  { url, headers, asLive, detectsActions }: ReadJob,
  html: string,
  { dom, requests, browser }: Rendering,
): Page {
  const raw = readPage(url, html, headers, asLive?.blanket, detectsActions);
  const page = readPage(url, dom, headers, asLive?.blanket, detectsActions);
  const rendering = compareRendering(url, raw, page, browser);
  // Chrome has repaired the head by now, and Google obeys a noindex in the raw HTML even if a script removes it.
  const facts: PageFacts = { ...page.facts, headCut: raw.facts.headCut, rendering };
  // Scripts that a script adds do not block painting.
  for (const mark of ['blockingScripts', 'blockingStyles'] as const) facts.marks[mark] = raw.facts.marks[mark];
  if (rendering.raw.metaNoindex && !rendering.rendered.metaNoindex) {
    facts.directives = [...facts.directives, { rule: 'noindex', place: 'meta' }];
  }
  const known = new Set(page.references.filter(({ kind }) => isResource(kind)).map((found) => found.url));
  const hasHop = page.references.some(({ kind }) => isHop(kind));
  const further = resolveAll(requests, url).filter((found) =>
    found.kind === Kind.scriptRedirect ? !hasHop && found.url !== url : !known.has(found.url),
  );
  return { ...page, facts, references: [...page.references, ...further] };
}

function differs({ raw, rendered, wordsAdded, wordsRemoved, linksAdded }: RenderFacts): boolean {
  const { words: rawWords, ...before } = raw;
  const { words, ...after } = rendered;
  const textMoved = wordsAdded + wordsRemoved > Math.max(rawWords, words) / 10;
  return textMoved || linksAdded.length > 0 || JSON.stringify(before) !== JSON.stringify(after);
}

function recordOf(
  url: string,
  { facts, profile, ids, references, furniture, mainText, breakOffsets }: Page,
  asked: Pick<PageRecord, 'template' | 'extracted' | 'source'>,
): PageRecord {
  const { rendering } = facts;
  return {
    title: firstText(facts.titles) || null,
    description: firstText(facts.descriptions) || null,
    h1: firstText(facts.h1s) || null,
    words: profile.words,
    textHash: profile.hash,
    textShape: profile.shape,
    sketch: profile.sketch,
    features: extractTextFeatures(url, firstText(facts.titles) || '', mainText, breakOffsets),
    ids: ids.join('\n'),
    facts: jsonForSql(facts),
    isShell: facts.isAppShell && rendering === undefined,
    ...asked,
    furniture,
    rendered: rendering !== undefined,
    needsChrome:
      rendering !== undefined &&
      (differs(rendering) || hasBrowserFault(rendering) || references.some(({ kind }) => kind === Kind.scriptRedirect)),
  };
}
