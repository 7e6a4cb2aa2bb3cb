import { extname } from 'node:path';
import { UserError } from '../../../src-shared/user-error.ts';
import { type SaveOptions, save, writeContent } from '../destination.ts';
import type { Printer } from './printer.ts';

interface Options extends SaveOptions {
  chromePath?: string;
  /** Without one, Chrome prints. */
  openPrinter?(): Promise<Printer>;
}

async function pdfOf(document: string, { openPrinter, chromePath, signal }: Options): Promise<Uint8Array> {
  const { printReport } = await import('./pdf.ts');
  const openChrome = async () => (await import('./chrome-printer.ts')).openChromePrinter(chromePath);
  return printReport(document, openPrinter ?? openChrome, signal);
}

/** The ending of `path` names the format. */
export async function saveReport(document: string, path: string, options: Options = {}): Promise<void> {
  const ending = extname(path).toLowerCase();
  if (ending !== '.pdf' && ending !== '.html') throw new UserError('The name of a report must end in .pdf or .html.');
  const write = async (draft: string) =>
    writeContent(draft, [ending === '.pdf' ? await pdfOf(document, options) : document]);
  await save([{ path, write }], options);
}
