import { LRUCache } from 'lru-cache';
import { isNumericFeature, type TextFeatures } from '../../page/text-features.ts';
import { HashSet } from './hash-set.ts';

/** How much of a page's text no earlier page had. Stored. */
export const Novelty = {
  /** The same text as over `MAX_MIRROR_COPIES` earlier pages. */
  frequentCopy: -2,
  /** The same text as an earlier page. */
  copy: 0,
  /** The same but for the words of its own URL. */
  echo: 1,
  /** Known phrases in another order or selection, or with a few other numbers. */
  variant: 2,
  newText: 3,
} as const;
export type Novelty = (typeof Novelty)[keyof typeof Novelty];

/** What is stored with a page, so that a resumed crawl has the same index. */
export type NoveltyRecord = [novelty: Novelty, textHash: number, echoHash: number, ...featureHashes: number[]];

/** Fewer new numbers than this may be a date, a counter or a result range. */
const MIN_NEW_NUMBERS = 5;
/** Features are forgotten after two generations without a use, which at worst makes a page count as new. */
const GENERATION_SIZE = 500_000;
const MAX_STORED_FEATURES = 100_000;
/** Mirrors and untranslated locales repeat a page up to about this often. */
const MAX_MIRROR_COPIES = 100;

/** The text that the crawl has seen, in bounded memory. */
export class NoveltyIndex {
  private readonly textHashes = new HashSet();
  private readonly echoHashes = new HashSet();
  private readonly storedFeatures = new HashSet();
  private readonly copyCounts = new LRUCache<number, number>({ max: 50_000 });
  private features = new HashSet();
  private olderFeatures = new HashSet();

  /** With `storesFeatures`, for pages that may belong to a trap, the record holds the features not yet stored. */
  addPage({ hashes, textHash, echoHash }: TextFeatures, storesFeatures: boolean): NoveltyRecord {
    let score = 0;
    for (const hash of hashes) if (this.addFeature(hash)) score += isNumericFeature(hash) ? 1 : MIN_NEW_NUMBERS;
    const record: NoveltyRecord = [this.addHashes(textHash, echoHash, score >= MIN_NEW_NUMBERS), textHash, echoHash];
    if (storesFeatures && this.storedFeatures.size < MAX_STORED_FEATURES) {
      for (const hash of hashes) if (this.storedFeatures.add(hash)) record.push(hash);
    }
    return record;
  }

  restorePage([novelty, textHash, echoHash, ...hashes]: NoveltyRecord): Novelty {
    this.addHashes(textHash, echoHash, false);
    for (const hash of hashes) {
      this.addFeature(hash);
      this.storedFeatures.add(hash);
    }
    return novelty;
  }

  addHashes(textHash: number, echoHash: number, hasNewFeatures: boolean): Novelty {
    const [isNewText, isNewEcho] = [this.textHashes.add(textHash), this.echoHashes.add(echoHash)];
    if (!isNewText) {
      const copyCount = (this.copyCounts.get(textHash) ?? 0) + 1;
      this.copyCounts.set(textHash, copyCount);
      return copyCount > MAX_MIRROR_COPIES ? Novelty.frequentCopy : Novelty.copy;
    }
    if (!isNewEcho) return Novelty.echo;
    return hasNewFeatures ? Novelty.newText : Novelty.variant;
  }

  private addFeature(hash: number): boolean {
    if (this.features.size >= GENERATION_SIZE) [this.olderFeatures, this.features] = [this.features, new HashSet()];
    return this.features.add(hash) && !this.olderFeatures.has(hash);
  }
}
