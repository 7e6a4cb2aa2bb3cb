/** Browsers cap an element's height, Firefox at about 17 million pixels. Longer tables scroll in proportion. */
const MAX_HEIGHT = 8_000_000;
const SPARE_ROWS = 8;

export interface RowWindow {
  first: number;
  /** One past the last row to draw. */
  end: number;
  /** Empty pixels before and after the drawn rows. */
  above: number;
  below: number;
}

/** Which of `total` rows to draw in a view of `viewHeight` pixels, and where. */
export function rowWindow(total: number, rowHeight: number, viewHeight: number, scrollTop: number): RowWindow {
  const trueHeight = total * rowHeight;
  const height = Math.min(trueHeight, MAX_HEIGHT);
  const range = Math.max(0, height - viewHeight);
  const scrolled = Math.min(Math.max(0, scrollTop), range);
  const trueScrolled = range === 0 ? 0 : (scrolled / range) * (trueHeight - viewHeight);
  const skipped = Math.round(trueScrolled - scrolled);

  const first = Math.max(Math.ceil(skipped / rowHeight), Math.floor(trueScrolled / rowHeight) - SPARE_ROWS);
  const wanted = Math.ceil((trueScrolled + viewHeight) / rowHeight) + SPARE_ROWS;
  const end = Math.min(total, wanted, Math.floor((height + skipped) / rowHeight));
  return { first, end, above: first * rowHeight - skipped, below: height + skipped - end * rowHeight };
}

/** The scroll position nearest to `scrollTop` at which a row is in view. */
export function scrollTopFor(
  index: number,
  total: number,
  rowHeight: number,
  viewHeight: number,
  scrollTop: number,
): number {
  const trueRange = total * rowHeight - viewHeight;
  if (trueRange <= 0) return 0;
  const scale = (Math.min(total * rowHeight, MAX_HEIGHT) - viewHeight) / trueRange;
  const [least, most] = [
    Math.ceil(((index + 1) * rowHeight - viewHeight) * scale),
    Math.floor(index * rowHeight * scale),
  ];
  return Math.min(most, Math.max(least, scrollTop));
}
