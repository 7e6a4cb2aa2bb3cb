import type { Party, SectionName } from '../../../src-shared/report.ts';
import { REPORT_SECTIONS } from '../../../src-shared/report.ts';
import { day } from '../wording.ts';
import type { Facts, Section } from './facts.ts';
import { type Html, html } from './html.ts';
import { logoAddress } from './logo.ts';
import { badge, pageOf } from './parts.ts';

function party(role: string, kind: string, { name, logo }: Party) {
  if (!name.trim() && !logo) return false;
  return html`<div class="party ${kind}">
    <p class="role">${role}</p>
    ${name.trim() && html`<p class="title"><bdi>${name}</bdi></p>`}
    ${logo && html`<img src="${logoAddress(logo)}" alt="${name} logo">`}
  </div>`;
}

/** Rings of pages around a home page, as a crawl finds them. */
const ORNAMENT = html`<svg viewBox="0 0 100 100" aria-hidden="true">${[1, 2, 3, 4, 5].map((ring) => {
  const radius = ring * 15;
  const dots = Array.from({ length: ring * 2 }, (_, dot) => {
    const angle = ((dot + 0.5) / (ring * 2)) * 2.2 + 1.3;
    return html`<circle class="dot" cx="${(88 + radius * Math.cos(angle)).toFixed(2)}" cy="${(14 + radius * Math.sin(angle)).toFixed(2)}" r="${(1.3 - ring * 0.16).toFixed(2)}"/>`;
  });
  return html`<circle cx="88" cy="14" r="${radius}"/>${dots}`;
})}<circle class="dot" cx="88" cy="14" r="2"/></svg>`;

export const cover = ({ site, siteName, segment, options }: Facts): Html => html`<header class="cover sheet">
  <div class="band">
    ${ORNAMENT}
    <p class="kind">Website audit</p>
    <p class="site ${siteName.length > 24 ? 'long' : ''}">${siteName}</p>
    <p class="when">${segment && html`<bdi>${segment}</bdi> · `}${day(site.startedAt)}</p>
  </div>
  <div class="parties">${party('Prepared for', 'client', options.client)}${party('Prepared by', 'consultant', options.consultant)}</div>
</header>`;

const PRIORITIES = [
  ['critical', 'Keeps pages from visitors or from search engines. Fix it now.'],
  ['high', 'Likely to cost visits or trust. Fix it next.'],
  ['medium', 'Holds pages back. Plan it in.'],
  ['low', 'A refinement. Do it when nearby work allows.'],
] as const;

export const contents = (
  { site }: Facts,
  sections: [SectionName, Section][],
): Html => html`<nav class="sheet" id="contents">
  <h1>Contents</h1>
  <ol class="contents">${sections.map(
    ([name, { about }]) =>
      html`<li><a href="#${name}"><span class="title">${REPORT_SECTIONS[name]}</span> <span class="muted">${about}</span></a>${pageOf(name)}</li>`,
  )}</ol>
  <div class="panel">
    <p class="title">How to read this report</p>
    <dl class="key">${PRIORITIES.map(([severity, meaning]) => html`<dt>${badge(severity)}</dt><dd>${meaning}</dd>`)}</dl>
    <p class="muted">An address that starts with / is on ${new URL(site.siteUrl).origin}. The example addresses are links.</p>
  </div>
</nav>`;
