import type { TextFeatures } from '../../page/text-features.ts';
import { mix } from '../../page/text-profile.ts';
import type { Frontier, Job } from '../frontier.ts';
import {
  canContinue,
  createFamily,
  creditFamily,
  FAMILY_RULES,
  type Family,
  type FamilyKind,
  isFilterKind,
  renewAllowance,
} from './families.ts';
import { HashSet } from './hash-set.ts';
import { Novelty, NoveltyIndex, type NoveltyRecord } from './novelty.ts';
import {
  areInSameFamily,
  countRepeats,
  getSignature,
  getUrlPattern,
  getUrlSpace,
  hasGrown,
  hasPageNumber,
  haveSamePath,
  isDated,
  isDerivedFrom,
} from './url-patterns.ts';

const MIN_RUN = 3;

/** No real site has these, so they end a chain of unproductive pages at once. */
const MAX_REPEATS = 3;
const MAX_GROWTH_RUN = 24;
/** Ends families that each yield only the other's numbered pages. */
const MAX_RUN_WITHOUT_TEXT = 20_000;
/** Ends a relative link on pages with random text. */
const MAX_REPEATS_WITH_TEXT = 5;
/** A month leads to a day, and that to an event. */
const CREDITED_ANCESTORS = 3;

/** What a URL answered: a page of that novelty, a file that is not HTML, or neither. */
export type Outcome = Novelty | 'file' | 'redirect' | 'failure';

/** For a response without a parsed page. */
export const getOutcome = (status: number): Outcome =>
  status === 200 ? 'file' : status >= 300 && status < 400 ? 'redirect' : 'failure';

/** The columns of a crawled URL's row in `TrapDetector.lineages`. */
const Field = {
  /** Its `Novelty`, or `REDIRECT`. */
  novelty: 0,
  /** Unproductive pages in a row, down to this one. */
  run: 1,
  runWithoutText: 2,
  /** Unproductive pages in a row, each with a longer URL. */
  growthRun: 3,
  /** How many filters it combines; 0 if it was crawled without a referrer. */
  filterCount: 4,
  /** The signature of the URL to which its last filter was applied. */
  baseSignature: 5,
} as const;
const FIELD_COUNT = 6;
const REDIRECT = -1;

/** Tells an endless family of URLs from a large site, by what the family yields. */
export class TrapDetector {
  private readonly noveltyIndex = new NoveltyIndex();
  private readonly signatures = new HashSet();
  private readonly families = new Map<string, Family>();
  /** The family of each suspect that was let through. */
  private readonly familyById = new Map<number, Family>();
  private lineages = new Int32Array(1_024 * FIELD_COUNT);

  constructor(private readonly frontier: Pick<Frontier, 'job' | 'reconsider' | 'skip' | 'isSkipped'>) {}

  get hasDeferredUrls(): boolean {
    return this.families.values().some(canContinue);
  }

  /** Asked as a page leaves the queue. `queued` defers it until `releaseDeferredUrls`. */
  getSkipReason(job: Job): 'trap' | 'queued' | null {
    if (job.parent === 0 || this.familyById.has(job.id) || this.isRedirect(job.parent)) return null;
    const parent = this.frontier.job(job.parent);
    if (this.isPastHardLimit(job, parent)) return 'trap';
    const family = this.findFamily(job, parent);
    if (!family) return null;
    if (family.remaining === 0) {
      family.deferredIds.push(job.id);
      return family.hasYielded ? 'queued' : 'trap';
    }
    family.remaining--;
    this.familyById.set(job.id, family);
    return null;
  }

  /**
   * Call when nothing else is left to crawl. Filters wait for that, so that they get no credit for products that a
   * pager reaches with far fewer requests.
   */
  releaseDeferredUrls(): void {
    for (const family of this.families.values().filter(canContinue)) {
      renewAllowance(family);
      const { deferredIds, remaining } = family;
      for (let count = deferredIds.length, releasedCount = 0; count > 0; count--) {
        const id = deferredIds.shift() as number;
        const isWaiting = this.frontier.isSkipped(id, 'queued');
        if (!isWaiting && !this.frontier.isSkipped(id, 'trap')) continue;
        if (releasedCount++ < remaining) this.frontier.reconsider(id);
        else {
          if (isWaiting) this.frontier.skip(id, 'trap');
          deferredIds.push(id);
        }
      }
    }
  }

  /** The result is stored with the page, and its first element is the page's outcome. */
  measureNovelty(job: Job, features: TextFeatures): NoveltyRecord {
    const mayBeInTrap =
      this.familyById.has(job.id) ||
      (job.parent !== 0 && (job.url.includes('?') || this.get(job.parent, Field.run) > 0));
    return this.noveltyIndex.addPage(features, mayBeInTrap);
  }

  /** `foundIds` are the pages to which `job` is now the shortest path. */
  recordOutcome(job: Job, outcome: Outcome, foundIds: number[]): void {
    const { id, url } = job;
    if (outcome === 'failure') return;
    if (outcome === 'redirect') {
      this.set(id, Field.novelty, REDIRECT);
      return;
    }
    const family = this.findChargedFamily(job);
    const parent = this.findParentPage(job);
    const novelty = outcome === 'file' ? Novelty.variant : outcome;
    const signature = getSignature(url);
    const { filterCount, baseSignature } = this.countFilters(url, signature, parent);
    this.set(id, Field.novelty, novelty);
    this.set(id, Field.filterCount, filterCount);
    this.set(id, Field.baseSignature, baseSignature);
    this.signatures.add(signature);
    if (novelty !== Novelty.newText) {
      this.set(id, Field.run, this.get(parent.id, Field.run) + 1);
      this.set(id, Field.runWithoutText, this.get(parent.id, Field.runWithoutText) + 1);
      if (hasGrown(parent.url, url)) this.set(id, Field.growthRun, this.get(parent.id, Field.growthRun) + 1);
    } else if (family) creditFamily(family);
    if (this.isNewPage(job, parent)) {
      this.creditAncestors(parent);
      // The more pages a site has, the longer are the listings that only sort them.
      this.getFamily('pager').remaining++;
    }
    for (const foundId of foundIds) {
      const found = this.frontier.job(foundId);
      this.signatures.add(getSignature(found.url));
      // The first link to a page that was crawled from a sitemap is a yield. A shorter path to a linked page is not.
      const wasUnlinked = this.get(foundId, Field.filterCount) === 0;
      if (wasUnlinked && this.isNewPage(found, job)) this.creditAncestors(job);
    }
  }

  /** Repeats for a stored response what `getSkipReason` did for its request. Call in the order of the responses. */
  restoreRequest(job: Job): void {
    if (job.parent === 0 || this.isRedirect(job.parent)) return;
    const family = this.findFamily(job, this.frontier.job(job.parent));
    if (!family) return;
    if (family.remaining === 0 && family.hasYielded) renewAllowance(family);
    family.remaining = Math.max(0, family.remaining - 1);
    this.familyById.set(job.id, family);
  }

  restoreNovelty(record: NoveltyRecord): Novelty {
    return this.noveltyIndex.restorePage(record);
  }

  /** For a page stored without a `NoveltyRecord`. Its hashes cannot tell a filtered listing from new text. */
  estimateNovelty(job: Job, textHash: number, textShape: number): Novelty {
    const kind = this.familyById.get(job.id)?.kind;
    return this.noveltyIndex.addHashes(mix(textHash | 0), mix(textShape), !kind || !isFilterKind(kind));
  }

  private isPastHardLimit({ url }: Job, parent: Job): boolean {
    if (this.get(parent.id, Field.runWithoutText) >= MAX_RUN_WITHOUT_TEXT) return true;
    if (url.length <= parent.url.length) return false;
    if (this.get(parent.id, Field.growthRun) >= MAX_GROWTH_RUN) return true;
    return countRepeats(url) > (this.get(parent.id, Field.run) > 0 ? MAX_REPEATS : MAX_REPEATS_WITH_TEXT);
  }

  private findFamily(job: Job, parent: Job): Family | null {
    const kind = this.classifySuspect(job, parent);
    if (!kind) return null;
    // A calendar's many day pages must not use up the allowance of its months.
    if (kind === 'calendar') return this.getFamily(kind, getUrlPattern(job.url));
    // One template serves the pagers of all listings.
    // Frequent copies may have any URL.
    if (kind === 'pager' || kind === 'emptyPager' || kind === 'frequentCopies') return this.getFamily(kind);
    const parentFamily = this.findChargedFamily(parent);
    return parentFamily?.kind === kind ? parentFamily : this.getFamily(kind, getUrlSpace(job.url));
  }

  private getFamily(kind: FamilyKind, key = ''): Family {
    return this.families.getOrInsertComputed(`${kind} ${key}`, () => createFamily(kind));
  }

  private classifySuspect({ url }: Job, parent: Job): FamilyKind | null {
    const run = this.get(parent.id, Field.run);
    const isPast = (kind: FamilyKind) => run >= FAMILY_RULES[kind].minRun;
    if (isPast('calendar') && isDated(url)) {
      // An archive that is reached from years to months to days is finite.
      const continuesCalendar = this.findChargedFamily(parent) || getUrlPattern(url) === getUrlPattern(parent.url);
      if (continuesCalendar) return 'calendar';
    }
    const signature = getSignature(url);
    const isSameListing = signature === getSignature(parent.url);
    if (isSameListing && run === 0) return null;
    const { filterCount } = this.countFilters(url, signature, parent);
    if (filterCount > 2) return 'filterCombinations';
    // In a path, a pair is mostly an item and one of its subpages.
    if (filterCount === 2 && run > 0 && (isSameListing || haveSamePath(url, parent.url))) return 'filterPairs';
    if (run < MIN_RUN) return null;

    const novelty = this.get(parent.id, Field.novelty);
    const isGrowing = hasGrown(parent.url, url);
    const isPager = isSameListing && hasPageNumber(url);
    if (novelty <= Novelty.copy && (isGrowing || haveSamePath(url, parent.url))) return 'copies';
    if (isGrowing && this.get(parent.id, Field.growthRun) >= FAMILY_RULES.growingUrls.minRun) return 'growingUrls';
    const isEcho = novelty <= Novelty.echo;
    const kind = isPager ? (isEcho ? 'emptyPager' : 'pager') : isEcho ? 'echoes' : 'variants';
    if (isPast(kind)) return kind;
    // Breadth-first order never reaches a long run where each page has several new links.
    return novelty === Novelty.frequentCopy ? 'frequentCopies' : null;
  }

  /**
   * Filters commute: the edit from `parent` to `url` gives a known URL also where the parent's own last edit is left
   * out. The steps of a hierarchy, such as make, model and year, do not.
   */
  private countFilters(url: string, signature: number, parent: Job): { filterCount: number; baseSignature: number } {
    if (parent.id === 0) return { filterCount: 0, baseSignature: signature };
    const parentSignature = getSignature(parent.url);
    const [parentCount, parentBase] = [
      this.get(parent.id, Field.filterCount),
      this.get(parent.id, Field.baseSignature),
    ];
    if (signature === parentSignature) return { filterCount: parentCount, baseSignature: parentBase };
    const commutes = this.signatures.has((parentBase + signature - parentSignature) | 0);
    const filterCount = commutes ? parentCount + 1 : haveSamePath(url, parent.url) ? Math.max(1, parentCount) : 1;
    return { filterCount, baseSignature: parentSignature };
  }

  /** Whether a crawled URL is a yield of `parent`: it has new text, or is a distinct item such as a numbered product. */
  private isNewPage({ id, url }: Job, parent: Job): boolean {
    const novelty = this.get(id, Field.novelty);
    if (parent.id === 0 || novelty <= Novelty.copy) return false;
    if (novelty === Novelty.newText) return true;
    if (this.get(parent.id, Field.run) === 0 || this.get(id, Field.filterCount) > 1) return false;
    if (isDated(url) || areInSameFamily(parent.url, url) || isDerivedFrom(parent.url, url)) return false;
    const pattern = getUrlPattern(url);
    return this.listAncestors(parent).every((ancestor) => getUrlPattern(ancestor.url) !== pattern);
  }

  private creditAncestors(parent: Job): void {
    this.set(parent.id, Field.run, 0);
    this.set(parent.id, Field.growthRun, 0);
    if (this.familyById.size === 0) return;
    for (const ancestor of this.listAncestors(parent)) {
      const family = this.findChargedFamily(ancestor);
      if (family) creditFamily(family);
    }
  }

  /** Starts with `page` itself. */
  private listAncestors(page: Job): Job[] {
    const ancestors: Job[] = [];
    for (let job = page; job.id !== 0 && ancestors.length < CREDITED_ANCESTORS; job = this.findParentPage(job))
      ancestors.push(job);
    return ancestors;
  }

  /** The URL that was linked to: `job` itself, or the start of the redirects that lead to it. */
  private findLinkTarget(job: Job): Job {
    let target = job;
    // Bounded, since redirects may loop.
    for (let count = 0; count < 20 && this.isRedirect(target.parent); count++)
      target = this.frontier.job(target.parent);
    return target;
  }

  private findParentPage(job: Job): Job {
    return this.frontier.job(this.findLinkTarget(job).parent);
  }

  private findChargedFamily(job: Job): Family | undefined {
    return this.familyById.get(this.findLinkTarget(job).id);
  }

  private isRedirect(id: number): boolean {
    return this.get(id, Field.novelty) === REDIRECT;
  }

  private get(id: number, field: number): number {
    return this.lineages[id * FIELD_COUNT + field] ?? 0;
  }

  private set(id: number, field: number, value: number): void {
    if (id * FIELD_COUNT >= this.lineages.length) {
      const previous = this.lineages;
      this.lineages = new Int32Array(id * 2 * FIELD_COUNT);
      this.lineages.set(previous);
    }
    this.lineages[id * FIELD_COUNT + field] = value;
  }
}
