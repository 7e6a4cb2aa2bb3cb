import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { brotliCompressSync, constants, zstdCompressSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import type { Response } from '../../src-main/fetch/result.ts';
import { sniff } from '../../src-main/fetch/sniff.ts';
import { audit } from '../support/audit.ts';
import { launchBrowser } from '../support/browser.ts';
import { links, type Reply, range, serve, urlset } from '../support/site.ts';
import { createFetcher } from './client-fixture.ts';

/** Spans several zstd blocks, and compresses only to half its size. */
const LONG_TEXT = range(6_000)
  .map((index) => createHash('sha256').update(String(index)).digest('hex'))
  .join('');
const SKIPPABLE_FRAME = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 1, 2]);
const CHECKSUMMED_FRAME = zstdCompressSync(LONG_TEXT, { params: { [constants.ZSTD_c_checksumFlag]: 1 } });

const createReply = (encoding: string, ...parts: Buffer[]): Reply => ({
  headers: { 'content-encoding': encoding },
  body: Buffer.concat(parts),
});
const createZstdReply = (...frames: Buffer[]) => createReply('zstd', ...frames);
/** One raw block that holds "AB", in a frame that declares a window of 2 ** `windowLog` bytes. */
const createFrameWithWindow = (windowLog: number) =>
  Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3, 0x11, 0, 0, 65, 66]);

const REPLIES: Record<string, Reply> = {
  '/one-frame': createZstdReply(zstdCompressSync('abc')),
  '/several-frames': createZstdReply(zstdCompressSync(LONG_TEXT), zstdCompressSync('abc'), CHECKSUMMED_FRAME),
  '/skippable-frames': createZstdReply(SKIPPABLE_FRAME, zstdCompressSync('a'), SKIPPABLE_FRAME, zstdCompressSync('b')),
  '/truncated-block': createZstdReply(CHECKSUMMED_FRAME.subarray(0, 150_000)),
  '/truncated-checksum': createZstdReply(CHECKSUMMED_FRAME.subarray(0, -4)),
  '/truncated-second-frame': createZstdReply(zstdCompressSync('abc'), CHECKSUMMED_FRAME.subarray(0, 50)),
  '/wrong-checksum': createZstdReply(CHECKSUMMED_FRAME.subarray(0, -4), Buffer.alloc(4)),
  '/trailing-garbage': createZstdReply(zstdCompressSync('abc'), Buffer.from('<!-- cached -->')),
  '/uncompressed': createZstdReply(Buffer.from('<title>Plain</title>')),
  '/8-mb-window': createZstdReply(createFrameWithWindow(23)),
  '/16-mb-window': createZstdReply(createFrameWithWindow(24)),
  '/zstd-then-brotli': createReply('ZSTD, br', brotliCompressSync(zstdCompressSync('abc'))),
  '/truncated-brotli': createReply(
    'br',
    brotliCompressSync(LONG_TEXT, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }).subarray(0, 150_000),
  ),
};

const site = await serve({ ...REPLIES, '/': 'Home' });
const browser = await launchBrowser();
afterAll(() => browser.close());
const page = await browser.newPage();
await page.goto(site.url);

test.each(Object.keys(REPLIES))('%s is decoded or rejected as in Chromium', async (path) => {
  const expected = await page.evaluate(
    (url) =>
      fetch(url)
        .then((response) => response.text())
        .catch(() => 'undecodable'),
    path,
  );
  const result = await (await createFetcher())(site.origin + path);
  expect(result.kind === 'response' ? String(result.body) : result.cause).toBe(expected);
});

test('the size limit applies to the sum of all zstd frames', async () => {
  const frame = zstdCompressSync(Buffer.alloc(600_000));
  const { url } = await serve({ '/': createZstdReply(frame, frame) });
  expect(await (await createFetcher())(url)).toMatchObject({ status: 200, body: null, tooLarge: true });
});

test('a zstd body that was not kept is sniffed, also when its first block is larger than 64 KB', async () => {
  const image = Buffer.concat([readFileSync('assets/icon.png'), Buffer.from(LONG_TEXT, 'hex')]);
  const { origin } = await serve({
    '/image': { ...createZstdReply(zstdCompressSync(image)), type: 'image/png' },
    '/page': { ...createZstdReply(zstdCompressSync('<!doctype html>')), type: 'text/plain' },
  });
  const fetchUrl = await createFetcher();
  const sniffPath = async (path: string) => sniff((await fetchUrl(origin + path, { keep: () => 0 })) as Response);
  expect(await sniffPath('/page')).toEqual({ isHtml: true });
  expect(await sniffPath('/image')).toEqual({ width: image.readUInt32BE(16), height: image.readUInt32BE(20) });
});

test('an audit advertises zstd and reads pages, robots.txt and sitemaps in it', async () => {
  const bodies: Record<string, string> = {
    '/': `<title>Home</title>${links('/private')}`,
    '/robots.txt': 'User-agent: *\nDisallow: /private\nSitemap: {origin}/pages.xml',
    '/pages.xml': urlset('/listed'),
    '/listed': '<title>Listed</title>',
  };
  const zstdSite = await serve(({ path, headers }) => {
    const body = bodies[path]?.replaceAll('{origin}', `http://${headers.host}`);
    return body && createZstdReply(zstdCompressSync(body));
  });
  const result = await audit(zstdSite.url);
  expect(zstdSite.hits[0]?.headers['accept-encoding']).toBe('gzip, deflate, br, zstd');
  expect(result.row('/listed')).toMatchObject({ status: 200, title: 'Listed' });
  expect(zstdSite.paths(/private/)).toEqual([]);
});
