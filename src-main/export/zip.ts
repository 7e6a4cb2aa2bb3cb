import { open } from 'node:fs/promises';
import { ZipWriter } from '@zip.js/zip.js';
import type { Content, NamedContent } from './destination.ts';

async function* bytesOf(content: Content) {
  for await (const part of content) yield typeof part === 'string' ? Buffer.from(part) : part;
}

/** Each file is read to its end before the next is asked for. Compression runs off the event loop. */
export async function writeZip(
  path: string,
  files: AsyncIterable<NamedContent> | Iterable<NamedContent>,
  { zip64 }: { zip64: boolean },
): Promise<void> {
  const file = await open(path, 'w');
  try {
    const sink = new WritableStream<Uint8Array>({ write: (bytes) => file.appendFile(bytes) });
    const zip = new ZipWriter(sink, { zip64, useWebWorkers: false, extendedTimestamp: false });
    for await (const { name, content } of files) await zip.add(name, ReadableStream.from(bytesOf(content)));
    await zip.close();
  } finally {
    await file.close();
  }
}
