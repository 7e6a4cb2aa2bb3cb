import type { Delivery } from '../../src-shared/contract.ts';
import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { toast } from '../state/toasts.ts';

/** Finishes handing a file to the user: the desktop app has saved it, a browser has yet to fetch it. */
export function receiveFile(delivery: Delivery): void {
  if (delivery.kind === 'saved') toast('good', `Saved ${delivery.name}`);
  if (delivery.kind === 'download') {
    Object.assign(document.createElement('a'), { href: delivery.href, download: '' }).click();
  }
}

/** `accept` lists endings, such as `.csv,.txt`. */
export function pickFile(accept: string, onPick: (file: File) => unknown): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept });
  input.onchange = () => input.files?.[0] && onPick(input.files[0]);
  input.click();
}

export function base64Of(bytes: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(new UserError('The file could not be read.'));
    reader.readAsDataURL(bytes);
  });
}

/** Encodes a list, map or traffic file. An oversized one is refused here, since it would close the connection. */
export async function encodeTableFile(file: File): Promise<string> {
  if (file.size > MAX_LIST_BYTES) throw new UserError(`${file.name} is over the limit of ${MAX_LIST_BYTES / 1e6} MB.`);
  return base64Of(file);
}
