import { imageSize } from 'image-size';
import { SaxesParser } from 'saxes';
import { MAX_LOGO_BYTES } from '../../../src-shared/report.ts';
import { UserError } from '../../../src-shared/user-error.ts';

const TYPES: Record<string, string> = { png: 'png', jpg: 'jpeg', gif: 'gif', webp: 'webp', svg: 'svg+xml' };

/** Throws for an SVG that a browser would show as a broken image. */
function checkSvg(text: string): void {
  const parser = new SaxesParser({ xmlns: true });
  // Drawing programs declare entities, and the parser does not read declarations.
  for (const [, name = '', value = ''] of text.matchAll(/<!ENTITY\s+(\S+)\s+"([^"]*)"/g)) parser.ENTITIES[name] = value;
  parser.on('opentag', ({ uri }) => {
    if (uri !== 'http://www.w3.org/2000/svg') throw new Error('no SVG');
    parser.off('opentag');
  });
  parser.write(text).close();
}

function typeOf(bytes: Buffer): string | undefined {
  try {
    const text = bytes.toString().trimStart();
    if (!text.startsWith('<')) return TYPES[imageSize(bytes).type ?? ''];
    checkSvg(text);
    return TYPES.svg;
  } catch {
    return undefined;
  }
}

/** For an `img`, in which an SVG can neither run a script nor fetch anything. */
export function logoAddress(base64: string, name = 'The logo'): string {
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.length > MAX_LOGO_BYTES) throw new UserError(`${name} is over the limit of ${MAX_LOGO_BYTES / 1e6} MB.`);
  const type = typeOf(bytes);
  if (!type) throw new UserError(`${name} is not a PNG, JPEG, GIF, WebP or well-formed SVG image.`);
  return `data:image/${type};base64,${bytes.toString('base64')}`;
}
