import { inSlices } from '../store/turns.ts';
import { Edge, edgeIn, type Graph, LINKS, targetIn } from './graph.ts';

// Links lead all over a large site, so each costs a fetch from memory. With all of a URL's numbers together it is one.
const WIDTH = 8;
const END = 0;
const WAYS = 1;
const INLINKS = 2;
const REFERRERS = 4;
const STRONG = 6;

export interface Referrers {
  /** Every kind of edge that leads to it. */
  ways: Uint8Array;
  /** Other URLs that link to it or, for a resource, use it. */
  inlinks(id: number): number;
  /** Other pages that link to it, also through redirects. */
  referrers(id: number): number;
  /** Those of them that count: indexable, with a followed link. */
  strong(id: number): number;
  /** Whether it links to another internal URL. */
  leadsOn: Uint8Array;
  /** Where the counts are kept. */
  tallies: Int32Array;
}

export async function countReferrers(
  { size, internal, cells, spans, starts, ends }: Graph,
  finals: Int32Array,
  isIndexable: (id: number) => boolean,
): Promise<Referrers> {
  const leadsOn = new Uint8Array(size);
  const tallies = new Int32Array(size * WIDTH);
  await inSlices(size, (id) => (tallies[id * WIDTH + END] = internal[id] ? (finals[id] as number) : -1));

  /** The field after a count holds the last source that it counted. */
  function countOnce(at: number, source: number): void {
    if (tallies[at + 1] === source) return;
    tallies[at + 1] = source;
    (tallies[at] as number)++;
  }

  await inSlices(size, (source) => {
    const counts = isIndexable(source);
    for (let span = starts[source] as number; span < (ends[source] as number); span += 2) {
      for (let at = spans[span] as number, end = spans[span + 1] as number; at < end; at++) {
        const target = targetIn(cells[at] as number);
        const edge = edgeIn(cells[at] as number);
        if (target === source) continue;
        (tallies[target * WIDTH + WAYS] as number) |= edge;
        if (edge & (LINKS | Edge.resource)) countOnce(target * WIDTH + INLINKS, source);
        const final = edge & LINKS ? (tallies[target * WIDTH + END] as number) : -1;
        if (final < 0) continue;
        leadsOn[source] = 1;
        if (final === source) continue;
        countOnce(final * WIDTH + REFERRERS, source);
        if (counts && edge === Edge.followed) countOnce(final * WIDTH + STRONG, source);
      }
    }
  });
  const field = (offset: number) => (id: number) => tallies[id * WIDTH + offset] as number;
  const ways = leadsOn.map((_, id) => tallies[id * WIDTH + WAYS] as number);
  return { ways, leadsOn, tallies, inlinks: field(INLINKS), referrers: field(REFERRERS), strong: field(STRONG) };
}
