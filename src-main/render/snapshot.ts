import type { BrowserFacts } from '../page/facts.ts';

// What passes between Sitewalk and its script inside a page.

export interface StepRequest {
  /** Timers due within this long after load are waited for. */
  budgetMs: number;
  /** Whether the page's clock may jump ahead to its next timer. */
  maySkip: boolean;
  /** Take the page as it is. */
  isLast: boolean;
  isMobile: boolean;
}

export interface Snapshot extends Pick<BrowserFacts, 'scriptErrors' | 'mobile' | 'oversizedImages' | 'vitals'> {
  dom: string;
}

export interface ContentSummary {
  title: string;
  heading: string;
  textLength: number;
}

/** The global under which the script answers. */
export interface Agent {
  /** Null while the page has more to do. */
  step(request: StepRequest): Promise<Snapshot | null>;
  summariseContent(): ContentSummary;
  /** While suspended, no timer fires, and the time does not count towards any. */
  suspendTimers(isSuspended: boolean): void;
  /** Stops the page's timers for good. Returns whether it has stored something that only the browser can clear. */
  freeze(): boolean;
  vitals?(): BrowserFacts['vitals'];
}
