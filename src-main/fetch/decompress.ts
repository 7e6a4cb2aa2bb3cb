import { promisify } from 'node:util';
import { brotliDecompress, constants, gunzip, inflate, inflateRaw, zstdDecompress } from 'node:zlib';

export const ACCEPT_ENCODING = 'gzip, deflate, br, zstd';

const ZSTD_OPTIONS = {
  finishFlush: constants.ZSTD_e_flush,
  rejectGarbageAfterEnd: true,
  // RFC 9659: the window is at most 8 MB, which also bounds the decoder's memory.
  params: { [constants.ZSTD_d_windowLogMax]: 23 },
};
const BROTLI_OPTIONS = { finishFlush: constants.BROTLI_OPERATION_FLUSH };

/** Undoes Content-Encoding. Throws ERR_BUFFER_TOO_LARGE past `maxBytes`. */
export async function decompress(body: Buffer, encodings: string[], maxBytes: number): Promise<Buffer> {
  // Browsers accept a stream that lacks its trailer, and so must a crawler that says what browsers see.
  const options = { maxOutputLength: maxBytes, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 65_536 };
  let bytes = body;
  for (const name of encodings.join(',').toLowerCase().split(',').reverse()) {
    const encoding = name.trim();
    if (encoding === 'gzip' || encoding === 'x-gzip') bytes = await promisify(gunzip)(bytes, options);
    else if (encoding === 'br') bytes = await promisify(brotliDecompress)(bytes, { ...options, ...BROTLI_OPTIONS });
    else if (encoding === 'zstd') bytes = await promisify(zstdDecompress)(bytes, { ...options, ...ZSTD_OPTIONS });
    else if (encoding === 'deflate') {
      // RFC 9110, 8.4.1.2: some servers leave out the zlib wrapper.
      const isWrapped = bytes.length > 1 && ((bytes[0] as number) & 15) === 8 && bytes.readUInt16BE(0) % 31 === 0;
      bytes = await promisify(isWrapped ? inflate : inflateRaw)(bytes, options);
    }
    // Browsers pass over other values, such as "none" or "UTF-8".
  }
  return bytes;
}
