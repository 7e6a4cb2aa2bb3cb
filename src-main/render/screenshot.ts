import type { Access } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Site } from '../analysis/site.ts';
import { Line } from '../crawl/line.ts';
import { noTallies } from '../crawl/meter.ts';
import { describeResult } from '../crawl/robots-file.ts';
import { RobotsKeeper } from '../crawl/robots-keeper.ts';
import { Scope } from '../crawl/scope.ts';
import { ChromeReader } from './chrome-reader.ts';
import { RenderFailure } from './tab.ts';

/** Fetches and renders one page again, as the audit did, and returns a PNG of its first screen. */
export async function takeScreenshot(site: Site, access: Access, url: string): Promise<Uint8Array> {
  const settings = { ...site.settings, accessibility: false };
  const scope = new Scope(site.siteUrl, settings);
  const line = new Line(site.startUrl, settings, access, site.state.pacing, noTallies());
  line.isInternal = (address) => scope.isInternal(address);
  line.shareHostOf(site.siteUrl);
  const reader = await ChromeReader.open(settings, access, line, new RobotsKeeper(line, settings));
  try {
    await line.admitNamedHosts();
    const page = await line.page(url);
    if (page.kind === 'failed' || page.status !== 200)
      throw new UserError(`The page cannot be fetched now: ${describeResult(page)}.`);
    return await reader.tabs.use(false, (tab) => tab.render(url, page).then(() => tab.screenshot()));
  } catch (error) {
    throw error instanceof RenderFailure ? new UserError(`The page cannot be rendered. ${error.message}.`) : error;
  } finally {
    await Promise.all([line.cut(), reader.close()]);
  }
}
