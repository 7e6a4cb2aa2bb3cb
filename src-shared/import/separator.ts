import { URL_HEADING } from './addresses.ts';

const SEPARATORS = ['\t', ';', ',', '|'];

/** Names a column of URLs more loosely than `URL_HEADING`: one word, or a few with a word for URL among them. */
const LONE_HEADING =
  /^[\p{L}\p{M}_-]+$|^(?=.{1,40}$)[^,;|\t]*(url|link|lien|enlace|add?ress|direcci|indirizz|p[aá]g(e|ina)|seite)[^,;|\t]*$/iu;

const unquoted = (cell: string) => cell.replace(/^[\s"]+|(?<![\s"])[\s"]+$/g, '');

/** Commas and semicolons are also part of URLs, so one counts as the separator only on good evidence. */
export function separatorOf(lines: string[], isUrl: (cell: string) => boolean): string {
  const hasUrl = (line: string) => line.split(/[\t,;|]/).some((cell) => isUrl(unquoted(cell)));
  const first = lines.findIndex(hasUrl);
  const above = lines.slice(0, Math.max(first, 0));
  const rows = lines.filter(hasUrl).map((line) => line.replace(/"[^"]*"/g, '""').replace(/^ +| +$/g, ''));
  // Under the heading of a single column, the number in `/item/red-mug,1042` is no second cell.
  const hasLoneHeading = LONE_HEADING.test(unquoted(above.at(-1) ?? ''));
  const isInHeader = (separator: string) =>
    above.some(
      (line) => line.includes(separator) && line.split(separator).some((cell) => URL_HEADING.test(unquoted(cell))),
    );
  // As a row of one bare URL never does: it begins with something else, or goes on with words, a number or a URL.
  const hasCells = (row: string, separator: string) => {
    const [head = '', ...rest] = row.split(separator);
    return (
      !isUrl(head) ||
      rest.some(
        (cell) =>
          /^\s*https?:\/\/|\s(?!https?:)/.test(cell) ||
          cell === '""' ||
          (!hasLoneHeading && !head.includes('?') && /^[\d.,%]*$/.test(cell)),
      )
    );
  };
  const dividesRows = (separator: string) =>
    rows.every((row) => row.includes(separator)) &&
    (separator === '\t' || above.at(-1)?.includes(separator) || rows.some((row) => hasCells(row, separator)));
  // In a list of pairs, a row with no second cell may lack the separator too.
  const dividesPairs = (separator: string) =>
    rows.some((row) => !row.includes('?') && row.split(separator).filter((cell) => isUrl(unquoted(cell))).length > 1);
  const isOneColumn =
    URL_HEADING.test(unquoted(above.at(-1) ?? '')) &&
    rows.every(
      (row) => row === '""' || (isUrl(row.split(/[,;|]/, 1)[0] as string) && !/"|[,;|] *https?:\/\//.test(row)),
    );
  if (isOneColumn) return '\t';
  return SEPARATORS.find(isInHeader) ?? SEPARATORS.find(dividesRows) ?? SEPARATORS.find(dividesPairs) ?? '\t';
}
