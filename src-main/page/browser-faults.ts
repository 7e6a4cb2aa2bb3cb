import { DEFAULT_THRESHOLDS, type Thresholds } from '../../src-shared/thresholds.ts';
import type { BrowserFacts } from './facts.ts';

const percent = (share: number) => `${Math.round(share * 100)}%`;

/** The faults that only a browser sees, each as lines of evidence. Checks report them, and `auto` keeps Chrome for them. */
export const BROWSER_FAULTS = {
  scriptErrors: ({ scriptErrors }) => scriptErrors,
  overflow: ({ mobile }, { maxOverflowPx }) =>
    mobile && mobile.overflowPx > maxOverflowPx ? [`${mobile.overflowPx} px wider than the screen`] : [],
  smallText: ({ mobile }, { maxSmallTextPercent }) =>
    mobile && mobile.smallTextShare * 100 > maxSmallTextPercent
      ? [`${percent(mobile.smallTextShare)} of the text is under 12 px`]
      : [],
  overlay: ({ mobile }) => (mobile?.overlay ? [mobile.overlay] : []),
  heavy: ({ transferredBytes }, { maxPageKb }) =>
    transferredBytes > maxPageKb * 1000 ? [`${(transferredBytes / 1e6).toFixed(1)} MB transferred`] : [],
  oversizedImages: ({ oversizedImages }) =>
    oversizedImages.map(
      ({ url, naturalWidth, shownWidth }) => `${url} is ${naturalWidth} px wide, shown at ${shownWidth} px`,
    ),
} satisfies Record<string, (facts: BrowserFacts, limits: Thresholds) => string[]>;

export const hasBrowserFault = (facts: BrowserFacts): boolean =>
  Boolean(facts.violations?.length) ||
  Object.values(BROWSER_FAULTS).some((find) => find(facts, DEFAULT_THRESHOLDS).length > 0);
