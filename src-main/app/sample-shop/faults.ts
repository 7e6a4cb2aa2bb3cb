import { addPage, jsonLd, picture, prose, type Shop, type ShopPage } from './shop.ts';

/** Gives the shop the faults that real ones gather over the years. Returns the paths for its sitemap. */
export function plantFaults(shop: Shop): string[] {
  const { pages, files } = shop;
  const page = (path: string) => pages.get(path) as ShopPage;
  const products = (kind: string) =>
    [...pages].filter(([path]) => path.startsWith('/products/') && path.endsWith(`-${kind}`)).map(([, found]) => found);
  const link = (from: ShopPage, path: string, text: string) => {
    from.body += `<p><a href="${path}">${text}</a></p>`;
  };
  const redirect = (path: string, location: string, status = 301) => files.set(path, { status, location });

  // Listed, and linked from nowhere.
  addPage(shop, '/winter-sale', 'Winter sale', prose('sale range'));
  const listed = [...pages.keys()].filter((path) => !path.includes('?') && !path.endsWith('-towel'));

  // Old links, and redirects that piled up.
  for (const boot of products('boot')) link(boot, '/size-guide', 'Size guide');
  link(page('/camping'), '/products/larch-tent', 'Larch tent');
  listed.push('/products/larch-tent');
  link(page('/'), '/sale', 'Sale');
  redirect('/sale', '/offers');
  redirect('/offers', '/camping');
  link(page('/about'), '/stockists', 'Stockists');
  redirect('/stockists', '/shops', 302);
  redirect('/shops', '/stockists', 302);
  link(page('/delivery'), '/track-order', 'Track your order');
  files.set('/track-order', { status: 500, content: '<h1>Something went wrong</h1>' });
  link(page('/returns'), '/delivery#costs', 'Delivery costs');
  link(page('/hiking'), '/products/scree-boot', 'Scree boot');
  addPage(shop, '/products/scree-boot', 'Product not found', '<p>This product has left our range.</p>');

  // Templates that were never finished.
  for (const mug of products('mug')) mug.title = 'Enamel mug | Fernway Outdoor';
  for (const glove of products('glove')) glove.description = '';
  for (const lantern of products('lantern')) lantern.body += '<img src="/images/lantern.svg" width="32" height="24">';
  for (const flask of products('flask')) flask.head = jsonLd({ '@type': 'Product', name: flask.heading });
  for (const [path, later] of pages)
    if (path.startsWith('/clothing/') && path.includes('?')) later.canonical = path.split('?')[0] as string;
  page('/products/ember-stove').head =
    '<script type="application/ld+json">{"@type": "Product", "name": "Ember stove",}</script>';
  page('/products/fjord-paddle').title = '';
  page('/guides/cooking-in-the-wind').heading = '';
  page('/guides/choosing-your-first-tent').title =
    'Choosing your first tent: sizes, seasons, poles and pegs explained | Fernway Outdoor';

  // Pages that search engines are told to leave alone, on purpose and not.
  page('/products/cairn-backpack').head += '<meta name="robots" content="noindex">';
  page('/products/gorse-fleece').canonical = '/products/gorse-fleece-2025';
  link(page('/'), '/account', 'Your account');

  // Copies.
  link(page('/products/alder-tent'), '/products/alder-tent-green', 'Also in green');
  addPage(shop, '/products/alder-tent-green', 'Alder tent in green', page('/products/alder-tent').body);
  link(page('/hiking'), '/walking', 'Walking');
  pages.set('/walking', { ...page('/hiking'), canonical: '/walking' });

  // Files.
  page('/').body += picture('/images/hero.jpg', 'A tent at dawn');
  files.set('/images/hero.jpg', { type: 'image/jpeg', content: Buffer.alloc(1_400_000) });
  files.delete('/images/compass.svg');
  page('/about').head += '<script src="/scripts/reviews.js" defer></script>';

  // An archive that can only be paged through.
  for (let year = 2026, from = page('/guides'); year >= 2021; year--) {
    link(from, `/journal/${year}`, `Journal of ${year}`);
    from = addPage(shop, `/journal/${year}`, `Journal of ${year}`, prose(`range of ${year}`));
    listed.push(`/journal/${year}`);
  }
  return listed;
}
