import { mix, SKETCH_BINS, similarity } from '../page/text-profile.ts';
import { breathe, inSlices } from '../store/turns.ts';

// Two texts that are 85% alike agree on a band of six bins 38% of the time, so twenty bands miss one pair in 10,000.
const BANDS = 20;
const BAND_BINS = 6;
/** A page needs just one partner, so a crowded bucket need not be compared in full. */
const MAX_COMPARISONS = 12;
const SLICE = 100_000;
const INDEXES = 2 ** 23;

export interface Sketched {
  /** Above 0 and below the `size` of the search. It also decides which of several partners a page gets. */
  index: number;
  sketch: Uint8Array;
  /** Pages of one group are not compared. */
  group: number;
}

/** Streams the pages, or just these. */
export type Sketches = (only?: number[]) => AsyncIterable<Sketched[]>;

function bandKey(sketch: Uint8Array, band: number): number {
  let key = band;
  const start = ((band * SKETCH_BINS) / BANDS) | 0;
  for (let step = 0, used = 0; step < SKETCH_BINS && used < BAND_BINS; step++) {
    const bin = (start + step) & (SKETCH_BINS - 1);
    const value = sketch[bin] as number;
    if (value === 0) continue;
    key = Math.imul(key ^ (key >>> 15), 0x9e3779b1) + bin * 256 + value;
    used++;
  }
  return mix(key | 0) >>> 2;
}

/** For each band, the pages that agree on it with another: key and index in one number, sorted. */
async function crowdedBuckets(sketches: Sketches, size: number): Promise<Float64Array[]> {
  const bands = Array.from({ length: BANDS }, () => new Int32Array(size).fill(-1));
  for await (const rows of sketches())
    for (const { index, sketch } of rows)
      for (let band = 0; band < BANDS; band++) (bands[band] as Int32Array)[index] = bandKey(sketch, band);
  // Counting keys by their low bits rules most pages out, so that few need sorting.
  const tallies = new Uint8Array(2 ** Math.ceil(Math.log2(size * 8)));
  const mask = tallies.length - 1;
  const crowded: Float64Array[] = [];
  for (let keys = bands.shift(); keys; keys = bands.shift()) {
    tallies.fill(0);
    const list = keys;
    await inSlices(
      size,
      (index) => {
        const key = list[index] as number;
        if (key >= 0 && (tallies[key & mask] as number) < 2) (tallies[key & mask] as number)++;
      },
      SLICE,
    );
    const entries: number[] = [];
    await inSlices(
      size,
      (index) => {
        const key = list[index] as number;
        if (key >= 0 && tallies[key & mask] === 2) entries.push(key * INDEXES + index);
      },
      SLICE,
    );
    const sorted = Float64Array.from(entries).sort();
    const keyAt = (at: number) => Math.floor((sorted[at] ?? -1) / INDEXES);
    crowded.push(sorted.filter((_, at) => keyAt(at) === keyAt(at - 1) || keyAt(at) === keyAt(at + 1)));
    await breathe();
  }
  return crowded;
}

/** For each page that has a near duplicate, by index, one such partner. Only likely pages' sketches are held in memory. */
export async function findNearDuplicates(
  sketches: Sketches,
  size: number,
  least: number,
): Promise<Map<number, { partner: number; similarity: number }>> {
  const crowded = await crowdedBuckets(sketches, size);
  const slots = new Int32Array(size).fill(-1);
  const wanted: number[] = [];
  for (const entries of crowded)
    for (const entry of entries)
      if (slots[entry % INDEXES] === -1) slots[entry % INDEXES] = wanted.push(entry % INDEXES) - 1;
  const [held, groups] = [new Uint8Array(wanted.length * SKETCH_BINS), new Int32Array(size)];
  for await (const rows of wanted.length > 0 ? sketches(wanted) : []) {
    for (const { index, sketch, group } of rows) {
      held.set(sketch, (slots[index] as number) * SKETCH_BINS);
      groups[index] = group;
    }
  }
  const sketchOf = (index: number) =>
    held.subarray((slots[index] as number) * SKETCH_BINS, ((slots[index] as number) + 1) * SKETCH_BINS);

  const found = new Map<number, { partner: number; similarity: number }>();
  const compare = (one: number, other: number) => {
    const score =
      groups[one] === groups[other] || (found.has(one) && found.has(other))
        ? 0
        : similarity(sketchOf(one), sketchOf(other));
    if (score < least) return;
    if (!found.has(one)) found.set(one, { partner: other, similarity: score });
    if (!found.has(other)) found.set(other, { partner: one, similarity: score });
  };
  for (const keys of crowded) {
    await inSlices(
      keys.length,
      (at) => {
        const key = keys[at] as number;
        const bucket = key - (key % INDEXES);
        for (let back = 1; back <= MAX_COMPARISONS && (keys[at - back] ?? -1) >= bucket; back++) {
          compare(key % INDEXES, (keys[at - back] as number) % INDEXES);
        }
      },
      1_024,
    );
  }
  return found;
}
