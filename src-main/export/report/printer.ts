/** A browser that can reach no network. */
export interface Printer {
  /** With backgrounds and bookmarks, on the paper that the document asks for. */
  print(document: string): Promise<Uint8Array>;
  /** Also ends a printing that is under way. */
  close(): Promise<void>;
}

/** A script that settles once the document's fonts and logos can be drawn. */
export const WHEN_READY = `Promise.allSettled([...[...document.fonts].map((font) => font.load()), ...[...document.images].map((image) => image.decode())]).then(() => true)`;

/** Chrome and Electron call them the same. */
export const PRINT_OPTIONS = {
  printBackground: true,
  preferCSSPageSize: true,
  generateTaggedPDF: true,
  generateDocumentOutline: true,
};
