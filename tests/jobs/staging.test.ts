import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openComparison } from '../../src-main/app/compare.ts';
import { openedRobots } from '../../src-main/crawl/staging.ts';
import { audit, cli, read, scratch } from '../support/audit.ts';
import { links, type Routes, redirect, serve, text, words, xml } from '../support/site.ts';

const BLOCK = '<meta name="robots" content="noindex, nofollow">';

/** One site, which names itself by `home`. As staging, it has `head` on every page and `robots` for all. */
function shop(home: string, head = '', robots = '', headers = {}): Routes {
  const page = (path: string, more: string) => ({
    headers,
    body: `<title>About ${path}</title>${head}<link rel="canonical" href="${home}${path}"><meta property="og:url" content="${home}${path}">${more}<h1>${path}</h1>${words(path)}`,
  });
  return {
    '/robots.txt': text(`User-agent: *\nDisallow: /private\n${robots}\nSitemap: ${home}/map.xml`),
    '/map.xml': xml(
      `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${home}/orphan</loc></url></urlset>`,
    ),
    '/': page('/', links(`${home}/a`, '/cart', '/private', '/old', '/gone')),
    '/a': page('/a', links('/')),
    '/orphan': page('/orphan', links('/')),
    '/cart': page('/cart', '<meta name="robots" content="noindex">'),
    '/old': redirect(`${home.replace('{origin}', '')}/a`),
  };
}

test.each([
  ['a meta tag and robots.txt', BLOCK, 'Disallow: /', {}, /meta tag[\s\S]*Disallow: \/ |Disallow: \/ [\s\S]*meta tag/],
  ['a header', '', '', { 'x-robots-tag': 'noindex' }, /X-Robots-Tag/],
])(
  'a staging site closed by %s has the live site’s findings, and one reminder',
  async (_, head, robots, headers, evidence) => {
    const live = await serve(shop('{origin}'));
    const staging = await serve(shop(live.origin, head, robots, headers));
    const asLive = await audit(staging.url, { asLive: true });
    expect(live.hits).toEqual([]);
    expect(asLive.row('/cart')?.indexability).toBe('noindex');
    expect(asLive.row('/private')?.not_crawled).toBe('robots');
    expect(asLive.evidence('indexability/lift-block', '/')).toMatch(evidence);
    expect(asLive.coverage).toContain('as if it were live');

    const comparison = await openComparison((await audit(live.url)).file, asLive.file);
    const { rows } = await comparison.rows({ table: 'changes' }, 0, 100);
    await comparison.close();
    expect(rows.map(({ change, check }) => `${change} ${check}`)).toEqual(['new indexability/lift-block']);
  },
);

test('an audit that meets a closed site offers to treat it as live', async () => {
  for (const [head, robots] of [
    [BLOCK, ''],
    ['', 'Disallow: /'],
  ]) {
    const site = await serve(shop('{origin}', head, robots));
    const { stdout, stderr } = await cli('audit', site.url, '--no-limit', '--out', scratch());
    expect(stdout + stderr).toContain('add --as-live');
  }
  expect((await audit((await serve(shop('{origin}'))).url)).overview.advice).toBeNull();
});

test('a supplied robots.txt and production host take the place of what the site says', async () => {
  const site = await serve({
    '/robots.txt': text('User-agent: *\nDisallow: /'),
    '/': `${BLOCK}${links('https://www.live.test/a', '/b', '/self', 'https://live.test.other.test/')}`,
    '/a': BLOCK,
    '/self': redirect('https://live.test/self'),
  });
  const [robots, file] = [scratch('txt'), scratch()];
  writeFileSync(robots, 'User-agent: *\nDisallow: /b');
  const flags = ['--live-host', 'live.test', '--live-robots', robots, '--no-external', '--no-limit'];
  expect((await cli('audit', site.url, ...flags, '--out', file)).code).toBe(0);
  const result = await read(file);
  expect(['/a', '/b'].map((url) => result.row(url)?.indexability)).toEqual(['indexable', 'blocked']);
  expect(result.row('https://live.test.other.test/')?.scope).toBe('external');
  expect(result.row('/self')?.redirect_to).toBe('https://live.test/self');
});

test('setting the block aside leaves the other groups as they are', () => {
  const { body, rule } = openedRobots(
    Buffer.from('User-agent: *\r\nDisallow: /*\r\nUser-agent: GPTBot\r\nDisallow: /'),
  );
  expect(rule).toBe('Disallow: /* (line 2)');
  expect(Buffer.from(body).toString()).toMatch(/^User-agent: \*\nDisallow: #.*\nUser-agent: GPTBot\nDisallow: \/$/);
});
