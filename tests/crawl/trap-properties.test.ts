import { expect, test } from 'vitest';
import { resumeAudit } from '../../src-main/app/audit-run.ts';
import { Frontier, Need } from '../../src-main/crawl/frontier.ts';
import { SessionParameterDetector } from '../../src-main/crawl/traps/session-parameters.ts';
import { TrapDetector } from '../../src-main/crawl/traps/trap-detector.ts';
import { extractTextFeatures } from '../../src-main/page/text-features.ts';
import { profileText } from '../../src-main/page/text-profile.ts';
import { begin, read } from '../support/audit.ts';
import { range, serve, until } from '../support/site.ts';
import { type GeneratedSite, generateSite } from '../support/trap-sites.ts';

const ORIGIN = 'http://localhost';
const SEED_COUNT = Number(process.env.SITEWALK_TRAP_SEEDS ?? 20);
/** Its filters keep giving shorter paths to products that the pager has already reached. */
const SHORTER_PATHS_SEED = 598;

/** Returns the requested paths. In place of merging stored aliases, it starts again once a session id is detected. */
function crawlInMemory(site: GeneratedSite, sessionDetector = new SessionParameterDetector([])): string[] {
  const frontier: Frontier = new Frontier((job, isLeaving) => (isLeaving ? detector.getSkipReason(job) : null), false);
  const detector = new TrapDetector(frontier);
  const paths: string[] = [];
  frontier.offer(frontier.add(`${ORIGIN}/`, true), Need.page, 0, 0);
  while (paths.length <= site.maxRequests) {
    const job = frontier.take('document');
    if (!job) {
      if (!detector.hasDeferredUrls) break;
      detector.releaseDeferredUrls();
      continue;
    }
    const path = job.url.slice(ORIGIN.length);
    paths.push(path);
    frontier.finish(job.id, false);
    const { title, blocks, links } = site.getPage(path) ?? expect.unreachable(`${path} does not exist`);
    const foundIds = links
      .map((link) => sessionDetector.removeParameters(ORIGIN + link))
      .map((url) => frontier.find(url) ?? frontier.add(url, true))
      .filter((id) => frontier.offer(id, Need.page, job.depth + 1, job.id));
    const text = blocks.join('\n');
    const [novelty] = detector.measureNovelty(job, extractTextFeatures(job.url, title, text, []));
    detector.recordOutcome(job, novelty, foundIds);
    const { hash, shape, sketch } = profileText(text);
    const page = { title, h1: null, textHash: hash, textShape: shape, sketch };
    const foundUrls = foundIds.map((id) => frontier.job(id).url);
    if (sessionDetector.addPage(job.url, page, foundUrls)) return [...paths, ...crawlInMemory(site, sessionDetector)];
  }
  return paths;
}

function findViolations(site: GeneratedSite, paths: string[]): string[] {
  const crawled = new Set(paths.map(site.removeSessionId));
  const missing = site.realPaths.filter((path) => !crawled.has(path));
  return [
    ...(missing.length > 0 ? [`${site.description} lacks ${missing.slice(0, 3)}`] : []),
    ...(paths.length > site.maxRequests ? [`${site.description} took over ${site.maxRequests} requests`] : []),
  ];
}

test('on generated sites every real page is crawled, and the crawl ends', { timeout: SEED_COUNT * 3_000 }, () => {
  const violations = [...range(SEED_COUNT), SHORTER_PATHS_SEED].flatMap((seed) => {
    const site = generateSite(seed);
    return findViolations(site, crawlInMemory(site));
  });
  expect(violations).toEqual([]);
});

test.each([0, 10, 43])('the same holds for a paused and resumed audit of generated site %i', async (seed) => {
  const site = generateSite(seed);
  const server = await serve(({ path }) => {
    const page = site.getPage(path);
    const anchors = page?.links.map((link) => `<a href="${link}">Link</a>`).join('');
    return page && `<title>${page.title}</title><nav>${anchors}</nav><main><p>${page.blocks.join('<p>')}</main>`;
  });
  const { file, run } = await begin(server.url, { threads: 8, maxPages: site.maxRequests });
  await until(() => server.hits.length > site.realPaths.length);
  run.pause();
  await run.done;
  await (await resumeAudit({ file })).done;
  const result = await read(file);
  expect(result.ending.kind).toBe('finished');
  expect(findViolations(site, server.paths())).toEqual([]);
  expect(site.realPaths.filter((path) => result.row(path)?.status !== 200)).toEqual([]);
});
