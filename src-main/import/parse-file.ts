import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { shippedFile } from '../store/paths.ts';
import type { ParseRequest, ParseResponse, Parsers } from './worker.ts';

// `ParseBudget` is what bounds memory, since resourceLimits does not cover Buffers. These two are the last resort.
const MAX_HEAP_MB = 1_536;
const TIMEOUT_MS = 120_000;
/** Of all files that are being parsed or are queued. */
const MAX_PENDING_BYTES = 4 * MAX_LIST_BYTES;

/** One worker at a time, so that simultaneous uploads do not multiply the peak memory. */
const runExclusively = pLimit(1);
let pendingBytes = 0;

async function runWorker(request: ParseRequest): Promise<ParseResponse> {
  await using worker = new Worker(shippedFile('dist/main/import-worker.cjs'), {
    workerData: request,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    const [response] = await once(worker, 'message', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return response;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ABORT_ERR')
      throw new UserError(`The file takes over ${TIMEOUT_MS / 1000} seconds to read; split it.`);
    if (code === 'ERR_WORKER_OUT_OF_MEMORY')
      throw new UserError(`The file needs over ${MAX_HEAP_MB} MB of memory to read; split it.`);
    throw error;
  }
}

/** Parses a user's text, CSV, XLSX or ZIP file in a worker thread, which ends with the job and so frees its memory. */
export async function parseFile<Format extends keyof Parsers>(
  format: Format,
  bytes: Uint8Array,
  options?: Parameters<Parsers[Format]>[1],
): Promise<Awaited<ReturnType<Parsers[Format]>>> {
  if (bytes.length > MAX_LIST_BYTES) throw new UserError(`The file is over the limit of ${MAX_LIST_BYTES / 1e6} MB.`);
  if (pendingBytes + bytes.length > MAX_PENDING_BYTES)
    throw new UserError(`Over ${MAX_PENDING_BYTES / 1e6} MB of files are waiting to be read; try again in a minute.`);
  pendingBytes += bytes.length;
  try {
    const response = await runExclusively(runWorker, { format, bytes, options });
    if ('problem' in response) throw new UserError(response.problem.message, response.problem.remedy);
    return response.value as Awaited<ReturnType<Parsers[Format]>>;
  } finally {
    pendingBytes -= bytes.length;
  }
}
