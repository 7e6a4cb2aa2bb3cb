import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { plantFaults } from './faults.ts';
import { buildShop, htmlOf, type ShopFile } from './shop.ts';

/** Serves the sample shop on loopback. */
export async function serveSampleShop(): Promise<{ url: string; close(): void }> {
  const shop = buildShop();
  const listed = plantFaults(shop);
  const server = createServer(({ url = '/' }, response) => {
    const page = shop.pages.get(url);
    const file: ShopFile = page
      ? { content: htmlOf(page, origin) }
      : (shop.files.get(url) ?? { status: 404, content: '<h1>Not found</h1>' });
    const { status = 200, type = 'text/html', location, content = '' } = file;
    const isText = typeof content === 'string';
    response.writeHead(status, {
      'content-type': type,
      'cache-control': type === 'text/html' ? 'no-cache' : 'max-age=604800',
      ...(isText && { 'content-encoding': 'gzip' }),
      ...(location && { location }),
    });
    response.end(isText ? gzipSync(content) : content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  shop.files.set('/robots.txt', {
    type: 'text/plain',
    content: `User-agent: *\nDisallow: /account\n\nUser-agent: PerplexityBot\nDisallow: /\n\nSitemap: ${origin}/sitemap.xml\n`,
  });
  shop.files.set('/sitemap.xml', {
    type: 'application/xml',
    content: `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${listed.map((path) => `<url><loc>${origin}${path}</loc></url>`).join('')}</urlset>`,
  });
  return { url: `${origin}/`, close: () => server.close().closeAllConnections() };
}
