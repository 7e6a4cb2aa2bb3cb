import data from '../../../assets/sample-shop.json' with { type: 'json' };
import { mix } from '../../page/text-profile.ts';

export interface ShopPage {
  title: string;
  description: string;
  heading: string;
  body: string;
  canonical: string;
  /** Further tags for the head. */
  head: string;
}

export interface ShopFile {
  status?: number;
  type?: string;
  location?: string;
  content?: string | Buffer;
}

/** By path and query. */
export type Shop = { pages: Map<string, ShopPage>; files: Map<string, ShopFile> };

const PER_PAGE = 6;

const slug = (name: string) => name.toLowerCase().replaceAll(' ', '-');
const item = (path: string, text: string) => `<li><a href="${path}">${text}</a></li>`;
export const picture = (path: string, alt: string): string =>
  `<img src="${path}" alt="${alt}" width="320" height="240">`;
export const jsonLd = (value: object): string =>
  `<script type="application/ld+json">${JSON.stringify({ '@context': 'https://schema.org', ...value })}</script>`;

/** Always the same for one subject, and unlike that for any other. */
export function prose(subject: string): string {
  let state = [...subject].reduce((hash, char) => mix(hash + char.charCodeAt(0)), 1);
  const draw = (count: number) => {
    state = mix(state + 1);
    return (state >>> 0) % count;
  };
  const left = [...data.sentences];
  const sentence = () =>
    (left.splice(draw(left.length), 1)[0] as string)
      .replace('{}', subject)
      .replace('{place}', data.places[draw(data.places.length)] as string)
      .replace('{season}', data.seasons[draw(data.seasons.length)] as string);
  return Array.from({ length: 3 }, () => `<p>${Array.from({ length: 4 }, sentence).join(' ')}</p>`).join('');
}

export function addPage({ pages }: Shop, path: string, heading: string, body: string): ShopPage {
  const description = `${heading} from ${data.name}: made to last, tested on the hills and sent the same day.`;
  const page = { title: `${heading} | ${data.name}`, description, heading, body, canonical: path, head: '' };
  pages.set(path, page);
  return page;
}

function addShelf(shop: Shop, shelf: string, kind: string): void {
  const image = `/images/${slug(kind)}.svg`;
  shop.files.set(image, {
    type: 'image/svg+xml',
    content: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 24"><path d="M0 24 11 7l6 9 4-5 11 13z" fill="#3c7a57"/></svg>`,
  });
  const products = data.lines.map((line, index) => {
    const name = `${line} ${kind.toLowerCase()}`;
    const path = `/products/${slug(name)}`;
    const neighbour = `/products/${slug(`${data.lines[(index + 1) % data.lines.length]} ${kind}`)}`;
    const price = `${19 + kind.length * 6 + index * 4}.00`;
    const body = `${picture(image, name)}<p>€${price}</p>${prose(name)}<p><a href="${shelf}">More like this</a> <a href="${neighbour}">A similar model</a> <a href="/basket?add=${slug(name)}" rel="nofollow">Add to basket</a></p>`;
    addPage(shop, path, name, body).head = jsonLd({
      '@type': 'Product',
      name,
      offers: { '@type': 'Offer', price, priceCurrency: 'EUR' },
    });
    return item(path, name);
  });
  const plural = `${kind}s`;
  addPage(
    shop,
    shelf,
    plural,
    `${prose(`${kind.toLowerCase()} range`)}<ul>${products.slice(0, PER_PAGE).join('')}</ul><a href="${shelf}?page=2">Next page</a>`,
  );
  addPage(
    shop,
    `${shelf}?page=2`,
    `${plural}, page 2`,
    `${prose(kind.toLowerCase())}<ul>${products.slice(PER_PAGE).join('')}</ul>`,
  );
}

/** The shop as it should be. */
export function buildShop(): Shop {
  const shop: Shop = { pages: new Map(), files: new Map() };
  addPage(shop, '/', 'Kit for long days outside', prose('Fernway range'));
  for (const [department, kinds] of Object.entries(data.departments)) {
    const shelfOf = (kind: string) => `/${slug(department)}/${slug(kind)}s`;
    for (const kind of kinds) addShelf(shop, shelfOf(kind), kind);
    const shelves = kinds.map((kind) => item(shelfOf(kind), `${kind}s`));
    addPage(
      shop,
      `/${slug(department)}`,
      department,
      `${prose(`${slug(department)} range`)}<ul>${shelves.join('')}</ul>`,
    );
  }
  const guides = data.guides.map((title) => {
    addPage(shop, `/guides/${slug(title)}`, title, prose(`kit for ${title.toLowerCase()}`));
    return item(`/guides/${slug(title)}`, title);
  });
  addPage(shop, '/guides', 'Guides', `${prose('kit in our guides')}<ul>${guides.join('')}</ul>`);
  for (const name of ['Delivery', 'Returns', 'About'])
    addPage(shop, `/${slug(name)}`, name, prose(`kit under ${name}`));
  for (const path of ['/images/share.png', '/favicon.ico'])
    shop.files.set(path, { type: 'image/png', content: Buffer.alloc(900) });
  shop.files.set('/shop.css', {
    type: 'text/css',
    content: 'body{font:16px/1.5 system-ui;max-width:44rem;margin:auto;padding:1rem}',
  });
  return shop;
}

const MENU = [...Object.keys(data.departments), 'Guides'].map((name) => item(`/${slug(name)}`, name)).join('');
const FOOTER = ['Delivery', 'Returns', 'About'].map((name) => item(`/${slug(name)}`, name)).join('');

export function htmlOf({ title, description, heading, body, canonical, head }: ShopPage, origin: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>${description && `<meta name="description" content="${description}">`}${head}
<link rel="canonical" href="${origin}${canonical}"><link rel="stylesheet" href="/shop.css">
<meta property="og:title" content="${title || heading}"><meta property="og:image" content="${origin}/images/share.png"></head>
<body><header><a href="/">${data.name}</a><nav><ul>${MENU}</ul></nav></header>
<main>${heading && `<h1>${heading}</h1>`}${body}</main><footer><ul>${FOOTER}</ul></footer></body></html>`;
}
