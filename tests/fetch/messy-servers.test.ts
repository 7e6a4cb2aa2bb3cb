import { createServer } from 'node:http';
import { connect } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { AddressGuard } from '../../src-main/fetch/addresses.ts';
import { type Response, retryAfterMs } from '../../src-main/fetch/result.ts';
import { LIMITS } from '../../src-main/page/limits.ts';
import { type Audit, audit, read, scratch, spawnCli } from '../support/audit.ts';
import { serveSecurely } from '../support/certificates.ts';
import { type Handler, links, listen, type Routes, redirect, type Site, serve } from '../support/site.ts';

const raw =
  (bytes: string): Handler =>
  (_, response) => {
    response.socket?.end(Buffer.from(bytes, 'latin1'));
    return 'taken';
  };
const encoded = (name: string, body: Buffer) => ({ headers: { 'content-encoding': name }, body });
const TITLE = '<title>Read</title>';

describe('a site that does everything a little wrong', () => {
  let site: Site;
  let result: Audit;
  const readable: Routes = {
    '/gzip': encoded('gzip', gzipSync(TITLE)),
    '/gzip-without-trailer': encoded('gzip', gzipSync(TITLE).subarray(0, -8)),
    '/brotli': encoded('br', brotliCompressSync(TITLE)),
    '/deflate': encoded('deflate', deflateSync(TITLE)),
    '/raw-deflate': encoded('deflate', deflateRawSync(TITLE)),
    '/large-header': { headers: { 'content-security-policy': 'a'.repeat(20_000) }, body: TITLE },
    '/repeated-headers': {
      headers: {
        'strict-transport-security': ['max-age=600', 'max-age=1'],
        'content-type': ['text/html', 'text/html'],
      },
      body: TITLE,
    },
    '/utf-16': { type: 'text/html', body: Buffer.from(`\ufeff${TITLE}`, 'utf16le') },
    '/throttled': ({ count }) => (count === 1 ? { status: 429, headers: { 'retry-after': '1' } } : TITLE),
    '/flaky': ({ count }) => (count === 1 ? undefined : TITLE),
    '/gate': ({ headers }) =>
      headers.cookie?.includes('seen=1')
        ? TITLE
        : { status: 302, headers: { location: '/gate', 'set-cookie': 'seen=1' } },
  };
  const others: Routes = {
    '/czech': { type: 'text/html', body: Buffer.from('<meta charset="windows-1250"><title>\xe8</title>', 'latin1') },
    '/euro': { type: 'text/html; charset=iso-8859-1', body: Buffer.from('<title>\x80</title>', 'latin1') },
    '/control-byte': raw('HTTP/1.1 200 OK\r\nX-A: a\x01b\r\nContent-Length: 0\r\n\r\n'),
    '/utf8-location': raw(
      'HTTP/1.1 301 Moved\r\nLocation: /caf\xc3\xa9\r\nContent-Length: 0\r\nConnection: close\r\n\r\n',
    ),
    '/reset': raw(''),
    '/not-gzip': encoded('gzip', Buffer.from(TITLE)),
    '/hang': () => 'taken',
    '/closing-download': { type: 'application/zip', headers: { connection: 'close' }, body: Buffer.alloc(200_000) },
    '/live': (_, response) => {
      const timer = setInterval(() => response.write(Buffer.alloc(1_000)), 100);
      response.writeHead(200, { 'content-type': 'audio/mpeg' }).on('close', () => clearInterval(timer));
      return 'taken';
    },
    '/ping': { status: 204 },
    '/refresh': '<meta http-equiv="refresh" content="0; url=/gone">',
    '/bomb': encoded('gzip', gzipSync(Buffer.alloc(LIMITS.pageBytes * 4, ' '))),
    '/huge': { body: Buffer.alloc(LIMITS.pageBytes + 1, ' ') },
    '/many-links': '<a href=a>'.repeat(LIMITS.referencesPerPage + 1),
    '/nested': '<div>'.repeat(LIMITS.nesting + 1),
  };

  beforeAll(async () => {
    const home = links(
      'https://',
      ' /team\n',
      `/${'x'.repeat(LIMITS.urlLength)}`,
      '/hop/0',
      ...Object.keys({ ...readable, ...others }),
    );
    const routes: Routes = { ...readable, ...others, '/': home, '/team': 'Team', '/caf%C3%A9': 'Café' };
    site = await serve((hit, response) => {
      const route = hit.path.startsWith('/hop/') ? redirect(`/hop/${Number(hit.path.slice(5)) + 1}`) : routes[hit.path];
      return typeof route === 'function' ? route(hit, response) : route;
    });
    result = await audit(site.origin, { ttfbLimitSeconds: 2 });
  });

  test.each(Object.keys(readable))('%s is read', (path) => {
    expect(result.row(path)).toMatchObject({ status: 200, title: 'Read', error: null });
  });

  test.each([
    ['/czech', { title: 'č' }],
    ['/euro', { title: '€' }],
    ['/team', { status: 200 }],
    ['/control-byte', { status: 0, error: 'malformed' }],
    ['/utf8-location', { status: 301, final_url: '/caf%C3%A9' }],
    ['/hang', { status: 0, error: 'timeout', indexability: 'no-response' }],
    ['/closing-download', { status: 200, kind: 'resource' }],
    ['/live', { status: 200, error: null }],
    ['/ping', { status: 204, indexability: 'other-status' }],
    ['/refresh', { status: 200, indexability: 'redirect', redirect_to: '/gone' }],
    ['/bomb', { status: 200, error: 'too-large' }],
    ['/huge', { status: 200, error: 'too-large' }],
    ['/many-links', { error: 'too-many-links' }],
    ['/nested', { error: 'too-deeply-nested' }],
    [`/hop/${LIMITS.redirectHops + 1}`, { status: null, not_crawled: 'redirect-limit' }],
  ])('%s has its named outcome', (path, row) => {
    expect(result.row(path)).toMatchObject(row);
  });

  test('only what is really broken is reported as broken', () => {
    expect(result.flagged('response/malformed')).toEqual(['/control-byte']);
    expect(result.flagged('response/timeout')).toEqual(['/hang']);
    expect(result.flagged('response/connection-failed')).toEqual(['/not-gzip', '/reset']);
    expect(result.flagged('response/internal-4xx')).toEqual(['/gone']);
    expect(result.flagged('redirects/loop')).toEqual([]);
    expect(result.flagged('redirects/broken-target')).toEqual(expect.arrayContaining(['/hop/0', '/refresh']));
    expect(result.evidence('links/broken-internal', '/')?.match(/(?<=” )\S+(?=:)/g)).toEqual([
      '/hang',
      '/not-gzip',
      '/refresh',
      '/reset',
    ]);
  });

  test('home is one row, and an overlong URL is never sent', () => {
    expect(result.urls.filter(({ depth }) => depth === 0).map(({ url }) => url)).toEqual(['/']);
    expect(site.paths(/xxx/)).toEqual([]);
    expect(result.urls.filter((row) => row.not_crawled === 'too-long')).toHaveLength(1);
  });
});

describe('HTTPS', () => {
  const routes = {
    '/': `<img src="http://127.0.0.1:1/a.png"><img src="/a.png">${links('http://127.0.0.1:1/', '/styled', '/upgraded', '/clean')}`,
    '/styled': '<link rel=stylesheet href=/a.css>',
    '/a.css': { type: 'text/css', body: 'a{background:url(http://127.0.0.1:1/b.png)}' },
    '/upgraded': {
      headers: { 'content-security-policy': 'upgrade-insecure-requests' },
      body: '<img src="http://127.0.0.1:1/a.png">',
    },
    '/clean': links('http://127.0.0.1:1/'),
  };
  const run = async (chain: Parameters<typeof serveSecurely>[1], ...flags: string[]) => {
    const site = await serveSecurely(routes, chain);
    const file = scratch();
    const args = ['audit', site.url, '--out', file, '--no-limit', '--no-external', ...flags];
    const output = await spawnCli(args, { env: { NODE_EXTRA_CA_CERTS: site.root } }).done;
    return { ...output, site, result: await read(file) };
  };

  test('uses HTTP/2 and finds mixed content', async () => {
    const { site, result } = await run('complete');
    expect(site.hits.every(({ headers }) => headers[':scheme'] === 'https')).toBe(true);
    expect(result.flagged('security/mixed-content')).toEqual(['/', '/styled']);
    expect([...result.flagged('security/cert'), ...result.flagged('security/incomplete')]).toEqual([]);
    expect(result.outcome('security/certificate-expiring')?.kind).toBe('ran');
  });

  test('a missing intermediate is its own finding, and the site is still read', async () => {
    const { result } = await run('incomplete');
    expect(result.flagged('security/incomplete-chain')).toEqual(['/']);
    expect(result.flagged('security/certificate-invalid')).toEqual([]);
    expect(result.fetched).toHaveLength(4);
  });

  test('a self-signed certificate stops the audit until it is trusted', async () => {
    const refused = await run('self-signed');
    expect([refused.code, refused.site.hits.length]).toEqual([1, 0]);
    expect(refused.stderr).toContain('--trust-certificate');
    expect(refused.result.flagged('security/certificate-invalid')).toEqual(['/']);
    expect((await run('self-signed', '--trust-certificate')).result.fetched).toHaveLength(4);
  });
});

test('every request goes through the proxy', async () => {
  const site = await serve({ '/': links('/a'), '/a': 'A' });
  let relayed = 0;
  const proxy = createServer((request, response) => {
    relayed++;
    const upstream = connect(site.port, '127.0.0.1');
    upstream.write(`GET ${new URL(request.url ?? '').pathname} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n`);
    if (response.socket) upstream.pipe(response.socket);
  });
  const result = await audit(site.url, {}, { proxy: `127.0.0.1:${(await listen(proxy)).port}` });
  expect(result.fetched).toEqual(['/', '/a']);
  expect(relayed).toBe(site.hits.length);
});

test('a public site cannot aim Sitewalk at a private address, by number or by name', async () => {
  const guard = new AddressGuard(async (name) => [
    { address: name === 'public.test' ? '203.0.113.5' : '10.0.0.5', family: 4 },
  ]);
  await guard.admit('public.test');
  expect(
    ['127.0.0.1', '[::1]', '[::ffff:7f00:1]', '169.254.0.9', '192.168.1.1', 'a.localhost'].filter(
      (host) => !guard.refuses(host),
    ),
  ).toEqual([]);
  const lookUp = (name: string) =>
    new Promise((resolve) => guard.lookup(name, {}, (error, address) => resolve(error?.code ?? address)));
  expect([await lookUp('public.test'), await lookUp('inner.test')]).toEqual(['203.0.113.5', 'PRIVATE_ADDRESS']);
});

test.each([
  ['120', 120_000],
  ['Sun, 06 Nov 1994 08:49:47 GMT', 10_000],
  ['Sunday, 06-Nov-94 08:49:47 GMT', 10_000],
  ['Sun Nov  6 08:49:47 1994', 10_000],
  ['Sun, 06 Nov 1994 08:00:00 GMT', 0],
  ['soon', null],
])('Retry-After: %s', (value, ms) => {
  const response = { headers: { 'retry-after': [value] } } as unknown as Response;
  expect(retryAfterMs(response, Date.parse('1994-11-06T08:49:37Z'))).toBe(ms);
});
