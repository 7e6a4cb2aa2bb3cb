/** Lists are built and URLs sorted in memory, so no more rows than this are worked on at once. */
export const PART_ROWS = 200_000;

/** Conditions on `spot` that divide so many rows, spread over so many spots, into such parts. The last one is open-ended. */
export function spotRanges(rows: number, spots: number): string[] {
  const count = Math.ceil(rows / PART_ROWS);
  const bound = (part: number) => (part === count ? 2 ** 31 - 1 : Math.ceil((spots * part) / count));
  return Array.from({ length: count }, (_, part) => `spot > ${bound(part)} AND spot <= ${bound(part + 1)}`);
}
