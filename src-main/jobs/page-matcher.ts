import type { Confidence } from '../../src-shared/jobs.ts';
import { mix, SKETCH_BINS } from '../page/text-profile.ts';
import { inSlices } from '../store/turns.ts';

/** What is known of a page or a linked file, on either side of a move. */
export interface Described {
  /** With its query. */
  path: string;
  title: string;
  /** Equal for the same text, or for files of the same type and size; 0 if there is nothing to compare. */
  hash: number;
  sketch: Uint8Array | null;
}

/** Each from 0 to 1. `text` is null where either side has no text of its own. */
export interface Likeness {
  target: number;
  text: number | null;
  title: number;
  slug: number;
  score: number;
}

export interface Match {
  confidence: Confidence;
  best?: Likeness;
  second?: Likeness;
}

/** A key that more pages than this share picks none of them out. */
const MAX_BUCKET = 24;
/** Texts that are 40% alike agree on three bins 6% of the time, so 85 such bands miss one pair in 250. */
const BAND_BINS = 3;
const MIN_OWN_BINS = 6;
const FAMILY = { share: 0.05, size: 16 };
const SURE = { text: 0.2, textAlone: 0.3, lead: 0.1 };
const LIKELY = { score: 0.3, lead: 0.05 };
const LEAST_SCORE = 0.15;

const wordsOf = (text: string) => [
  ...new Set(
    text
      .toLowerCase()
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .match(/\p{L}+|\p{N}+/gu),
  ),
];

function slugOf(path: string): string[] {
  const [folder = '', query = ''] = path.split('?');
  const last =
    folder
      .replace(/\/(index|default)\.\w+$/i, '')
      .split('/')
      .findLast(Boolean) ?? '';
  const values = [
    ...new URLSearchParams(`slug=${last.replace(/\.(s?html?|php|aspx?|jsp|cfm)$/i, '')}&${query}`).values(),
  ];
  return wordsOf(values.join(' '));
}

const hashOf = (text: string) => [...text].reduce((hash, char) => mix(hash + (char.codePointAt(0) as number)), 0);

interface Profile extends Described {
  titleWords: string[];
  slugWords: string[];
}

/** One site's pages. Words that most of its titles have, such as its name, are left out, since a move may change them. */
async function profilesOf(pages: Described[]): Promise<Profile[]> {
  const profiles: Profile[] = [];
  const counts = new Map<string, number>();
  await inSlices(
    pages.length,
    (index) => {
      const page = pages[index] as Described;
      const titleWords = wordsOf(page.title);
      for (const word of titleWords) counts.set(word, (counts.get(word) ?? 0) + 1);
      profiles.push({ ...page, titleWords, slugWords: slugOf(page.path) });
    },
    1_024,
  );
  const usual = Math.max(5, pages.length * 0.7);
  for (const profile of profiles)
    profile.titleWords = profile.titleWords.filter((word) => (counts.get(word) as number) < usual);
  return profiles;
}

/** Numbers that like pages tend to share, and unlike ones seldom do. */
function keysOf({ sketch, hash, titleWords, slugWords }: Profile): number[] {
  const keys = [titleWords.join(), slugWords.join(), ...titleWords, ...slugWords].filter(Boolean).map(hashOf);
  if (hash) keys.push(mix(hash));
  for (let bin = 0; sketch && bin + BAND_BINS <= SKETCH_BINS; bin += BAND_BINS) {
    const band = (sketch[bin] as number) | ((sketch[bin + 1] as number) << 8) | ((sketch[bin + 2] as number) << 16);
    if (band !== 0) keys.push(mix(band | (bin << 24)));
  }
  return keys;
}

/** The new pages by key, in one sorted array: a map would take a kilobyte or two for each page. */
async function indexPages(pages: Profile[]) {
  const SHELVES = 256;
  const INDEXES = 2 ** 24;
  const shelves = Array.from({ length: SHELVES }, (): number[] => []);
  await inSlices(
    pages.length,
    (index) => {
      for (const key of new Set(keysOf(pages[index] as Profile)))
        shelves[key & (SHELVES - 1)]?.push((key >>> 8) * INDEXES + index);
    },
    256,
  );
  const sorted: Float64Array[] = [];
  await inSlices(SHELVES, (at) => sorted.push(Float64Array.from(shelves[at]?.splice(0) ?? []).sort()), 2);
  return (key: number): number[] => {
    const shelf = sorted[key & (SHELVES - 1)] as Float64Array;
    const least = (key >>> 8) * INDEXES;
    let [low, high] = [0, shelf.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((shelf[middle] as number) < least) low = middle + 1;
      else high = middle;
    }
    if ((shelf[low + MAX_BUCKET] ?? Infinity) < least + INDEXES) return [];
    const found: number[] = [];
    for (; (shelf[low] ?? Infinity) < least + INDEXES; low++) found.push((shelf[low] as number) - least);
    return found;
  };
}

/** How alike two sets of words are, where a word counts the less the more pages have it. */
async function wordComparerFor(pages: Profile[]) {
  const counts = new Map<string, number>();
  await inSlices(
    pages.length,
    (index) => {
      const { titleWords, slugWords } = pages[index] as Profile;
      for (const word of new Set([...titleWords, ...slugWords])) counts.set(word, (counts.get(word) ?? 0) + 1);
    },
    1_024,
  );
  const weigh = (list: string[]) =>
    list.reduce((sum, word) => sum + Math.log((pages.length + 2) / (counts.get(word) ?? 1)), 0);
  return (a: string[], b: string[]): number => {
    const shared = weigh(a.filter((word) => b.includes(word)));
    return shared === 0 ? 0 : shared / (weigh(a) + weigh(b) - shared);
  };
}

/** Says for a bin and a value whether few enough pages have it that it is not the whole site's boilerplate. */
async function rarityAmong(pages: Profile[]) {
  const counts = new Int32Array(SKETCH_BINS * 256);
  await inSlices(
    pages.length,
    (index) => {
      const { sketch } = pages[index] as Profile;
      for (let bin = 0; sketch && bin < SKETCH_BINS; bin++) (counts[bin * 256 + (sketch[bin] as number)] as number)++;
    },
    512,
  );
  // By chance alone, one page in 255 has a given value in a bin.
  const chance = pages.length / 255;
  const most = 6 + 2 * chance + 5 * Math.sqrt(chance);
  return (bin: number, value: number) => value !== 0 && (counts[bin * 256 + value] as number) <= most;
}

function agreement(a: Uint8Array, b: Uint8Array | null, bins: number[]): number {
  let equal = 0;
  for (let at = 0; b && at < bins.length; at++) if (a[bins[at] as number] === b[bins[at] as number]) equal++;
  return equal / bins.length;
}

/** How much of a page's own text each candidate has. Text that a family of candidates shares picks none of them out. */
function textComparerFor(page: Profile, candidates: Profile[], isRare: (bin: number, value: number) => boolean) {
  const { sketch, hash } = page;
  if (!sketch) return (other: Profile) => (other.sketch ? 0 : null);
  const rare = [...sketch.keys()].filter((bin) => isRare(bin, sketch[bin] as number));
  const family = candidates
    .map((other) => ({ other, share: agreement(sketch, other.sketch, rare) }))
    .filter(({ share }) => share > FAMILY.share)
    .sort((a, b) => b.share - a.share)
    .slice(0, FAMILY.size);
  const own = rare.filter((bin) => family.filter(({ other }) => other.sketch?.[bin] === sketch[bin]).length <= 2);
  return (other: Profile) =>
    !other.sketch
      ? 0
      : own.length < MIN_OWN_BINS
        ? null
        : other.hash === hash
          ? 1
          : agreement(sketch, other.sketch, own);
}

function likenessOf(page: Profile, other: Profile, parts: Omit<Likeness, 'score'>): Likeness {
  const { title, slug } = parts;
  const isFile = !page.sketch && !other.sketch;
  const text = isFile && page.hash !== 0 && page.hash === other.hash && slug > 0.99 ? 1 : parts.text;
  const score = text === null ? 0.45 * title + (isFile ? 0.6 : 0.3) * slug : 0.6 * text + 0.25 * title + 0.15 * slug;
  return { ...parts, text, score };
}

/** The same page under a second address is no rival for its target. */
const isCopy = (page: Profile, other?: Profile) =>
  page.hash !== 0 && other?.hash === page.hash && other.title === page.title;

type Ranking = Pick<Match, 'best' | 'second'>;

/** `rival` is the best score that another old page has with the same target. */
function confidenceOf({ best, second }: Ranking, rival: number): Confidence {
  if (!best || best.score < LEAST_SCORE) return 'none';
  const lead = best.score - Math.max(second?.score ?? 0, rival);
  const { text, title, slug } = best;
  const isNamedAlike = text === null ? title > 0.99 && slug > 0.99 : text >= SURE.text && Math.max(title, slug) > 0.99;
  if (isNamedAlike && lead >= SURE.lead) return 'high';
  if (text !== null && text >= SURE.textAlone && lead >= SURE.lead && (second?.text ?? 0) < text / 2) return 'high';
  return best.score >= LIKELY.score && lead >= LIKELY.lead ? 'medium' : 'low';
}

/** For each old page, the new pages most like it, and how sure that is. */
export async function matchPages(oldPages: Described[], newPages: Described[]): Promise<Match[]> {
  const [old, now] = [await profilesOf(oldPages), await profilesOf(newPages)];
  const all = [...old, ...now];
  const [lookUp, compareWords, isRare] = [await indexPages(now), await wordComparerFor(all), await rarityAmong(all)];
  const byPath = new Map(now.map(({ path }, index) => [path, index]));
  /** For each new page, the two best scores that any old pages have with it. */
  const claims = now.map(() => ({ first: 0, by: -1, second: 0 }));
  const found: Ranking[] = [];
  await inSlices(
    old.length,
    (index) => {
      const page = old[index] as Profile;
      const candidates = new Set([...keysOf(page).flatMap(lookUp), ...[byPath.get(page.path) ?? []].flat()]);
      const compareText = textComparerFor(
        page,
        [...candidates].map((target) => now[target] as Profile),
        isRare,
      );
      const ranked = [...candidates]
        .map((target) => {
          const other = now[target] as Profile;
          const [title, slug] = [
            compareWords(page.titleWords, other.titleWords),
            compareWords(page.slugWords, other.slugWords),
          ];
          return likenessOf(page, other, { target, text: compareText(other), title, slug });
        })
        .sort((a, b) => b.score - a.score || a.target - b.target);
      for (const { target, score } of ranked) {
        const claim = claims[target] as (typeof claims)[number];
        if (isCopy(page, old[claim.by])) continue;
        claim.second = Math.max(claim.second, Math.min(claim.first, score));
        if (score > claim.first) Object.assign(claim, { first: score, by: index });
      }
      found.push({ best: ranked[0], second: ranked[1] });
    },
    32,
  );
  return found.map((match, index) => {
    const claim = claims[match.best?.target ?? -1];
    const [page, holder] = [old[index] as Profile, old[claim?.by ?? -1]];
    const holds = holder === page || isCopy(page, holder);
    return { ...match, confidence: confidenceOf(match, (holds ? claim?.second : claim?.first) ?? 0) };
  });
}
