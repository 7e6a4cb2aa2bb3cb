export interface SitemapFault {
  kind: 'invalid' | 'untidy' | 'too-large' | 'bad-url' | 'lastmod-invalid' | 'lastmod-generated' | 'extension-invalid';
  detail: string;
}

const MAX_FAULTS = 40;
const MAX_NEWS = 1_000;
const GENERATED = { entries: 50, withinMs: 600_000 };
const DAY_MS = 86_400_000;
const W3C_DATE = /^\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?)?)?$/;

/** What Google requires inside each extension. A bar means either. */
const EXTENSIONS = new Map([
  ['image', ['loc']],
  ['video', ['thumbnail_loc', 'title', 'description', 'content_loc|player_loc']],
  ['news', ['name', 'language', 'publication_date', 'title']],
]);

const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Judges what a sitemap's entries hold beside their address: dates, images, videos and news. */
export class EntryDetails {
  private readonly readAt = Date.now();
  private value = '';
  /** The children with a value, while inside an extension. */
  private children: Set<string> | null = null;
  private newsCount = 0;
  private freshCount = 0;

  constructor(private readonly faults: SitemapFault[]) {}

  open(name: string): void {
    this.value = '';
    if (name.includes(':') && EXTENSIONS.has(localName(name))) this.children = new Set();
  }

  text(text: string): void {
    if (this.value.length < 100) this.value += text;
  }

  close(name: string, location: string): void {
    const local = localName(name);
    const value = this.value.trim();
    const required = this.children && EXTENSIONS.get(local);
    this.value = '';
    if (local === 'lastmod') this.lastmod(value, location);
    else if (!required) this.children?.add(value && local);
    else {
      const missing = required.filter((names) => !names.split('|').some((child) => this.children?.has(child)));
      if (missing.length > 0)
        this.fault(
          'extension-invalid',
          `The ${local} of ${location.trim()} lacks ${missing.join(', ').replace('|', ' or ')}`,
        );
      this.newsCount += Number(local === 'news');
      this.children = null;
    }
  }

  finish(entries: number): void {
    if (this.newsCount > MAX_NEWS) this.fault('extension-invalid', `${this.newsCount} news entries`);
    if (entries >= GENERATED.entries && this.freshCount === entries) {
      this.faults.push({ kind: 'lastmod-generated', detail: `All ${entries} entries carry the time of the request` });
    }
  }

  private lastmod(value: string, location: string): void {
    const at = W3C_DATE.test(value) ? Date.parse(value) : Number.NaN;
    if (Number.isNaN(at)) this.fault('lastmod-invalid', `“${value}” for ${location.trim()} is no W3C date`);
    else if (at > this.readAt + DAY_MS)
      this.fault('lastmod-invalid', `${value} for ${location.trim()} is in the future`);
    else if (value.includes('T') && Math.abs(at - this.readAt) <= GENERATED.withinMs) this.freshCount++;
  }

  private fault(kind: SitemapFault['kind'], detail: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push({ kind, detail: detail.slice(0, 300) });
  }
}
