import { excludedIn } from '../../../src-shared/map/drawing.ts';
import { counted } from '../../../src-shared/words.ts';
import { mapArt } from '../../analysis/crawl-map.ts';
import type { Section } from './facts.ts';
import { Html, html } from './html.ts';

/** In pixels: the width of the page's text. */
const SIZE = { width: 650, height: 650 };

export const map: Section = {
  about: 'The shape of the site, at a glance',
  applies: ({ overview }) => overview.totals.pages > 1,
  async write({ site, segment }) {
    const { svg, legend, accounting, caption } = await mapArt(site, { ...SIZE, segment });
    return html`
      <p class="intro">Each dot is a page. ${caption}</p>
      <div class="map">${new Html(svg)}</div>
      <ul class="legend">${legend.map(
        ({ name, colour, pages }) =>
          html`<li><svg viewBox="0 0 2 2" aria-hidden="true"><circle cx="1" cy="1" r="1" fill="${colour}"/></svg>${name} <span class="muted">(${counted(pages, 'page')})</span></li>`,
      )}</ul>
      <p class="footnote">${accounting.sentence}.${excludedIn(accounting) > 0 && ' Excluded pages are those that cannot appear in search, could not be judged, or have no link to them.'}</p>`;
  },
};
