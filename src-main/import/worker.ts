import { parentPort, workerData } from 'node:worker_threads';
import { type Problem, UserError } from '../../src-shared/user-error.ts';
import { readUrlList } from '../crawl/url-list.ts';
import { readTrafficFile } from './traffic-file.ts';
import { readPairs } from './url-pairs.ts';

const PARSERS = { urlList: readUrlList, urlPairs: readPairs, traffic: readTrafficFile };
export type Parsers = typeof PARSERS;

export interface ParseRequest {
  format: keyof Parsers;
  bytes: Uint8Array;
  options: Parameters<Parsers[keyof Parsers]>[1];
}
export type ParseResponse = { value: unknown } | { problem: Problem };

// csv-parse constructs an Error for every row whose length differs from the first row's, even when told to allow that.
Error.stackTraceLimit = 0;

const sendResponse = (response: ParseResponse) => parentPort?.postMessage(response);
const { format, bytes, options }: ParseRequest = workerData;
PARSERS[format](bytes, options).then(
  (value) => sendResponse({ value }),
  (error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    sendResponse({ problem: { message: error.message, remedy: error.remedy } });
  },
);
