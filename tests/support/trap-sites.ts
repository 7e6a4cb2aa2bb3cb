/** A page of a generated site: the blocks of its main text, and its links. */
export interface GeneratedPage {
  title: string;
  blocks: string[];
  links: string[];
}

export interface GeneratedSite {
  description: string;
  realPaths: string[];
  /** The most requests that a crawl may take. */
  maxRequests: number;
  /** `path` as requested, with any session id. */
  getPage(path: string): GeneratedPage | undefined;
  removeSessionId(path: string): string;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const createRange = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Mulberry32. The function returns an integer from 0 to `limit - 1`. */
function createRandom(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let value = Math.imul(state ^ (state >>> 15), 1 | state);
    value = (value + Math.imul(value ^ (value >>> 7), 61 | value)) ^ value;
    return ((value ^ (value >>> 14)) >>> 0) % limit;
  };
}

/** A shop with a pager, and by chance filters, a calendar, an endless pager, a relative link and session ids. */
export function generateSite(seed: number): GeneratedSite {
  const random = createRandom(seed);
  const pick = <Item>(...items: Item[]) => items[random(items.length)] as Item;
  const createWord = () => createRange(7).reduce((word) => word + String.fromCharCode(97 + random(26)), '');
  const createSentence = () => createRange(9).map(createWord).join(' ');
  const options = {
    productText: pick('words', 'numbers'),
    productCount: 20 + random(300),
    pagerEnd: pick('finite', 'empty', 'repeats'),
    filters: pick('none', 'query', 'path'),
    calendar: pick('none', 'path', 'query', 'days'),
    session: pick('none', 'none', 'PHPSESSID', 'k', 'matrix', 'segment'),
    noise: pick('none', 'clock', 'related'),
    hasRelativeLink: pick(true, false),
    eventMonth: pick(-1, 1) * (5 + random(150)),
  };
  const products = createRange(options.productCount + 1).map((id) => ({
    path: `/product/${id}`,
    name: options.productText === 'words' ? `${createWord()} ${createWord()}` : `Product ${id}`,
    text: options.productText === 'words' ? createSentence() : `Price ${random(90)}`,
  }));
  // Only the last page of one filter's pager lists it.
  const rareProduct = products.pop() as (typeof products)[number];
  const filterValues = createRange(5).flatMap((name) => createRange(4).map((value) => `${'abcde'[name]}=v${value}`));
  const rareFilter = pick(...filterValues);
  const eventText = createSentence();

  function getListingPath(filters: string[], page: number): string {
    const pager = page > 1 ? [`page=${page}`] : [];
    const [segments, pairs] = options.filters === 'path' ? [filters, pager] : [[], [...filters, ...pager]];
    const path = ['/shop', ...segments.map((filter) => filter.replace('=', '-'))].join('/');
    return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
  }

  function getListing(path: string): GeneratedPage {
    const filters = (path.match(/\b[a-e][=-]v\d/g) ?? []).map((filter) => filter.replace('-', '='));
    const page = Number(/page=(\d+)/.exec(path)?.[1] ?? 1);
    const matches = products.filter((_, id) =>
      filters.every((filter) => ((id >> (filter.charCodeAt(0) - 97)) + Number(filter.at(-1))) % 4 < 2),
    );
    if (filters.join() === rareFilter) matches.push(rareProduct);
    const lastPage = Math.max(1, Math.ceil(matches.length / 10));
    const shownPage = options.pagerEnd === 'repeats' ? Math.min(page, lastPage) : page;
    const shown = matches.slice(shownPage * 10 - 10, shownPage * 10);
    const refinements = filterValues
      .filter((value) => options.filters !== 'none' && !filters.some((filter) => filter[0] === value[0]))
      .map((value) => getListingPath([...filters, value].sort(), 1));
    const next = page < lastPage || options.pagerEnd !== 'finite' ? [getListingPath(filters, page + 1)] : [];
    return {
      title: `Shop ${filters.join(' ')} page ${page}`,
      blocks: [`${matches.length} results`, ...shown.map(({ name }) => name)],
      links: [...refinements, ...next, ...shown.map((product) => product.path)],
    };
  }

  function getMonthPath(offset: number): string {
    const [year, month] = [Math.floor((24_324 + offset) / 12), ((24_324 + offset) % 12) + 1];
    return options.calendar === 'query' ? `/events?year=${year}&month=${month}` : `/events/${year}/${month}`;
  }

  function getCalendarPage(path: string): GeneratedPage {
    const [year = 0, month = 0, day] = (path.match(/\d+/g) ?? []).map(Number);
    const title = `${day ?? ''} ${MONTHS[month - 1]} ${year}`;
    if (day) return { title, blocks: ['No events today'], links: [] };
    const offset = year * 12 + month - 1 - 24_324;
    const days = options.calendar === 'days' ? createRange(28).map((index) => `${path}/${index + 1}`) : [];
    const event = offset === options.eventMonth ? ['/concert'] : [];
    return {
      title,
      blocks: [title, createRange(28).join(' ')],
      links: [getMonthPath(offset - 1), getMonthPath(offset + 1), ...days, ...event],
    };
  }

  function getContent(path: string): GeneratedPage | undefined {
    if (path === '/') {
      const calendar = options.calendar === 'none' ? [] : [getMonthPath(0)];
      return { title: 'Home', blocks: ['Welcome'], links: calendar };
    }
    if (path === '/concert') return { title: 'Concert', blocks: [eventText], links: [] };
    if (path.startsWith('/shop')) return getListing(path);
    if (path.startsWith('/events')) return getCalendarPage(path);
    if (path.startsWith('/help/')) {
      const links = options.hasRelativeLink ? [`${path}faq/`, `${path}terms/`] : [];
      return { title: 'Help', blocks: ['Ask us anything'], links };
    }
    const product = [...products, rareProduct][Number(/^\/product\/(\d+)$/.exec(path)?.[1])];
    return product && { title: product.name, blocks: [product.name, product.text], links: [] };
  }

  function addSessionId(path: string, id: string): string {
    if (options.session === 'none') return path;
    if (options.session === 'segment') return `/(S(${id}))${path}`;
    if (options.session === 'matrix') return path.replace(/\?|$/, `;jsessionid=${id}$&`);
    return `${path}${path.includes('?') ? '&' : '?'}${options.session}=${id}`;
  }

  const removeSessionId = (path: string) => path.replace(/^\/\(S\(\w+\)\)|[;?&](jsessionid|PHPSESSID|k)=\w+/, '');
  const hasFilters = options.filters !== 'none';
  const realPaths = [
    '/',
    '/help/',
    ...[...products, ...(hasFilters ? [rareProduct] : [])].map(({ path }) => path),
    ...(options.calendar === 'none' ? [] : ['/concert']),
  ];
  return {
    description: JSON.stringify({ seed, ...options }),
    realPaths,
    maxRequests:
      realPaths.length +
      200 +
      (hasFilters ? 6_000 : 0) +
      (options.calendar === 'none' ? 0 : 2_500) +
      (options.pagerEnd === 'finite' ? 0 : 2_000) +
      (options.hasRelativeLink ? 300 : 0),
    removeSessionId,
    getPage(path) {
      const page = getContent(removeSessionId(path));
      if (!page) return undefined;
      const related = options.noise === 'related' ? [pick(...products), pick(...products)] : [];
      const clock = options.noise === 'clock' ? [`Generated at ${random(24)}:${random(60)}:${random(60)}`] : [];
      const sessionId = createRange(24).reduce((id) => id + random(16).toString(16), '');
      const links = ['/', '/shop', '/help/', ...page.links, ...related.map((product) => product.path)];
      return {
        title: page.title,
        blocks: [...page.blocks, ...related.map(({ name }) => name), ...clock],
        links: links.map((link) => addSessionId(link, sessionId)),
      };
    },
  };
}
