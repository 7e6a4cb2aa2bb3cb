import type { Severity } from '../../../src-shared/checks.ts';
import { capitalised, figure } from '../../../src-shared/words.ts';
import { originOf } from '../../page/references.ts';
import { shortened } from '../wording.ts';
import type { Facts } from './facts.ts';
import { type Html, html, type Piece } from './html.ts';

export type Tone = Severity | 'good' | 'warn' | 'bad' | 'plain' | 'brand';

/** Keeps a row of a table well within one page. */
const MAX_TEXT = 600;

export const badge = (tone: Tone, label = capitalised(tone)): Html => html`<span class="badge ${tone}">${label}</span>`;

/** Letters of other scripts as themselves. Blanks and punctuation stay encoded, since that may be the fault. */
function decoded(text: string): string {
  return text.replace(/(?:%[89a-f][\da-f])+/gi, (run) => {
    const letters = Buffer.from(run.replaceAll('%', ''), 'hex').toString();
    return /[\ufffd\p{C}\p{Z}]/u.test(letters) ? run : letters;
  });
}

const QUOTATION_OR_ADDRESS = /(“[^”]*”|(?<=^|[\s(])(?:https?:\/)?\/\S*[^\s:,;.)])/;

const breakable = (url: string) =>
  url.split(/(?<=[^/][/&])(?!\/)/).map((part, at) => html`${at > 0 && html`<wbr>`}${part}`);

/**
 * Crawled text, with the site's own addresses as paths. Quotations and addresses are isolated, or Arabic in one would
 * turn round the figures beside it.
 */
export function spoken({ site }: Facts, text: string, most = MAX_TEXT, longestAddress = most): Html {
  const plain = shortened(decoded(text.replaceAll(`${originOf(site.siteUrl)}/`, '/')), most);
  return html`${plain.split(QUOTATION_OR_ADDRESS).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part.startsWith('“')) return html`“<bdi>${part.slice(1, -1)}</bdi>”`;
    return html`<bdi dir="ltr">${breakable(shortened(part, longestAddress))}</bdi>`;
  })}`;
}

/** A long address is cut here, and given whole in the task's evidence. */
export const titleOf = (facts: Facts, { title }: { title: string }): Html => spoken(facts, title, MAX_TEXT, 60);

export function address(facts: Facts, url: string): Html {
  const text = spoken(facts, url, 2 * MAX_TEXT);
  const note = url === `${originOf(facts.site.siteUrl)}/` && html` <span class="muted">(home page)</span>`;
  return /^https?:\/\//.test(url) ? html`<a class="url" href="${url}" rel="noreferrer">${text}</a>${note}` : text;
}

/** Stands for the number of the page that an element is on, which is known only once the report has been printed. */
export const pageOf = (id: string): Html =>
  html`<a class="page-of" href="#${id}" aria-hidden="true" tabindex="-1" data-page-of="${id}"></a>`;

/** Each heading is a label and a class of the style sheet, which gives the column its width. */
export function table(headings: [label: string, kind?: string][], rows: Piece[][]): Html {
  const kindOf = (column: number) => headings[column]?.[1] ?? '';
  return html`<table>
    <thead><tr>${headings.map(([label], column) => html`<th class="${kindOf(column)}">${label}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td class="${kindOf(column)}">${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}

export const figures = (items: [value: number | string, label: string, tone?: Tone][]): Html =>
  html`<div class="figures">${items.map(
    ([value, label, tone = '']) =>
      html`<p class="${tone}"><strong>${typeof value === 'number' ? figure(value) : value}</strong> ${label}</p>`,
  )}</div>`;

export interface Bar {
  label: string;
  value: number;
  tone: Tone;
}

export function bars(title: string, caption: string, rows: Bar[]): Html | false {
  const most = Math.max(0, ...rows.map(({ value }) => value));
  if (most === 0) return false;
  const width = (value: number) => (value === 0 ? 0 : Math.max(1, (100 * value) / most)).toFixed(1);
  return html`<div class="chart"><h2>${title}</h2><p class="muted">${caption}</p>${rows.map(
    ({ label, value, tone }) =>
      html`<div class="bar ${tone}"><span>${label}</span><svg aria-hidden="true"><rect width="${width(value)}%" height="100%" rx="2"/></svg><b>${figure(value)}</b></div>`,
  )}</div>`;
}

export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items);
