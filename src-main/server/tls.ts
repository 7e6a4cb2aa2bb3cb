import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { readInput } from '../store/files.ts';

const MAX_PEM_BYTES = 1_000_000;

export interface TlsFiles {
  cert: string;
  key: string;
}

export async function readTls(files: TlsFiles) {
  const pair = { cert: await readInput(files.cert, MAX_PEM_BYTES), key: await readInput(files.key, MAX_PEM_BYTES) };
  try {
    createSecureContext(pair);
    return { pair, certificate: new X509Certificate(pair.cert) };
  } catch (error) {
    throw new UserError(
      `${files.cert} and ${files.key} are not a certificate and its key in PEM: ${messageOf(error)}.`,
    );
  }
}
