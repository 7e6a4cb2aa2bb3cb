import { links, range, words } from '../support/site.ts';
import { type Cases, moved, noindex, offer, schema, status, to } from './cases.ts';
import { type Parts, tag } from './pages.ts';

const head = (html: string): Parts => ({ head: html });
const body = (html: string): Parts => ({ extra: html });
const robots = (content: string, name?: string) => head(tag.robots(content, name));
const canonical = (href: string): Parts => ({ canonical: tag.canonical(href) });
const title = (text: string): Parts => ({ title: tag.title(text) });
const description = (text: string): Parts => ({ description: tag.description(text) });
const alternates = (...pairs: [string, string][]) =>
  head(pairs.map(([code, href]) => tag.hreflang(code, href)).join(''));
const social = (name: string, content: string): Parts => ({ social: `<meta property="${name}" content="${content}">` });
const product = (more: object) => schema({ '@type': 'Product', name: 'A', offers: { ...offer, ...more } });
const rating = (more: object) => schema({ '@type': 'Thing', subjectOf: { '@type': 'Rating', ...more } });
const scripts = (attribute: string) =>
  head(
    range(3)
      .map((index) => `<script src="/a.js?${index}" ${attribute}></script>`)
      .join(''),
  );
const one = (fires: Parts | Parts[], silent: Parts | Parts[]) => ({ fires: [fires].flat(), silent: [silent].flat() });

export const FURTHER_CASES: Cases = {
  'response/unusual-status': one(status(203), status(200)),
  'response/wrong-type': one(
    { type: 'text/plain' },
    { type: 'text/plain', headers: { 'content-disposition': 'attachment' } },
  ),
  'redirects/to-home': one(
    range(5).map(() => moved('/')),
    moved('/ok'),
  ),
  'links/to-canonicalised': one(to('/copy'), body('<a href="/copy" rel="nofollow">Copy</a>')),
  'links/local-address': one(
    [to('http://192.168.1.5/'), body('<img src="file:///a.png">'), to('C:\\docs')],
    to('http://localhost:1/', 'http://203.0.113.5/'),
  ),
  'links/uncrawlable': one(
    [
      body(`<b onclick="location.href='/ok'">Go</b>`),
      body('<span href="/ok">Go</span>'),
      body('<a routerlink="/ok">Go</a>'),
      to(`javascript:location='/ok'`),
    ],
    [
      body(`<b onclick="location='/ok'">Go</b>${links('/ok')}`),
      body('<svg><use href="/a.png#x"/></svg><b onclick="toggle()">Open</b>'),
    ],
  ),
  'links/nofollow-internal': one(
    body('<a href="/ok" rel="nofollow">Fine</a>'),
    body('<a href="/noindex" rel="nofollow">Out</a>'),
  ),
  'links/dead-end': one({ menu: links('#top') }, {}),
  'links/empty-anchor': one(body('<a href="/ok"><i></i></a>'), [
    body(`<a href="/ok"></a>${links('/ok')}`),
    body('<a href="/ok" aria-label="Fine"></a><a href="/clean"><svg><title>Clean</title></svg></a>'),
  ]),
  'links/generic-anchor': one(body('<a href="/ok">Read more »</a>'), body(`<a href="/ok">here</a>${links('/ok')}`)),
  'indexability/nofollow': one(robots('nofollow'), robots('noindex, nofollow')),
  'indexability/conflicting-directives': one(
    { ...robots('index'), headers: { 'x-robots-tag': 'noindex' } },
    head(tag.robots('index') + tag.robots('noindex', 'bingbot')),
  ),
  'indexability/unknown-directive': one(
    [robots('no-index'), robots('max-snippet:many'), robots('unavailable_after: soon')],
    robots('index, follow, noodp, noai, max-snippet: -1, max-image-preview:large'),
  ),
  'indexability/expiring': one(
    robots('unavailable_after: 25 Jun 2010 15:00:00 PST'),
    robots('unavailable_after: 2999-01-01T10:00:00Z'),
  ),
  'indexability/noindex-file': one(
    { type: 'application/pdf', headers: { 'x-robots-tag': 'noindex' } },
    { type: 'application/pdf' },
  ),
  'indexability/noscript-in-head': one(head('<noscript><img src="/a.png"></noscript>'), [
    head('<noscript><style></style></noscript>'),
    { ...head('<noscript><img></noscript>'), canonical: '' },
  ]),
  'indexability/bad-base': one(
    [head('<base href="http://">'), head('<base href="/"><base href="/other/">')],
    head('<base target="_top"><base href="/">'),
  ),
  'canonical/to-blocked': one(canonical('/private/a'), canonical('/ok')),
  'canonical/chain': one(canonical('/copy'), [canonical('1'), canonical('0')]),
  'canonical/loop': one([canonical('1'), canonical('0')], canonical('0')),
  'canonical/invalid': one(
    [canonical(''), canonical('file:///a'), { canonical: '<link rel="canonical" href="/ok" hreflang="en">' }],
    { canonical: '<link rel="canonical" href="0" id="c" data-a>' },
  ),
  'canonical/fragment': one(canonical('0#a'), canonical('0')),
  'canonical/relative': one(canonical('0'), {}),
  'canonical/external': one(canonical('http://127.0.0.1:1/'), canonical('/ok')),
  'canonical/with-noindex': one({ ...noindex, ...canonical('/ok') }, noindex),
  'canonical/unlike-target': one(canonical('/ok'), [
    { ...canonical('/ok'), text: words('/ok') },
    { ...canonical('/ok'), text: 'Short' },
  ]),
  'titles/too-short': one(title('Red shoes'), [title('Untitled'), title('Red shoes, on sale')]),
  'titles/placeholder': one(
    [title('React App'), title('| The Shop'), title('Boots -')],
    [title('Home cooking'), { ...title('Index'), h1: '<h1>Index</h1>' }],
  ),
  'descriptions/multiple': one(head(tag.description('Other')), head('<meta name="twitter:description" content="A">')),
  'descriptions/too-short': one(description('c'.repeat(49)), description('d'.repeat(50))),
  'descriptions/repeats-title': one(
    { ...title('Blue hats'), ...description('blue HATS') },
    { ...title('Green hats'), ...description('Green caps') },
  ),
  'headings/h1-multiple': one(body('<h1>Second</h1>'), body('<h1 hidden>Second</h1><h1></h1>')),
  'headings/h1-duplicate': one([{ h1: '<h1>Shop</h1>' }, { h1: '<h1>shop</h1>' }], [{ h1: '' }, { h1: '' }]),
  'headings/level-skipped': one(body('<h3>Deep</h3>'), [
    body('<h2>A</h2><h3>B</h3><h2>C</h2>'),
    { h1: '<h3>First</h3>', menu: '<h6>Menu</h6>' },
  ]),
  'headings/no-subheadings': one({ text: words('long', 1_100) }, { text: `<h2>Part</h2>${words('parted', 1_100)}` }),
  'content/dummy-text': one(body('Lorem ipsum dolor'), [
    body('<code>lorem ipsum</code>'),
    { ...body('Lorem ipsum'), ...title('What lorem ipsum means') },
  ]),
  'content/template-leak': one(
    [title('Buy {{name}} here today'), description('%%excerpt%%')],
    body('{{ name }} <code>[object Object]</code>'),
  ),
  'content/error-output': one(
    [body('<b>Fatal error:</b> out of memory'), { text: '<pre>Traceback (most recent call last): File "a.py"</pre>' }],
    body('<article><pre>Traceback (most recent call last)</pre></article>'),
  ),
  'content/charset-missing': one({ type: 'text/html', ...body('é') }, [
    { type: 'text/html' },
    { type: 'text/html', ...body('é'), ...head('<meta charset="utf-8">') },
  ]),
  'content/garbled': one(body('cafÃ© crÃ¨me brÃ»lÃ©e'), [body('SÃO PAULO, NÃO, IRMÃ'), body('<code>Ã© Ã¨ Ã»</code>')]),
  'content/lang-faulty': one(
    [{ lang: '' }, { lang: ' lang="en_US"' }, { lang: ' lang="english"' }],
    [{ lang: ' lang="es-419"' }, { lang: ' lang="EN-gb"' }],
  ),
  'images/alt-useless': one(
    [body('<img src="/a.png" alt="IMG_12.jpg">'), body('<img src="/a.png" alt="Photo">')],
    body('<img src="/a.png" alt="Photo of a hat">'),
  ),
  'images/no-dimensions': one(
    body('<img src="/a.png" width="5" style="max-height:5px">'),
    body('<img src="/a.png" width="5" style="height:5px"><img src="/a.png" style="aspect-ratio:1">'),
  ),
  'images/old-format': one(
    body('<img src="/big.png">'),
    body('<picture><source type="image/avif" srcset="/a.png"><img src="/big.png"></picture>'),
  ),
  'images/not-indexable': one(
    [body('<img src="/private/a.png">'), { ...robots('noimageindex'), ...body('<img src="/a.png">') }],
    body('<img src="/private/a.png" width=1 height=1>'),
  ),
  'images/lazy-no-source': one(
    body('<img data-src="/a.png">'),
    body('<img data-src="/a.png"><noscript><img src="/a.png"></noscript>'),
  ),
  'resources/redirected': one(body('<img src="/moved.png">'), body('<img src="/moved-to-gone">')),
  'resources/wrong-type': one(
    [head('<link rel=stylesheet href="/a.js">'), head('<script src="/ok"></script>')],
    head('<link rel=stylesheet href="/a.css"><script src="/gone"></script>'),
  ),
  'resources/truncated': one(head('<script src="/huge.js"></script>'), to('/huge.js')),
  'resources/loaded-twice': one(
    head('<script src="/a.js"></script>'.repeat(2)),
    head(
      '<link rel=stylesheet href="/a.css"><link rel=stylesheet href="/a.css" media=print><link rel=preload as=style href="/a.css">',
    ),
  ),
  'hreflang/no-self': one(alternates(['de', '/ok']), alternates(['de', '/ok'], ['en', '0'])),
  'hreflang/code-conflict': one(alternates(['de', '/ok'], ['DE', '0']), alternates(['de', '0'], ['de-AT', '0'])),
  'hreflang/code-disagrees': {
    fires: [alternates(['de', '../../../silent/hreflang/code-disagrees/0'])],
    silent: [alternates(['fr', '0'], ['x-default', '1']), alternates(['fr', '0'], ['en', '1'])],
  },
  'hreflang/relative': one(alternates(['en', '0']), alternates(['en', '{origin}/ok'])),
  'hreflang/ignored-tag': one(
    [body(tag.hreflang('de', '/ok')), head('<link rel=alternate hreflang=de media=print href=/ok>')],
    body('<a hreflang=de href=/ok>Deutsch</a>'),
  ),
  'hreflang/on-canonicalised': one(
    { ...alternates(['en', '0']), ...canonical('/ok') },
    { ...alternates(['en', '/ok']), ...canonical('/ok') },
  ),
  'hreflang/no-x-default': one(alternates(['en', '0'], ['de', '/ok']), [
    alternates(['en', '0']),
    alternates(['en', '1'], ['x-default', '1']),
  ]),
  'hreflang/lang-mismatch': one(alternates(['de', '0']), alternates(['en-AU', '0'])),
  'structured-data/unknown-type': one(schema({ '@type': 'product' }), [
    schema({ '@type': 'Restaurant' }),
    head(tag.jsonLd({ '@context': 'https://example.test/', '@type': 'Gadget' })),
  ]),
  'structured-data/unknown-property': one(product({ prize: 5 }), [
    schema({ '@type': 'SearchAction', 'query-input': 'q', name: 'A' }),
    schema({ '@type': ['Product', 'Book'], isbn: '1', sku: '2' }),
    schema({ '@type': 'Gadget', size: 1 }),
  ]),
  'structured-data/missing-recommended': one(
    schema({ '@type': 'BlogPosting', headline: 'A' }),
    schema({ '@type': 'Organization', name: 'A', url: '/', logo: '/a.png' }),
  ),
  'structured-data/invalid-value': one(
    [
      product({ price: '€5' }),
      product({ priceCurrency: 'EURO' }),
      product({ availability: 'in stock' }),
      product({ priceValidUntil: '31/01/2999' }),
    ],
    product({
      price: '5.50',
      priceCurrency: 'EUR',
      availability: 'InStock',
      priceValidUntil: '2999-01-31T10:00+01:00',
    }),
  ),
  'structured-data/rating-out-of-range': one(rating({ ratingValue: 9 }), [
    rating({ ratingValue: '9', bestRating: 10 }),
    rating({ ratingValue: '90%' }),
  ]),
  'structured-data/repeated-key': one(
    head(tag.jsonLd('{"a":1,"b":{"c":1},"a":2}')),
    head(tag.jsonLd('[{"a":"\\"a\\":"},{"a":{"a":1}}]')),
  ),
  'structured-data/expired': one(
    product({ priceValidUntil: '2020-01-01' }),
    product({ priceValidUntil: '2999-01-01', validThrough: '2020-01-01' }),
  ),
  'structured-data/broken-url': one(
    schema({ '@type': 'Thing', image: { url: '{origin}/gone.png' } }),
    schema({ '@type': 'Thing', image: { '@id': '{origin}/gone.png' } }),
  ),
  'structured-data/no-rich-result': one(
    [schema({ '@type': 'FAQPage' }), schema({ '@type': 'Store', aggregateRating: {} })],
    schema({ '@type': 'Store', url: 'https://other.test/', aggregateRating: {} }),
  ),
  'social/og-image-broken': one(
    [social('og:image', '/a.png'), social('twitter:image', '{origin}/gone.png'), social('og:image', '{origin}/ok')],
    {},
  ),
  'social/og-image-unfit': one(social('og:image', '{origin}/small.png'), social('twitter:image', '{origin}/small.png')),
  'social/og-url-mismatch': one(social('og:url', '{origin}/'), social('og:url', '0')),
  'social/card-invalid': one(social('twitter:card', 'large'), social('twitter:card', 'summary')),
  'performance/render-blocking': one(scripts(''), scripts('defer')),
  'performance/large-dom': one(body('<i></i>'.repeat(3_001)), body(`<svg>${'<g></g>'.repeat(3_001)}</svg>`)),
  'mobile/viewport-fixed': one(
    { viewport: '<meta name=viewport content="width=980">' },
    { viewport: '<meta name=viewport content="initial-scale=1">' },
  ),
  'mobile/alternate-faulty': one(
    [head('<link rel=amphtml href=/ok>'), head('<link rel=alternate media="(max-width: 640px)" href=/gone>')],
    [head('<link rel=amphtml href=1>'), canonical('0')],
  ),
  'pagination/no-next-link': one(head('<link rel=next href=/noindex>'), {
    ...head('<link rel=next href=/noindex>'),
    ...to('/noindex'),
  }),
  'pagination/fragment-pages': one(body('<a href="#page=2">2</a>'), body('<a href="#page2">2</a><b id=page2></b>')),
  'pagination/rel-faulty': one(
    [head('<link rel=next href=/gone>'), head('<link rel=next href=1>')],
    [head('<link rel=next href=1>'), head('<link rel=prev href=0>')],
  ),
  'ai-search/snippet-blocked': one(
    [robots('max-snippet:20'), { text: `<p data-nosnippet>${words('secret')}</p>` }],
    [robots('max-snippet:-1'), robots('max-snippet:160')],
  ),
  'ai-search/bing-answers-limited': one(
    [robots('noarchive'), robots('nocache', 'bingbot')],
    [robots('noarchive', 'googlebot'), { headers: { 'cache-control': 'no-cache' } }],
  ),
};
