/** What is kept of a page's main text. The text itself is not stored. */
export interface TextProfile {
  words: number;
  /** Equal for identical texts; 0 for a text with no words. */
  hash: number;
  /** Equal for texts that differ only in their numbers, as the pages of an empty calendar do. */
  shape: number;
  sketch: Uint8Array;
}

/** One-permutation MinHash of the 3-word shingles: a byte a bin, 0 for an empty bin. */
export const SKETCH_BINS = 256;

const [OTHER, SPACE, LETTER, DIGIT, UNSPACED] = [1, 2, 3, 4, 5];
/** A class from `letter` on is part of a word. */
export const CharacterClass = { letter: LETTER, digit: DIGIT };
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const UNSPACED_RUN = new RegExp(`${UNSPACED_SCRIPT.source}{1,500}`, 'gu');

// Filled as characters are met: a regular expression a character would be far too slow.
const classes = new Uint8Array(0x10000);
const lowerCase = new Uint16Array(0x10000);

function learn(code: number): number {
  const char = String.fromCharCode(code);
  lowerCase[code] = char.toLowerCase().charCodeAt(0);
  if (/\s/.test(char)) classes[code] = SPACE;
  else if (/\p{N}/u.test(char)) classes[code] = DIGIT;
  else if (!/[\p{L}\p{M}]/u.test(char)) classes[code] = OTHER;
  else classes[code] = UNSPACED_SCRIPT.test(char) ? UNSPACED : LETTER;
  return classes[code] as number;
}

export const getCharacterClass = (code: number): number => classes[code] || learn(code);
/** Valid once `getCharacterClass` has seen `code`. */
export const getLowerCase = (code: number): number => lowerCase[code] as number;

let segmenter: Intl.Segmenter | undefined;

function spaceOut(text: string): string {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  const words = segmenter;
  return text.replace(UNSPACED_RUN, (run) => ` ${Array.from(words.segment(run), (part) => part.segment).join(' ')} `);
}

export function mix(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

const smallest = new Int32Array(SKETCH_BINS);
const EMPTY = 0x7fffffff;

/** `onWord` gets a hash of each lower-cased word. */
export function profileText(source: string, onWord?: (hash: number) => void): TextProfile {
  let text = source;
  if (/[^\0-\u02ff]/.test(text)) {
    text = text.normalize();
    if (/[\u0e00-\u109f\u1780-\u19ff\u2e80-\ud7ff\uff66-\uff9f]/.test(text)) text = spaceOut(text);
  }
  smallest.fill(EMPTY);
  let words = 0;
  let word = 0;
  let wordClass = 0;
  let previous = 0;
  let beforePrevious = 0;
  let shape = 0;
  let exactLow = 0;
  let exactHigh = 0;
  let afterSpace = true;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32;
    const kind = getCharacterClass(code);
    if (kind !== SPACE) {
      exactLow = (Math.imul(exactLow, 0x01000193) + code) | 0;
      afterSpace = false;
    } else if (!afterSpace) {
      exactHigh = mix(exactHigh + exactLow);
      afterSpace = true;
    }
    if (kind >= LETTER) {
      word = (Math.imul(word, 0x2c1b3c6d) + (lowerCase[code] as number)) | 0;
      wordClass |= kind === DIGIT ? 3 : 1;
    } else if (wordClass !== 0) {
      onWord?.(word);
      if (wordClass === 1) shape = (Math.imul(shape, 31) + word) | 0;
      if (++words >= 3) {
        const shingle = mix(Math.imul(beforePrevious, 0x9e3779b1) + Math.imul(previous, 0x7feb352d) + word);
        const bin = shingle & (SKETCH_BINS - 1);
        if (shingle >>> 8 < (smallest[bin] as number)) smallest[bin] = shingle >>> 8;
      }
      beforePrevious = previous;
      previous = word;
      word = 0;
      wordClass = 0;
    }
  }
  const sketch = new Uint8Array(SKETCH_BINS);
  for (let bin = 0; bin < SKETCH_BINS; bin++) {
    if (smallest[bin] !== EMPTY) sketch[bin] = 1 + ((smallest[bin] as number) % 255);
  }
  // 53 bits, so that the hash stays an exact JavaScript number.
  const hash = words === 0 ? 0 : (exactLow >>> 11) * 2 ** 32 + (exactHigh >>> 0);
  return { words, hash, shape, sketch };
}

/** The estimated Jaccard index of two texts, from their sketches. */
export function similarity(a: Uint8Array, b: Uint8Array): number {
  let used = 0;
  let equal = 0;
  for (let bin = 0; bin < SKETCH_BINS; bin++) {
    if (a[bin] === 0 && b[bin] === 0) continue;
    used++;
    if (a[bin] === b[bin]) equal++;
  }
  return used === 0 ? 0 : equal / used;
}
