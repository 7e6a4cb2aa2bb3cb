import { links, words } from '../support/site.ts';
import { type Cases, crumb, moved, noindex, offer, schema, status, to } from './cases.ts';
import { tag } from './pages.ts';

export const CORE_CASES: Cases = {
  'response/internal-4xx': { fires: [status(404), status(410), status(403)], silent: [moved('/gone')] },
  'response/internal-5xx': { fires: [status(500), status(522)], silent: [status(404)] },
  'response/bot-wall': { fires: [{ status: 403, headers: { 'cf-mitigated': 'challenge' } }], silent: [status(403)] },
  'response/soft-404': {
    fires: [
      { title: tag.title('Page not found'), text: 'Sorry' },
      { h1: '<h1>404</h1>', text: 'Oops' },
    ],
    silent: [
      { title: tag.title('How to fix 404 not found errors') },
      { title: tag.title('Peugeot 404'), text: 'A car' },
    ],
  },
  'redirects/chain': { fires: [moved('/moved')], silent: [moved('/ok'), moved('/loop-a')] },
  'redirects/loop': { fires: [moved('/loop-a')], silent: [moved('/moved')] },
  'redirects/broken-target': { fires: [moved('/gone')], silent: [moved('/ok'), moved('/loop-a')] },
  'redirects/bad-location': {
    fires: [status(301), moved('http://')],
    silent: [moved('../../../../ok'), moved('mailto:a@b.test')],
  },
  'redirects/temporary': {
    fires: [moved('/ok', 302), moved('/ok', 307)],
    silent: [moved('/ok', 308), moved('/noindex', 302)],
  },
  'redirects/refresh': {
    fires: [{ head: '<meta content="2;URL=\'/ok\'" http-equiv="Refresh">' }, { headers: { refresh: '0; url=/ok' } }],
    silent: [
      { head: '<meta http-equiv="refresh" content="60">' },
      { head: '<noscript><meta http-equiv="refresh" content="0;url=/ok"></noscript>' },
    ],
  },
  'links/broken-internal': {
    fires: [to('/gone'), to('/moved-to-gone'), { ...noindex, ...to('/gone') }],
    silent: [to('/ok', '/private/gone', '/wall')],
  },
  'links/broken-fragment': {
    fires: [to('/ok#nowhere'), to('#nowhere'), to('/moved#nowhere')],
    silent: [
      to(
        '/ok#here',
        '/ok#caf%C3%A9',
        '/ok#old',
        '/moved#here',
        '#',
        '#top',
        '#/route',
        '#!x',
        '#:~:text=a',
        '/gone#x',
        '/file.pdf#page=2',
      ),
    ],
  },
  'links/to-redirect': { fires: [to('/moved')], silent: [to('/moved-to-gone')] },
  'links/malformed': {
    fires: [to('https://'), to('www.example.test'), to('help@example.com')],
    silent: [to('mailto:help@example.com', 'tel:1', ' /ok\n')],
  },
  'indexability/noindex': {
    fires: [noindex, { head: tag.robots('NONE', 'Googlebot') }, { headers: { 'x-robots-tag': 'googlebot: noindex' } }],
    silent: [
      { head: `${tag.robots('noindex', 'bingbot')}${tag.robots('max-image-preview:none')}<!-- ${noindex.head} -->` },
      { headers: { 'x-robots-tag': 'otherbot: noindex, nofollow' } },
    ],
  },
  'indexability/head-cut-short': {
    fires: [{ head: '<div></div>' }],
    silent: [{ head: '<noscript><img src="/a.png"></noscript>' }, { head: '<div></div>', canonical: '' }],
  },
  'indexability/html-truncated': {
    fires: [{ extra: `<!--${' '.repeat(2_100_000)}-->` }],
    silent: [{ extra: `<!--${' '.repeat(1_900_000)}-->` }],
  },
  'canonical/to-non-200': {
    fires: [{ canonical: tag.canonical('/gone') }, { canonical: tag.canonical('/moved') }],
    silent: [{ canonical: tag.canonical('/private/gone') }],
  },
  'canonical/conflicting': {
    fires: [{ head: tag.canonical('/ok') }, { headers: { link: '</ok>; rel="canonical"' } }],
    silent: [{ head: tag.canonical('/ok'), canonical: tag.canonical('/x/../ok#a') }],
  },
  'canonical/missing': {
    fires: [{ canonical: '' }],
    silent: [{ canonical: '', headers: { link: '<0>; rel=canonical' } }, { canonical: tag.canonical('') }],
  },
  'canonical/canonicalised': {
    fires: [{ canonical: tag.canonical('/ok') }],
    silent: [{ canonical: tag.canonical('#top') }],
  },
  'canonical/to-noindex': { fires: [{ canonical: tag.canonical('/noindex') }], silent: [noindex] },
  'canonical/outside-head': {
    fires: [{ canonical: '', extra: tag.canonical('/ok') }],
    silent: [{ extra: tag.canonical('0') }],
  },
  'titles/missing': {
    fires: [{ title: '' }, { title: tag.title(' ') }, { title: '', extra: '<svg><title>Cart</title></svg>' }],
    silent: [{ title: '', ...noindex }],
  },
  'titles/duplicate': {
    fires: [{ title: tag.title('Shoes') }, { title: tag.title(' SHOES') }],
    silent: [{ title: tag.title('Hats') }, { title: tag.title('Hats'), ...noindex }],
  },
  'titles/multiple': {
    fires: [{ head: tag.title('Second') }],
    silent: [{ extra: '<svg><title>Cart</title></svg><template><title>T</title></template>' }],
  },
  'titles/too-long': {
    fires: [{ title: tag.title('a'.repeat(61)) }, { title: tag.title('語'.repeat(31)) }],
    silent: [{ title: tag.title('&eacute;'.repeat(60)) }],
  },
  'descriptions/missing': {
    fires: [{ description: '<meta property="og:description" content="A">' }, { description: tag.description('') }],
    silent: [{ description: '<meta NAME="Description" content="A">' }, { description: tag.robots('nosnippet') }],
  },
  'descriptions/duplicate': {
    fires: [{ description: tag.description('Same') }, { description: tag.description('same') }],
    silent: [{ description: '' }, { description: '' }],
  },
  'descriptions/too-long': {
    fires: [{ description: tag.description('a'.repeat(161)) }],
    silent: [{ description: tag.description('b'.repeat(160)) }],
  },
  'headings/h1-missing': {
    fires: [{ h1: '' }, { h1: '<h1> </h1>' }],
    silent: [{ h1: '<h1></h1><h1>Guide</h1>' }, { h1: '<h1><img alt="Logo" src="/a.png"></h1>' }],
  },
  'content/empty': {
    fires: [{ h1: '', text: '' }],
    silent: [
      { h1: '', text: '<img alt="" src="/a.png">' },
      { h1: '', text: '<div id="root"></div><script>1</script>' },
    ],
  },
  'content/thin': {
    fires: [{ text: words('thin', 100) }],
    silent: [{ text: '<form>Name</form>' }, { h1: '<h1>Not found</h1>', text: '' }],
  },
  'duplicates/exact': {
    fires: [
      { h1: '', text: words('twin') },
      { h1: '', text: `<b>${words('twin')}</b>\n` },
    ],
    silent: [
      { h1: '', text: words('copy') },
      { h1: '', text: words('copy'), ...noindex },
    ],
  },
  'duplicates/near': {
    fires: [{ text: words('near', 300) }, { text: words('near', 290) }],
    silent: [
      { text: words('far', 300) },
      { text: words('far', 200) },
      { h1: '', text: words('same') },
      { h1: '', text: words('same') },
    ],
  },
  'images/alt-missing': {
    fires: [{ extra: '<img src="/a.png">' }],
    silent: [
      {
        extra:
          '<img src="/a.png" alt><img src="/a.png" role="none"><img src="/a.png" aria-hidden="true"><img src="/a.png" width=1 height=1>',
      },
    ],
  },
  'images/broken': {
    fires: [
      { extra: '<img src="/gone.png">' },
      { extra: '<img srcset="/a.png 1x, /gone.png 2x">' },
      { extra: '<img src="/ok">' },
    ],
    silent: [
      { extra: '<img src="data:image/gif;base64,AA" srcset="/w_40,q_70/a.png 40w, /a.png 80w">' },
      { head: '<base href="/">', extra: '<img src="a.png">' },
    ],
  },
  'images/heavy': {
    fires: [{ extra: '<img src="/big.png">' }],
    silent: [{ extra: `<img src="/a.png">${links('/big.png')}` }],
  },
  'resources/broken': {
    fires: [
      { head: '<script src="/gone.js"></script>' },
      { head: '<link rel=stylesheet href="/fonts.css">' },
      { extra: '<iframe src="/gone"></iframe>' },
    ],
    silent: [
      { head: '<link rel=preconnect href="/gone"><link rel=dns-prefetch href="/gone"><script src="/a.js"></script>' },
    ],
  },
  'resources/blocked': {
    fires: [{ head: '<script src="/private/app.js"></script>' }],
    silent: [{ head: '<script src="/private/analytics.js"></script>', extra: '<img src="/private/a.png">' }],
  },
  'hreflang/no-return': {
    fires: [{ head: tag.hreflang('de', '/ok') }],
    silent: [
      { head: tag.hreflang('de', '1') + tag.hreflang('en', '0') },
      { headers: { link: '<0>; rel=alternate; hreflang=en' } },
      { head: tag.hreflang('de', '/noindex') },
    ],
  },
  'hreflang/invalid-code': {
    fires: ['en-UK', 'en_US', 'jp', 'es-419', 'de-EU'].map((code) => ({ head: tag.hreflang(code, '') })),
    silent: [
      {
        head: ['EN-gb', 'zh-Hant-TW', 'uk', 'x-default', 'nb-NO', 'tl'].map((code) => tag.hreflang(code, '')).join(''),
      },
    ],
  },
  'hreflang/to-non-200': {
    fires: [{ head: tag.hreflang('de', '/moved') }, { head: tag.hreflang('de', '/gone') }],
    silent: [{ head: tag.hreflang('x-default', '/moved') + tag.hreflang('de', '/ok') }],
  },
  'hreflang/to-non-indexable': {
    fires: [{ head: tag.hreflang('de', '/noindex') }, { head: tag.hreflang('de', '/private/de') }],
    silent: [{ head: tag.hreflang('de', '/gone') }],
  },
  'structured-data/invalid-json': {
    fires: [{ head: tag.jsonLd('{"a":1,}') }],
    silent: [{ head: `${tag.jsonLd('[]')}<script type="application/json">{,</script>` }],
  },
  'structured-data/no-context': {
    fires: [{ head: tag.jsonLd({ '@type': 'Thing' }) }, schema({ name: 'A' })],
    silent: [schema({ '@graph': [{ '@type': 'Thing' }, { '@id': '#a', name: 'A' }] })],
  },
  'structured-data/missing-required': {
    fires: [
      schema({ '@type': 'Product', name: 'A' }),
      schema({ '@type': 'Product', name: 'A', offers: { '@type': 'Offer' } }),
      schema({ '@graph': [{ '@type': 'Restaurant', name: 'A' }] }),
      schema({ '@type': 'BreadcrumbList', itemListElement: [crumb(1), crumb(2)] }),
      { extra: '<div itemscope itemtype="https://schema.org/Recipe"><b itemprop="name">Soup</b></div>' },
    ],
    silent: [
      schema({
        '@type': 'Product',
        name: 'A',
        offers: offer,
        aggregateRating: { '@type': 'AggregateRating', ratingValue: 4, reviewCount: 2 },
      }),
      schema({
        '@graph': [
          { '@type': 'Product', '@id': '#p', name: 'A' },
          { '@id': '#p', offers: { '@id': '#o' } },
          { '@id': '#o', ...offer },
        ],
      }),
      schema({
        '@type': 'Review',
        author: 'A',
        reviewRating: { ratingValue: 5 },
        itemReviewed: { '@type': 'Product', name: 'B' },
      }),
      schema({ '@type': 'BreadcrumbList', itemListElement: [crumb(1, '/'), crumb(2)] }),
      schema({ '@type': 'Product', '@id': 'https://elsewhere.test/#p' }),
      {
        extra:
          '<div vocab="https://schema.org/" typeof="Dataset"><b property="name">A</b><i property="description">B</i></div>',
      },
    ],
  },
  'social/og-missing': {
    fires: [{ social: '<meta property="og:title" content="A">' }],
    silent: [{ social: '', ...noindex }],
  },
  'performance/uncompressed': {
    fires: [{ plain: true }, { head: '<script src="/big.js"></script>' }],
    silent: [{ plain: true, text: '' }, { extra: '<img src="/big.png">' }],
  },
  'performance/slow-response': { fires: [{ delayMs: 900 }], silent: [{ delayMs: 10 }] },
  'mobile/viewport-missing': {
    fires: [{ viewport: '' }],
    silent: [{ viewport: '<link rel="alternate" media="(max-width: 640px)" href="/ok">' }],
  },
  'rendering/app-shell': {
    fires: [{ h1: '', text: '<div id="root"></div><script src="/a.js"></script>' }],
    silent: [{ extra: '<div id="root"></div><script src="/a.js"></script>' }],
  },
};
