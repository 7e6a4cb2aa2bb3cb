import { links } from '../support/site.ts';
import { type Parts, tag } from './pages.ts';

/** For each check, pages that trip it and near misses. The first of a check is at /fires/ID/0 or /silent/ID/0. */
export type Cases = Record<string, { fires: Parts[]; silent: Parts[] }>;

export const schema = (item: object) => ({ head: tag.jsonLd({ '@context': 'https://schema.org', ...item }) });
export const offer = { '@type': 'Offer', price: '5' };
export const crumb = (position: number, item?: string) => ({ '@type': 'ListItem', position, name: 'A', item });
export const to = (...hrefs: string[]) => ({ extra: links(...hrefs) });
export const noindex = { head: tag.robots('noindex') };
export const status = (code: number) => ({ status: code });
export const moved = (location: string, code = 301) => ({ status: code, headers: { location } });
