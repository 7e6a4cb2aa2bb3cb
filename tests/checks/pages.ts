import { type Reply, words } from '../support/site.ts';

export interface Parts extends Omit<Reply, 'body'> {
  title?: string;
  description?: string;
  canonical?: string;
  viewport?: string;
  social?: string;
  head?: string;
  h1?: string;
  text?: string;
  /** After the text, in the main content. */
  extra?: string;
  lang?: string;
  menu?: string;
  plain?: boolean;
}

export const tag = {
  title: (text: string) => `<title>${text}</title>`,
  description: (text: string) => `<meta name="description" content="${text}">`,
  canonical: (href: string) => `<link rel="canonical" href="${href}">`,
  robots: (content: string, name = 'robots') => `<meta name="${name}" content="${content}">`,
  hreflang: (code: string, href: string) => `<link rel="alternate" hreflang="${code}" href="${href}">`,
  jsonLd: (value: unknown) =>
    `<script type="application/ld+json">${typeof value === 'string' ? value : JSON.stringify(value)}</script>`,
};

/** A page with no fault at all, but for the parts that are given. */
export function cleanPage(path: string, parts: Parts = {}): Reply {
  const {
    title = tag.title(`Everything about ${path}`.slice(-60)),
    description = tag.description(`Everything that there is to know, and a little more, about ${path}`),
    canonical = tag.canonical(`{origin}${path}`),
    viewport = '<meta name="viewport" content="width=device-width">',
    social = '<meta property="og:title" content="A"><meta property="og:image" content="{origin}/a.png">',
    head = '',
    h1 = `<h1>On ${path.replace(/\W/g, ' ')}</h1>`,
    text = `<p style="overflow-wrap:anywhere">${words(path)}</p>`,
    extra = '',
    lang = ' lang="en"',
    menu = '<a href="/">Start</a>',
    plain,
    ...reply
  } = parts;
  const html = `<!doctype html><html${lang}><head>${title}${description}${viewport}${social}${head}${canonical}</head><body><nav>${menu}</nav><main>${h1}${text}${extra}</main></body></html>`;
  return { ...reply, body: html, gzip: !plain };
}
