import type { Drawing } from '../../src-shared/map/drawing.ts';
import { type Picture, posterSvg } from '../../src-shared/map/svg.ts';
import { call } from '../api/client.ts';
import { base64Of, receiveFile } from '../api/files.ts';

const POSTER = { width: 1_600, height: 1_000 };
const PNG_DENSITY = 2;

async function pngOf(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml;base64,${await base64Of(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(POSTER.width * PNG_DENSITY, POSTER.height * PNG_DENSITY);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Saves the whole map, whatever the zoom. `heading` is its title, and then any lines to go under that. */
export async function saveMap(
  id: string,
  format: 'png' | 'svg',
  drawing: Drawing,
  looks: Pick<Picture, 'theme' | 'emphasis'>,
  [title = '', ...notes]: string[],
): Promise<void> {
  const svg = new Blob([posterSvg(drawing, { ...POSTER, ...looks }, title, notes)]);
  const base64 = await base64Of(format === 'png' ? await pngOf(svg) : svg);
  receiveFile(await call('map.save', { id, format, base64 }));
}
