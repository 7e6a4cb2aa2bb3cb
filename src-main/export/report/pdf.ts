import type { Printer } from './printer.ts';

/** As `pageOf` writes it. Text cannot imitate it, since its quotes and brackets are escaped. */
const PAGE_OF = /data-page-of="([\w-]+)">/g;

/** The page of each element that a link leads to, by its id. Reads only what Chrome writes: plain, uncompressed objects. */
function pagesIn(bytes: Uint8Array): Map<string, number> {
  const pdf = Buffer.from(bytes).toString('latin1');
  const starts = new Map([...pdf.matchAll(/\n(\d+) 0 obj\n/g)].map(({ 1: number, index }) => [number, index]));
  const object = (number?: string) => {
    const start = starts.get(number) ?? pdf.length;
    return pdf.slice(start, pdf.indexOf('\nendobj', start));
  };
  const reference = (name: string, within: string) => new RegExp(`/${name} (\\d+) 0 R`).exec(within)?.[1];
  const leaves = (number = ''): string[] => {
    const node = object(number);
    const kids = /\/Kids \[([^\]]*)/.exec(node)?.[1]?.match(/\d+(?= 0 R)/g);
    return kids ? kids.flatMap((kid) => leaves(kid)) : [number];
  };
  const catalog = object(reference('Root', pdf.slice(pdf.lastIndexOf('trailer'))));
  const pages = leaves(reference('Pages', catalog));
  const destinations = object(reference('Dests', catalog)).matchAll(/\/([\w-]+) \[(\d+) 0 R/g);
  return new Map([...destinations].map(([, id = '', page = '']) => [id, pages.indexOf(page) + 1]));
}

/**
 * Chrome cannot say in a document which page a link leads to, so it is printed once to find out. The numbers have
 * room of their own in the style sheet, and move nothing when they are filled in.
 */
export async function printReport(
  document: string,
  open: () => Promise<Printer>,
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const printer = await open();
  const stop = () => void printer.close();
  signal?.addEventListener('abort', stop);
  try {
    signal?.throwIfAborted();
    const pages = pagesIn(await printer.print(document));
    return await printer.print(document.replace(PAGE_OF, (tag, id) => tag + (pages.get(id) ?? '')));
  } finally {
    signal?.removeEventListener('abort', stop);
    await printer.close();
  }
}
