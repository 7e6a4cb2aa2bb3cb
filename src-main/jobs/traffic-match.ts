import { FULL, isPath } from '../../src-shared/import/addresses.ts';
import type { Site } from '../analysis/site.ts';
import { originOf, pathAndQueryOf, resolveUrl, siteOf } from '../page/references.ts';
import { inSlices } from '../store/turns.ts';
import { unescaped } from './spelling.ts';

const TRACKING = /^(utm_\w+|gclid|gbraid|wbraid|gad_\w+|dclid|fbclid|msclkid|srsltid|mc_[ce]id|_gl|_ga)(=|$)/i;

function withoutTracking(url: string): string {
  const [bare, query] = url.split(/\?(.*)/s) as [string, string?];
  const kept = query?.split('&').filter((pair) => pair && !TRACKING.test(pair)) ?? [];
  return kept.length > 0 ? `${bare}?${kept.join('&')}` : bare;
}

const withOtherSlash = (url: string) => url.replace(/\/?(?=\?|$)/, (slash) => (slash ? '' : '/'));

/** The URLs that an address in a traffic file may mean, the likeliest first. The first is its name if none is known. */
function readingsOf(address: string, { siteUrl, staging }: Site): string[] {
  const origin = originOf(siteUrl);
  const written = resolveUrl(isPath(address) ? origin + address : FULL.test(address) ? address : `https://${address}`);
  if (!written) return [address];
  const url = withoutTracking(written);
  const here = origin + pathAndQueryOf(url);
  const isLive = staging?.liveOrigin && siteOf(url) === siteOf(`${staging.liveOrigin}/`);
  if (!isLive && siteOf(url) !== siteOf(siteUrl)) return [url];
  // GA4 drops the last slash of a landing page. A full URL, as in Search Console, is exact.
  if (!FULL.test(address)) return [here, withOtherSlash(here)];
  return isLive ? [here] : [url, here];
}

/** For each address, the URL of the audit that it means; or else the URL as read, which the crawl did not meet. */
export async function matchAddresses(site: Site, addresses: string[]): Promise<{ url: string; isKnown: boolean }[]> {
  const readings: string[][] = [];
  await inSlices(addresses.length, (index) => readings.push(readingsOf(addresses[index] as string, site)));
  const sought = new Set(readings.flat().map(unescaped));
  const known = new Map<string, { url: string; status: number | null }>();
  for await (const rows of site.db.batches<{ url: string; status: number | null }>(
    'SELECT url, status FROM report WHERE internal',
  ))
    for (const row of rows) if (sought.has(unescaped(row.url))) known.set(unescaped(row.url), row);
  return readings.map((urls) => {
    const found = urls.flatMap((url) => known.get(unescaped(url)) ?? []);
    // Visitors were counted on a page that answered, and not on the redirect to it.
    const best = found.find(({ status }) => status === 200) ?? found[0];
    return { url: best?.url ?? (urls[0] as string), isKnown: best !== undefined };
  });
}
