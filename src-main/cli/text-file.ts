import { decodeUserText } from '../import/decode-text.ts';
import { readInput } from '../store/files.ts';

/** `encoding` is the value of --encoding. */
export const readTextFile = async (path: string, maxBytes: number, encoding: string | undefined): Promise<string> =>
  decodeUserText(await readInput(path, maxBytes), path, encoding);

export const readRobotsFile = (path: string, encoding: string | undefined): Promise<string> =>
  readTextFile(path, 1_000_000, encoding);
