import { isIP } from 'node:net';
import { getSubdomain } from 'tldts';
import { isBotWall } from '../fetch/bot-wall.ts';
import { type FetchResult, isHtmlType, type Response } from '../fetch/result.ts';
import { sniff } from '../fetch/sniff.ts';
import type { Dictionary, ParserPool } from '../page/pool.ts';
import { decodeText } from '../page/read-page.ts';
import { Column, isHop, originOf, ROW_WIDTH } from '../page/references.ts';
import type { Probes } from '../store/notes.ts';
import type { Line } from './line.ts';
import { createMissingUrl } from './origin-prober.ts';
import { follow, type Get, type RobotsPolicy } from './robots-file.ts';

export interface MissingPage {
  url: string;
  result: FetchResult;
}

const MAX_HOPS = 5;
const MAX_FILE_BYTES = 500_000;

export const isAddressOrLocalhost = (hostname: string): boolean =>
  hostname === 'localhost' || isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;

function homeVariants(siteUrl: string): string[] {
  const { host, hostname } = new URL(siteUrl);
  if (isAddressOrLocalhost(hostname)) return [];
  const bare = host.replace(/^www\./, '');
  // Nobody types www. before blog.example.com, and a wildcard DNS entry would make it answer.
  const hosts = bare === host && getSubdomain(hostname) ? [host] : [bare, `www.${bare}`];
  return ['https', 'http'].flatMap((scheme) => hosts.map((name) => `${scheme}://${name}/`));
}

const isPage = (result: FetchResult): result is Response & { body: Buffer } =>
  result.kind === 'response' &&
  result.status === 200 &&
  isHtmlType(result.type) &&
  result.body !== null &&
  !isBotWall(result);

/**
 * The few requests for addresses that the site does not refer to. They stay out of the URL table.
 * `earlierProbe` is a missing URL that has been requested already.
 */
export async function probe(
  siteUrl: string,
  earlierProbe: MissingPage | null | undefined,
  policy: RobotsPolicy | null,
  line: Line,
  pool: ParserPool,
  dictionary: Dictionary,
): Promise<Probes> {
  const origin = originOf(siteUrl);
  const guarded =
    (get: Get): Get =>
    async (url, maxBytes) =>
      !line.isInternal(url) || policy?.objection(url) ? null : get(url, maxBytes);
  const read = async (start: string, maxHops: number) => {
    const { url, result } = await follow(
      guarded(async (address) => (address === earlierProbe?.url ? earlierProbe.result : line.page(address))),
      start,
      0,
      maxHops,
    );
    if (!result || !isPage(result)) return null;
    const parsed = await pool.read({ type: 'html', url, headers: result.headers, body: result.body }, dictionary);
    const leaves = parsed.rows.some((cell, at) => at % ROW_WIDTH === Column.kind && isHop(cell));
    return leaves ? null : { url, hash: (url === start && parsed.page?.textHash) || null, noindex: parsed.noindex };
  };
  const file = async (path: string) => {
    const { result } = await follow(guarded(line.file), origin + path, MAX_FILE_BYTES, MAX_HOPS);
    return result?.kind === 'response' && result.status < 500 && !isBotWall(result) ? result : null;
  };

  const missingPage = await read(earlierProbe?.url ?? createMissingUrl(origin), MAX_HOPS);
  const liveHomes: string[] = [];
  for (const home of homeVariants(siteUrl)) if (home === siteUrl || (await read(home, 0))) liveHomes.push(home);
  const [icon, llms] = [await file('/favicon.ico'), await file('/llms.txt')];
  const size = icon && (await sniff(icon));
  return {
    missingPage,
    liveHomes,
    hasFavicon:
      icon && icon.status === 200 && !isHtmlType(icon.type) && icon.bytes !== 0 && size?.width === size?.height,
    llms: llms?.status === 200 && /^text\/(plain|markdown)/.test(llms.type) && llms.body ? decodeText(llms.body) : null,
  };
}
