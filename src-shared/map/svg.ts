import { escapeUTF8 } from 'entities';
import { figure } from '../words.ts';
import { CAPTIONS, type Drawing, describeAccounting } from './drawing.ts';
import {
  baselineOf,
  type Emphasis,
  FOLD_FILL,
  type Frame,
  fit,
  type Looks,
  looksOf,
  PLATE_OPACITY,
  placeLabels,
  plateOf,
  RING_SHARE,
  type Size,
} from './looks.ts';
import { type MapTheme, tint } from './palette.ts';

// Presentation attributes only: the app's content security policy allows no inline styles.

export interface Picture extends Size {
  theme: MapTheme;
  emphasis?: Emphasis;
  /** Without one, the whole map is shown. */
  frame?: Frame;
}

const FONT = 'Inter Variable, Inter, Segoe UI, Helvetica, Arial, sans-serif';
const ARROW_PX = 5;

const px = (value: number) => Math.round(value * 10) / 10;
/** XML cannot hold control characters at all. */
const escaped = (text: string) => escapeUTF8(text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ''));

/** Gathers shapes that share their attributes, so that those are written once. */
function createLayer(write: (attributes: string, shapes: string) => string) {
  const groups = new Map<string, string>();
  return {
    add: (attributes: string, shape: string) => void groups.set(attributes, (groups.get(attributes) ?? '') + shape),
    toString: () => [...groups].map(([attributes, shapes]) => write(attributes, shapes)).join(''),
  };
}

function edgesOf({ parents, layout }: Drawing, looks: Looks, x: number[], y: number[]): string {
  const layer = () => createLayer((attributes, path) => `<path ${attributes} d="${path}"/>`);
  const [low, raised] = [layer(), layer()];
  for (let node = 1; node < parents.length; node++) {
    const { colour, width, isDashed, hasArrow, isRaised } = looks.edge(node);
    const parent = parents[node] as number;
    const [fromX, fromY, toX, toY] = [x[parent], y[parent], x[node], y[node]] as [number, number, number, number];
    const middle = px((fromY + toY) / 2);
    const way = layout === 'tree' ? `C${fromX} ${middle} ${toX} ${middle} ` : 'L';
    const { add } = isRaised ? raised : low;
    add(
      `fill="none" stroke="${colour}" stroke-width="${px(width)}"${isDashed ? ' stroke-dasharray="4 3"' : ''}`,
      `M${fromX} ${fromY}${way}${toX} ${toY}`,
    );
    if (!hasArrow) continue;
    const heading = layout === 'tree' ? Math.PI / 2 : Math.atan2(toY - fromY, toX - fromX);
    const corner = (back: number, aside: number) => {
      const away = looks.node(node).radius + back;
      const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
      return `${px(toX - away * cos + aside * sin)} ${px(toY - away * sin - aside * cos)}`;
    };
    add(`fill="${colour}"`, `M${corner(0, 0)}L${corner(ARROW_PX, ARROW_PX / 2)} ${corner(ARROW_PX, -ARROW_PX / 2)}Z`);
  }
  return `${low}${raised}`;
}

function nodesOf(looks: Looks, theme: MapTheme, x: number[], y: number[]): string {
  const layer = () => createLayer((attributes, circles) => `<g ${attributes}>${circles}</g>`);
  const [low, raised] = [layer(), layer()];
  x.forEach((left, node) => {
    const { colour, radius, isRing, isRaised } = looks.node(node);
    const ring = isRing ? radius * RING_SHARE : 0;
    (isRaised ? raised : low).add(
      isRing ? `fill="${tint(colour, theme, FOLD_FILL)}" stroke="${colour}"` : `fill="${colour}"`,
      `<circle cx="${left}" cy="${y[node]}" r="${px(radius - ring / 2)}"${isRing ? ` stroke-width="${px(ring)}"` : ''}/>`,
    );
  });
  return `${low}${raised}`;
}

function artOf(drawing: Drawing, picture: Picture): string {
  const { theme, emphasis, frame = fit(drawing, picture) } = picture;
  const looks = looksOf(drawing, theme, frame.scale, emphasis);
  const x = drawing.x.map((value) => px(value * frame.scale + frame.left));
  const y = drawing.y.map((value) => px(value * frame.scale + frame.top));
  const labels = placeLabels(drawing, frame, picture, emphasis).map((label) => {
    const { text, size, isInside } = label;
    const box = Object.entries(plateOf(label)).map(([name, value]) => `${name}="${px(value)}"`);
    const plate = isInside ? '' : `<rect ${box.join(' ')} fill="${theme.ground}" opacity="${PLATE_OPACITY}"/>`;
    return `${plate}<text x="${px(label.x)}" y="${px(baselineOf(label))}" font-size="${px(size)}">${escaped(text)}</text>`;
  });
  return `${edgesOf(drawing, looks, x, y)}${nodesOf(looks, theme, x, y)}<g fill="${theme.text}" font-weight="500" text-anchor="middle" >${labels.join('')}</g>`;
}

const svgOf = ({ width, height }: Size, content: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" role="img" aria-label="Crawl map">${content}</svg>`;

/** The map alone, on a clear ground. */
export const mapSvg = (drawing: Drawing, picture: Picture): string => svgOf(picture, artOf(drawing, picture));

const POSTER = { side: 250, foot: 58, margin: 28, line: 22 };

/** The map as it is handed to a client: with its title, its legend and its sum, so that it stands by itself. */
export function posterSvg(drawing: Drawing, picture: Picture, title: string, notes: string[]): string {
  const { theme, width, height } = picture;
  const { side, foot, margin, line } = POSTER;
  const text = (x: number, y: number, words: string, more = '') =>
    `<text x="${x}" y="${y}" ${more}>${escaped(words)}</text>`;
  const muted = `fill="${theme.muted}"`;
  const top = margin + 18 + (notes.length + 1.5) * line;
  const legend = drawing.legend
    .filter(({ pages }) => pages > 0)
    .map(({ name, swatch, pages }, row) => {
      const y = top + row * line;
      return `<circle cx="${margin + 5}" cy="${y - 4.5}" r="5" fill="${theme[swatch]}"/>${text(margin + 18, y, name.slice(0, 24))}${text(side, y, figure(pages), `${muted} text-anchor="end"`)}`;
    });
  const keys = [
    drawing.accounting.folded > 0 ? 'A ring stands for folded pages.' : '',
    drawing.indirect.length > 0 ? 'A dashed line passes through a URL that is not drawn.' : '',
  ];
  const art = { ...picture, width: width - side, height: height - foot - margin };
  return svgOf(
    picture,
    `<rect width="${width}" height="${height}" fill="${theme.ground}"/><g transform="translate(${side} ${margin})">${artOf(drawing, art)}</g><g fill="${theme.text}" font-size="13">${[
      text(margin, margin + 14, title, 'font-size="19" font-weight="600"'),
      ...notes.map((note, row) => text(margin, margin + 16 + (row + 1) * line, note, muted)),
      ...legend,
      text(margin, height - margin - 18, describeAccounting(drawing.accounting), 'font-weight="600"'),
      text(margin, height - margin + 2, [CAPTIONS[drawing.structure], ...keys].join(' '), `${muted} font-size="12"`),
    ].join('')}</g>`,
  );
}
