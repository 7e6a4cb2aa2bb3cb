import { madeUpWords, seeded } from '../support/random.ts';
import { range } from '../support/site.ts';

interface Article {
  path: string;
  title: string;
  text: string[];
}

function pagesOf(articles: Article[], look: string): Record<string, string> {
  const lists = range(Math.ceil(articles.length / 100)).map((at) => articles.slice(at * 100, at * 100 + 100));
  const anchors = (list: { path: string }[]) => list.map(({ path }) => `<a href="${path}">More</a>`).join('');
  const page = (title: string, main: string, nav: string) =>
    `<title>${title} | ${look}</title><nav>${nav}</nav><main><h1>${title}</h1>${main}</main>`;
  return Object.fromEntries([
    ['/', page('Home', '', anchors(lists.map((list) => list[0] as Article)))],
    ...lists.flatMap((list) =>
      list.map(({ path, title, text }, at) => [path, page(title, text.join(' '), at === 0 ? anchors(list) : '')]),
    ),
  ]);
}

/**
 * A site before and after a move in which every URL changes, and a tenth of the words on every page. Pages share a
 * third of their text with all others and a third with their family. Half the slugs and a fifth of the titles are new,
 * and a few pages are dropped while others of their families appear.
 */
export function movedSite(count: number, seed: number) {
  const pick = seeded(seed);
  const vocabulary = madeUpWords(4_000, pick);
  const say = (length: number) => range(length).map(() => vocabulary[pick(pick(4_000) + 1)] as string);
  const terms = say(60);
  const families = range(Math.ceil(count / 10)).map(() => ({ name: say(2).join(' '), text: say(60) }));
  const article = (id: number) => {
    const family = families[id % families.length] as (typeof families)[number];
    return { title: `${family.name} ${say(2).join(' ')}`, text: [...say(30 + pick(150)), ...family.text, ...terms] };
  };
  const slugOf = (title: string) => title.replaceAll(' ', '-');
  const old = range(count).map((id) => {
    const made = article(id);
    return { ...made, path: id % 7 === 0 ? `/item.php?id=${id}` : `/shop/${id % 9}/${slugOf(made.title)}-${id}.html` };
  });
  const truth = new Map<string, string | null>();
  const moved = old.map(({ path, title, text }, id) => {
    const isDropped = id % 100 === 99;
    const kept = {
      title: pick(5) === 0 ? say(4).join(' ') : title,
      text: text.map((word) => (pick(10) === 0 ? (say(1)[0] as string) : word)),
    };
    const made = isDropped ? article(id) : kept;
    const next = { ...made, path: pick(2) ? `/p/${count - id}/` : `/products/${slugOf(made.title)}-${pick(1e6)}` };
    truth.set(path, isDropped ? null : next.path);
    return next;
  });
  return { before: pagesOf(old, 'Old Shop'), after: pagesOf(moved.reverse(), 'The New Shop'), truth };
}
