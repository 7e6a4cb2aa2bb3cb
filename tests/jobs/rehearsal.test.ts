import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openResults } from '../../src-main/app/results.ts';
import { rehearse } from '../../src-main/jobs/rehearsal.ts';
import { type Audit, audit, cli, scratch } from '../support/audit.ts';
import { seeded } from '../support/random.ts';
import { links, range, redirect, serve, text } from '../support/site.ts';

const PRESENT = 'User-agent: *\nDisallow: /d/';

/** Sparse links, so that closing one folder cuts others off. */
async function maze(seed: number) {
  const pick = seeded(seed);
  const paths = range(120).map((id) => `/${'abcd'[id % 4]}/${id}${id % 5 === 0 ? '?sort=1' : ''}`);
  const any = () => paths[pick(paths.length)] as string;
  const robots = { text: PRESENT };
  const site = await serve({
    '/robots.txt': () => text(robots.text),
    '/': links(...paths.slice(0, 8)),
    ...Object.fromEntries(
      paths.map((path, id) => [
        path,
        id % 11 === 10
          ? redirect(any())
          : `${links(any(), any(), any())}<a rel="nofollow" href="${any()}">x</a><img src="/img/${pick(40)}.png">`,
      ]),
    ),
    ...Object.fromEntries(range(40).map((id) => [`/img/${id}.png`, { type: 'image/png', body: 'x' }])),
  });
  return { site, robots };
}

const requested = ({ urls }: Audit) =>
  urls
    .filter(({ status }) => status !== null)
    .map(({ url }) => url)
    .sort();

test.each([
  [1, 'Disallow: /a/\nAllow: /a/1*6$'],
  [2, 'Disallow: /*?sort=\nDisallow: /img/1'],
  [3, 'Disallow: /b\nDisallow: /c/*0'],
])('a rehearsal equals a real crawl under that robots.txt (%i)', async (seed, rules) => {
  const { site, robots } = await maze(seed);
  const stored = await audit(site.url);
  robots.text = `${PRESENT}\n${rules}`;
  const requests = site.hits.length;
  const results = await openResults(stored.file);
  const { rows, counts } = await rehearse(results.site, Buffer.from(robots.text));
  await results.close();
  expect(site.hits).toHaveLength(requests);
  expect(counts['cut-off'].pages * counts.blocked.pages).toBeGreaterThan(0);

  const real = await audit(site.url);
  const effectOn = new Map(rows.map(({ url, effect }) => [url.replace(site.origin, ''), effect]));
  expect(requested(real)).toEqual(requested(stored).filter((url) => !effectOn.has(url)));
  for (const { url, indexability } of real.urls)
    expect(effectOn.get(url)?.endsWith('blocked') ?? false).toBe(indexability === 'blocked');
});

test('a rehearsal says what it cannot know', async () => {
  const { site } = await maze(4);
  const robots = scratch('txt');
  writeFileSync(robots, 'User-agent: *\nDisallow: img');
  const { stdout } = await cli('rehearse', (await audit(site.url)).file, robots, '--out', scratch('csv'));
  expect(stdout).toMatch(/No longer blocked: [1-9][\s\S]*Line 2 has no effect[\s\S]*links are not known[\s\S]*Wrote/);
});
