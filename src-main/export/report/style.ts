import { readFile } from 'node:fs/promises';
import { USUAL_COLOUR } from '../../../src-shared/report.ts';
import { shippedFile } from '../../store/paths.ts';
import { shortened } from '../wording.ts';
import type { Facts } from './facts.ts';

const PAPER = { a4: { width: '210mm', height: '297mm' }, letter: { width: '8.5in', height: '11in' } };

const asset = (name: string) => readFile(shippedFile(`assets/report/${name}`));

/** Every character that could end a string or the style element is written as its number. */
const cssString = (text: string) =>
  `"${text.replace(/["\\<\p{Cc}]/gu, (mark) => `\\${mark.charCodeAt(0).toString(16)} `)}"`;

export async function styleOf({ options: { consultant, client, paper } }: Facts): Promise<string> {
  const brand = consultant.colour ?? USUAL_COLOUR;
  const { width, height } = PAPER[paper];
  return `${await asset('report.css')}
.report { --brand: ${brand}; --client: ${client.colour ?? brand}; --paper-width: ${width}; --paper-height: ${height}; }`;
}

/** What a document of its own needs besides: its pages, and a typeface that is the same on every computer. */
export async function documentStyleOf({ options: { consultant, paper }, siteName }: Facts): Promise<string> {
  const faces = ['latin-ext', 'latin'].flatMap((script) =>
    [400, 600].map(async (weight) => {
      const bytes = await asset(`inter-${script}-${weight}.woff2`);
      return `@font-face { font-family: "Inter ${script}"; font-weight: ${weight}; src: url(data:font/woff2;base64,${bytes.toString('base64')}); }`;
    }),
  );
  const footer = [`Website audit of ${shortened(siteName, 50)}`, shortened(consultant.name.trim(), 50)]
    .filter(Boolean)
    .join('  ·  ');
  const small = 'font: 7.5pt "Inter latin", "Inter latin-ext", sans-serif; color: #646c73; white-space: pre;';
  return `${(await Promise.all(faces)).join('\n')}
body { margin: 0; }
@media screen { body { background: #e9ebed; } }
@page { size: ${paper}; margin: 18mm 20mm 20mm; @bottom-left { content: ${cssString(footer)}; ${small} } @bottom-right { content: counter(page); ${small} } }
@page :first { margin: 0; @bottom-left { content: none; } @bottom-right { content: none; } }`;
}
