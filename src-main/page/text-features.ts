import { unescape as decodePercent } from 'node:querystring';
import { pathAndQueryOf } from './references.ts';
import { CharacterClass, getCharacterClass, getLowerCase, mix } from './text-profile.ts';

/** Hashes from which the crawl tells whether a page says anything that no earlier page did. */
export interface TextFeatures {
  /**
   * One for each long phrase, and for each word of a short one, so that a listing that reorders or subsets known items
   * has none of its own. Words that the URL contains are left out. Those of words with a digit are odd, the others even.
   */
  hashes: Int32Array;
  /** Equal for pages whose title and text differ at most in clocks and random tokens. */
  textHash: number;
  /** Equal for pages that also differ in words of their own URLs. */
  echoHash: number;
}

const MAX_FEATURE_COUNT = 1_000;
const MAX_SHORT_PHRASE_WORDS = 6;
/** A word with digits that is this long may be a token or a timestamp. */
const MIN_TOKEN_LENGTH = 10;
const { letter: LETTER, digit: DIGIT } = CharacterClass;
const endsPhrase = new Uint8Array(0x10000);
for (const character of '.,;:!?|/\n·•–—。、，！？') endsPhrase[character.charCodeAt(0)] = 1;

export const isNumericFeature = (hash: number): boolean => (hash & 1) === 1;

/** `onBreak` is called at punctuation, at each of the ascending `breakOffsets`, and at the end. */
function scanWords(
  text: string,
  breakOffsets: number[],
  onWord: (hash: number, hasDigit: boolean, isVolatile: boolean) => void,
  onBreak: () => void,
): void {
  let breakIndex = 0;
  for (let index = 0; index < text.length;) {
    if (breakIndex < breakOffsets.length && (breakOffsets[breakIndex] as number) <= index) {
      breakIndex++;
      onBreak();
      continue;
    }
    const wordStart = index;
    const end =
      breakIndex < breakOffsets.length ? Math.min(breakOffsets[breakIndex] as number, text.length) : text.length;
    let hash = 0;
    let hasDigit = false;
    for (; index < end; index++) {
      const code = text.charCodeAt(index);
      const characterClass = getCharacterClass(code);
      if (characterClass < LETTER) break;
      if (characterClass === DIGIT) hasDigit = true;
      hash = (Math.imul(hash, 0x2c1b3c6d) + getLowerCase(code)) | 0;
    }
    if (index > wordStart) {
      const isVolatile =
        hasDigit && (index - wordStart >= MIN_TOKEN_LENGTH || text[index] === ':' || text[wordStart - 1] === ':');
      onWord(mix(hash), hasDigit, isVolatile);
    }
    if (index < end && endsPhrase[text.charCodeAt(index++)] === 1) onBreak();
  }
  onBreak();
}

/** `breakOffsets` are where a block or a link starts or ends in `text`. */
export function extractTextFeatures(url: string, title: string, text: string, breakOffsets: number[]): TextFeatures {
  const urlWords = new Set<number>();
  const path = pathAndQueryOf(url);
  scanWords(
    path.includes('%') ? `${path} ${decodePercent(path)}` : path,
    [],
    (hash) => urlWords.add(hash),
    () => {},
  );

  const hashes: number[] = [];
  let [textHash, echoHash, phraseHash, phraseLength, volatileCount] = [0, 0, 0, 0, 0];
  let maxShortLength = Number.POSITIVE_INFINITY;
  const phraseWords: number[] = [];
  const addWord = (hash: number, hasDigit: boolean, isVolatile: boolean) => {
    // A page has few clocks and tokens. Past that, such words are its content.
    const isIgnored = isVolatile && ++volatileCount <= 8;
    if (!isIgnored) textHash = (Math.imul(textHash, 31) + hash) | 0;
    if (urlWords.has(hash)) return;
    if (!isIgnored) echoHash = (Math.imul(echoHash, 31) + hash) | 0;
    if (!hasDigit) {
      phraseHash = (Math.imul(phraseHash, 31) + hash) | 0;
      phraseWords[phraseLength++] = hash;
    } else if (hashes.length < MAX_FEATURE_COUNT) hashes.push(hash | 1);
  };
  const endPhrase = () => {
    if (hashes.length < MAX_FEATURE_COUNT) {
      if (phraseLength > maxShortLength) hashes.push(mix(phraseHash) & ~1);
      else for (let index = 0; index < phraseLength; index++) hashes.push((phraseWords[index] as number) & ~1);
    }
    phraseHash = phraseLength = 0;
  };
  // A title is never one phrase, since a listing's title names each of its filters.
  scanWords(title, [], addWord, endPhrase);
  maxShortLength = MAX_SHORT_PHRASE_WORDS;
  scanWords(text, breakOffsets, addWord, endPhrase);
  return { hashes: Int32Array.from(hashes), textHash: mix(textHash), echoHash: mix(echoHash) };
}
