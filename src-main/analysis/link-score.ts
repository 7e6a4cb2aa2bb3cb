import { inSlices } from '../store/turns.ts';
import { Edge, edgeIn, type Graph, release, targetIn } from './graph.ts';

const DAMPING = 0.85;
const MAX_ROUNDS = 40;
const SETTLED = 1e-4;

/** Who votes for whom. Each page votes once for each other page, through any redirects. */
async function gatherVotes(graph: Graph, isPage: Uint8Array, finals: Int32Array) {
  const { size, cells, spans, starts, ends, sources, shared } = graph;
  const votedFor = new Int32Array(size);
  await inSlices(size, (id) => (votedFor[id] = isPage[finals[id] as number] ? (finals[id] as number) : 0));
  const voteIn = (cell: number) => (edgeIn(cell) === Edge.followed ? (votedFor[targetIn(cell)] as number) : 0);

  // A menu votes once a round, with the shares of all the pages that have it. It is numbered after the URLs.
  const menus: Int32Array[] = [];
  const menuAt = new Map<number, number>();
  const menuSpans = [...shared];
  await inSlices(
    menuSpans.length,
    (menu) => {
      const [start, end] = menuSpans[menu] as [number, number];
      menus.push(Int32Array.from(new Set(cells.subarray(start, end).map(voteIn))).filter(Boolean));
      menuAt.set(start, menu);
    },
    512,
  );

  // A page has no more votes of its own than references, so they can take their place.
  const own = { votes: cells, bounds: new Int32Array(sources.length + 1) };
  /** `~id` takes back what a menu gives the voter itself, or gives a page a second time. */
  const byMenu = { votes: new Int32Array(cells.length + spans.length), bounds: new Int32Array(sources.length + 1) };
  const counts = new Int32Array(size);
  const lastVoter = new Int32Array(size);
  let [ownLength, menuLength] = [0, 0];
  function isNew(vote: number, voter: number): boolean {
    if (vote === voter || lastVoter[vote] === voter) return false;
    lastVoter[vote] = voter;
    (counts[voter] as number)++;
    return true;
  }
  await inSlices(sources.length, (index) => {
    const voter = sources[index] as number;
    for (let span = starts[voter] as number; isPage[voter] && span < (ends[voter] as number); span += 2) {
      const menu = menuAt.get(spans[span] as number);
      if (menu !== undefined) {
        byMenu.votes[menuLength++] = size + menu;
        const votes = menus[menu] as Int32Array;
        for (let at = 0; at < votes.length; at++)
          if (!isNew(votes[at] as number, voter)) byMenu.votes[menuLength++] = ~(votes[at] as number);
        continue;
      }
      for (let at = spans[span] as number, end = spans[span + 1] as number; at < end; at++) {
        const vote = voteIn(cells[at] as number);
        if (vote !== 0 && isNew(vote, voter)) cells[ownLength++] = vote;
      }
    }
    own.bounds[index + 1] = ownLength;
    byMenu.bounds[index + 1] = menuLength;
  });
  release(votedFor, lastVoter, spans, starts, ends);
  return { own, byMenu, counts, menus };
}

/**
 * PageRank over followed internal links, from 1 to 100 on a logarithmic scale; 0 for what is no page. It uses up the
 * graph's references, since a second copy of them would be the largest thing in memory.
 */
export async function linkScores(graph: Graph, isPage: Uint8Array, finals: Int32Array): Promise<Uint8Array> {
  const { size, sources } = graph;
  const { own, byMenu, counts, menus } = await gatherVotes(graph, isPage, finals);
  const pageCount = isPage.reduce((sum, flag) => sum + flag, 0);
  const ranks = new Float64Array(size).fill(1);
  const gains = new Float64Array(size + menus.length);

  function cast({ votes, bounds }: typeof own, index: number, share: number): void {
    for (let at = bounds[index] as number, end = bounds[index + 1] as number; at < end; at++) {
      const vote = votes[at] as number;
      if (vote >= 0) (gains[vote] as number) += share;
      else (gains[~vote] as number) -= share;
    }
  }

  let best = 0;
  for (let round = 0, change = 1; round < MAX_ROUNDS && change > SETTLED; round++) {
    gains.fill(0);
    await inSlices(sources.length, (index) => {
      const voter = sources[index] as number;
      const share = counts[voter] ? (DAMPING * (ranks[voter] as number)) / counts[voter] : 0;
      cast(own, index, share);
      cast(byMenu, index, share);
    });
    await inSlices(menus.length, (menu) => {
      for (const vote of menus[menu] as Int32Array) (gains[vote] as number) += gains[size + menu] as number;
    });
    [change, best] = [0, 0];
    for (let id = 1; id < size; id++) {
      if (!isPage[id]) continue;
      const rank = 1 - DAMPING + Math.max(0, gains[id] as number);
      change += Math.abs(rank - (ranks[id] as number)) / pageCount;
      best = Math.max(best, rank);
      ranks[id] = rank;
    }
  }

  release(...Object.values(own), ...Object.values(byMenu), counts, gains);
  const above = (rank: number) => Math.log(rank / (1 - DAMPING));
  const top = above(best);
  const scores = new Uint8Array(size);
  await inSlices(size, (id) => {
    if (isPage[id]) scores[id] = top > 1e-9 ? 1 + Math.round((99 * above(ranks[id] as number)) / top) : 100;
  });
  release(ranks);
  return scores;
}
