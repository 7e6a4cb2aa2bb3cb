import { quote, when } from './check.ts';

const WIDE =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/gu;

/** Counts characters, and East Asian wide ones twice, since they take twice the room in a search result. */
export function lengthIs(isFaulty: (length: number) => boolean, texts: string[]): string[] {
  const text = texts.find(Boolean);
  if (!text) return [];
  const length = /^[ -~]*$/.test(text) ? text.length : [...text.replace(WIDE, '..')].length;
  return when(isFaulty(length), `${length} characters: ${quote(text)}`);
}
