import type { Delivery } from '../../src-shared/contract.ts';
import type { Printer } from '../export/report/printer.ts';

export interface Cipher {
  encrypt(text: string): Promise<Buffer>;
  decrypt(bytes: Buffer): Promise<string>;
}

/** All that differs between the desktop app and a server. */
export interface Host {
  dataDir: string;
  /** Whether the user sits at this computer. */
  local: boolean;
  /** Without one, secrets rely on the permissions of their file. */
  cipher?: Cipher;
  /** Picks a path, has `write` fill it, and hands the file to the user. Only a local host is asked for a folder. */
  deliver(name: string, write: (path: string) => Promise<unknown>, kind?: 'folder'): Promise<Delivery>;
  /** Without one, Chrome prints the client's report. */
  openPrinter?(): Promise<Printer>;
}
