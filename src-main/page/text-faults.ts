import type { Mark } from './facts.ts';

const PATTERNS: [mark: Mark, pattern: RegExp, least: number][] = [
  ['dummyText', /lorem ipsum/gi, 1],
  ['templateLeaks', /\{\{[^{}]{1,80}\}\}|%%\w[^%\s]{0,80}%%|\[object Object\]/g, 1],
  [
    'errorOutput',
    /Fatal error:|Traceback \(most recent call last\)|SQLSTATE\[|Error establishing a database connection|Exception in thread/g,
    1,
  ],
  // UTF-8 read as Windows-1252 and encoded again. "Ã" before a capital is Portuguese, and "Ã " is "à".
  ['garbled', /\ufffd|Ã[\u00a1-\u00bf\u0178\u0153\u2013\u201e]|â€[\u2122\u0153\u009d\u201c\u201d\u02dc\u00a6]/g, 3],
];

/** Nearly every page has none, and one scan says so. */
const ANY =
  /[Ll]orem [Ii]psum|LOREM|\{\{|%%|\[object |Fatal error:|Traceback \(|SQLSTATE\[|Error establishing|Exception in thread|[\ufffdÃ]|â€/;

/** What betrays a fault in the text, with a few words around it. A sample in `codeText` is only a quotation. */
export function textFaults(text: string, codeText: string, isAllCode: () => boolean): [Mark, string][] {
  if (!ANY.test(text)) return [];
  return PATTERNS.flatMap(([mark, pattern, least]): [Mark, string][] => {
    const found = [...text.matchAll(pattern)];
    // A bare stack trace is often sent as one `pre`.
    const quoted = mark === 'errorOutput' && found.length > 0 && isAllCode() ? [] : [...codeText.matchAll(pattern)];
    if (found.length - quoted.length < least) return [];
    const { index = 0, 0: match = '' } =
      found.find(([part]) => !quoted.some(([other]) => other === part)) ?? found[0] ?? {};
    return [[mark, text.slice(Math.max(0, index - 25), index + match.length + 60)]];
  });
}

export const hasTemplateLeak = (text: string): boolean =>
  textFaults(text, '', () => false).some(([mark]) => mark === 'templateLeaks');
