import { imageSize } from 'image-size';
import { decompress } from './decompress.ts';
import { isHtmlType, type Response } from './result.ts';

/** What the first bytes say of a file whose body was not kept. */
export interface Sniffed {
  width?: number;
  height?: number;
  /** It is a page, though its type does not say so. */
  isHtml?: boolean;
}

export async function sniff({ type, headers, body, opening }: Response): Promise<Sniffed> {
  if (isHtmlType(type) || /css|script|font|svg|xml/.test(type)) return {};
  try {
    const bytes = body ?? (await decompress(Buffer.concat(opening), headers['content-encoding'] ?? [], 10_000_000));
    if (type.startsWith('image/')) {
      // A copy, since image-size reads past the end of a short Buffer into the pool that it shares with others.
      const { width, height } = imageSize(new Uint8Array(bytes));
      return width > 0 ? { width, height } : {};
    }
    return {
      isHtml:
        /^\s*<!doctype html/i.test(bytes.toString('utf8', 0, 200)) &&
        !/attachment/i.test(`${headers['content-disposition']}`),
    };
  } catch {
    // The opening was too short to tell, and checks treat that as unknown.
    return {};
  }
}
