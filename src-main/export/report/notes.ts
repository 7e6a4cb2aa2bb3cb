import type { Section } from './facts.ts';
import { type Html, html } from './html.ts';

const inline = (text: string) =>
  text.split(/(\*\*[^*]+\*\*|https?:\/\/[^\s<>]*[^\s<>.,;:!?)”’"'])/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part.startsWith('*')
      ? html`<b>${part.slice(2, -2)}</b>`
      : html`<a class="url" href="${part}" rel="noreferrer">${part}</a>`;
  });

function lineOf(line: string): Html {
  const [, mark, text = ''] = /^(#+ |[-*•] )?(.*)$/s.exec(line.trim()) ?? [];
  if (mark?.startsWith('#')) return html`<h2 dir="auto">${text}</h2>`;
  return html`<p dir="auto" class="${mark ? 'point' : ''}">${inline(text)}</p>`;
}

/** The consultant's own words: a line starting with # is a heading, with - a point, and **this** is bold. */
export const notes: Section = {
  about: 'The consultant’s own remarks',
  applies: ({ options }) => options.notes.trim() !== '',
  write: ({ options }) =>
    html`${options.notes
      .trim()
      .split(/\n\s*\n/)
      .map((block) => html`<div class="block">${block.split('\n').map(lineOf)}</div>`)}`,
};
