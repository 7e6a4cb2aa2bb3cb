import { escapeUTF8 } from 'entities';

/** Markup that is safe as it stands. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Piece = Html | string | number | false | null | undefined | Piece[];

function markupOf(piece: Piece): string {
  if (piece instanceof Html) return piece.markup;
  if (Array.isArray(piece)) return piece.map(markupOf).join('');
  // Controls have no glyph, and those that override direction would let an address read as another.
  return escapeUTF8(
    String(piece === false ? '' : (piece ?? '')).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, ''),
  );
}

/** Whatever is put in stays text, unless this function made it. */
export const html = (strings: TemplateStringsArray, ...pieces: Piece[]): Html =>
  new Html(strings.map((text, at) => text + markupOf(pieces[at])).join(''));
