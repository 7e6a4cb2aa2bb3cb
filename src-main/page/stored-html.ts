import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// Higher levels save a tenth more, for several times the time.
const params = { [constants.BROTLI_PARAM_QUALITY]: 3 };

export const packHtml = (html: string): Uint8Array =>
  // A small Buffer is a view of a shared pool, all of which would be copied to the main thread.
  new Uint8Array(brotliCompressSync(html, { params }));

/** The limit keeps a file from someone else from filling the memory. */
export const unpackHtml = (packed: Uint8Array): string =>
  brotliDecompressSync(packed, { maxOutputLength: 200_000_000 }).toString();
