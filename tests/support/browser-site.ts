import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { listen } from './site.ts';

/** Answers the request and returns true, or leaves it to the site. */
type Override = (request: IncomingMessage, response: ServerResponse) => unknown;

export const HOSTILE_TITLE = '<img src=x onerror="window.hacked=1"> & friends';

const html = (title: string, links: string[]) => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>${title.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</title><h1>Heading</h1>
${links.map((href) => `<a href="${href}">To ${href}</a>`).join('\n')}`;

/** A home page that links to `items` pages, a hostile one, a missing one, and one that robots.txt closes. */
export async function startSite(items: number, override: Override = () => false) {
  const paths = Array.from({ length: items }, (_, index) => `/item/${String(index + 1).padStart(3, '0')}`);
  const pages = new Map([
    ['/', html('Home', ['/hostile', '/missing', '/private/plans', ...paths])],
    ['/hostile', html(HOSTILE_TITLE, ['/'])],
    ['/private/plans', html('Plans', [])],
    ...paths.map((path): [string, string] => [path, html(`Title of ${path}`, ['/'])]),
  ]);
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (override(request, response)) return;
    const page = pages.get(request.url ?? '');
    if (request.url === '/robots.txt') response.end('User-agent: *\nDisallow: /private/\n');
    else response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page ?? 'Not here');
  });
  const { port, close } = await listen(server);
  return {
    url: `http://127.0.0.1:${port}/`,
    /** The pages that an audit fetches: the items, the home page, the hostile one and the missing one. */
    pageCount: items + 3,
    requests,
    close,
  };
}

/** A site that lasts for one test. */
export async function siteForTest(...args: Parameters<typeof startSite>) {
  const site = await startSite(...args);
  onTestFinished(site.close);
  return site;
}

export async function scratchFolder() {
  const path = await mkdtemp(join(tmpdir(), 'sitewalk-test-'));
  return { path, remove: () => rm(path, { recursive: true, force: true }) };
}
