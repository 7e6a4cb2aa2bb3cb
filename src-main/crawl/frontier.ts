import type { SkipReason } from '../../src-shared/audit.ts';
import { Queue } from './queue.ts';

/** How much the crawl wants of a URL. Stored. */
export const Need = {
  none: 0,
  resource: 1,
  /** The status of something that may be HTML, such as a frame or an external page. */
  document: 2,
  /** Its facts too, if it is HTML. */
  page: 3,
} as const;
export type Need = (typeof Need)[keyof typeof Need];

/** The depth of a URL that no link path is known to reach. */
export const UNLINKED = 1_000_000_000;

export interface Job {
  id: number;
  url: string;
  internal: boolean;
  need: Need;
  depth: number;
  /** The URL that referred to it by the shortest path; 0 for none. */
  parent: number;
}

/** What is stored of a URL's place in the frontier. */
export interface Entry extends Pick<Job, 'id' | 'need' | 'depth' | 'parent'> {
  skip: SkipReason | null;
  stale: boolean;
}

export type Lane = 'document' | 'resource' | 'external';

/** Asked when a URL joins the queue, and again as it leaves. */
export type Gate = (job: Job, isLeaving: boolean) => SkipReason | null;

const State = { idle: 0, queued: 1, open: 2, done: 3, unread: 4, held: 5 } as const;
type State = (typeof State)[keyof typeof State];

const laneOf = ({ internal, need }: Job): Lane =>
  internal ? (need === Need.resource ? 'resource' : 'document') : 'external';

/** Every URL met, and which goes next: the shallowest document first. Holds no pages and no links. */
export class Frontier {
  queued = 0;
  /** Fetched URLs that have since come closer, or are wanted more, so their references must be offered again. */
  readonly stale = new Set<number>();
  /** HTML that was fetched for its status alone, and is now wanted whole. */
  readonly toRefetch = new Set<number>();
  private readonly changed = new Set<number>();
  private readonly forbiddenIds = new Set<number>();

  private readonly ids = new Map<string, number>();
  // Parallel arrays by id, which starts at 1: a million objects would cost five times the memory.
  private readonly urls = [''];
  private readonly internal = [false];
  private readonly needs: Need[] = [Need.none];
  private readonly depths = [UNLINKED];
  private readonly parents = [0];
  private readonly states: State[] = [State.idle];
  private readonly skips: (SkipReason | null)[] = [null];

  /** For a URL whose session id was removed: a spelling with one, which the site may require. */
  private readonly requestUrls = new Map<number, string>();

  private readonly levels = new Map<number, Queue<number>>();
  private shallowest = UNLINKED;
  private readonly lanes = { resource: new Queue<number>(), external: new Queue<number>() };
  private readonly openDocuments = new Set<number>();

  constructor(
    private readonly gate: Gate,
    /** Under a page limit a level must wait for pages that could still add shallower ones. */
    private readonly isStrict: boolean,
  ) {}

  /** The highest id. */
  get size(): number {
    return this.urls.length - 1;
  }

  /** Whether no document is queued or being fetched. */
  get isIdle(): boolean {
    return this.openDocuments.size === 0 && !this.has('document');
  }

  find(url: string): number | undefined {
    return this.ids.get(url);
  }

  add(url: string, internal: boolean): number {
    const id = this.urls.push(url) - 1;
    this.ids.set(url, id);
    this.internal.push(internal);
    this.needs.push(Need.none);
    this.depths.push(UNLINKED);
    this.parents.push(0);
    this.states.push(State.idle);
    this.skips.push(null);
    return id;
  }

  isInternal(id: number): boolean {
    return this.internal[id] as boolean;
  }

  isReferenced(id: number): boolean {
    return this.needs[id] !== Need.none || this.skips[id] !== null;
  }

  isFinished(id: number): boolean {
    return this.states[id] === State.done || this.states[id] === State.unread;
  }

  isSkipped(id: number, reason: SkipReason): boolean {
    return this.skips[id] === reason;
  }

  job(id: number): Job {
    return {
      id,
      url: this.urls[id] as string,
      internal: this.internal[id] as boolean,
      need: this.needs[id] as Need,
      depth: this.depths[id] as number,
      parent: this.parents[id] as number,
    };
  }

  /** Returns whether this was news: a shorter path, or a greater need. */
  offer(id: number, need: Need, depth: number, parent: number): boolean {
    const isWantedMore = need > (this.needs[id] as Need);
    if (!isWantedMore && depth >= (this.depths[id] as number)) return false;
    if (depth < (this.depths[id] as number) || this.needs[id] === Need.none) {
      this.depths[id] = depth;
      this.parents[id] = parent;
    }
    if (isWantedMore) this.needs[id] = need;
    this.changed.add(id);
    if (this.states[id] === State.unread && need === Need.page) this.refetch(id);
    else if (this.isFinished(id)) this.stale.add(id);
    else if ((this.states[id] as State) < State.open) this.enqueue(id);
    return true;
  }

  /** Notes why a reference is not followed. Another reference may still be. */
  pass(id: number, reason: SkipReason): void {
    if (this.needs[id] === Need.none && this.skips[id] === null) this.skip(id, reason);
  }

  /** One link that says "Log out" is enough, however the others to that URL are worded. */
  forbid(id: number): void {
    if (this.forbiddenIds.has(id) || (this.states[id] as State) >= State.open) return;
    this.forbiddenIds.add(id);
    // The need is what tells a restored entry from one that was only passed.
    this.needs[id] ||= Need.page;
    this.skip(id, 'action');
  }

  skip(id: number, reason: SkipReason): void {
    this.move(id, State.idle);
    this.skips[id] = reason;
    this.changed.add(id);
  }

  has(lane: Lane): boolean {
    return this.head(lane) !== undefined;
  }

  take(lane: Lane): Job | undefined {
    for (let queue = this.head(lane); queue; queue = this.head(lane)) {
      const job = this.job(queue.shift() as number);
      const objection = this.gate(job, true);
      if (objection) this.skip(job.id, objection);
      else {
        this.move(job.id, State.open);
        if (lane === 'document') this.openDocuments.add(job.id);
        const requestUrl = this.requestUrls.get(job.id);
        // robots.txt may disallow the spelling with a session id.
        return requestUrl && !this.gate({ ...job, url: requestUrl }, false) ? { ...job, url: requestUrl } : job;
      }
    }
    return undefined;
  }

  /** `isUnread`: it answered with HTML that was not parsed. */
  finish(id: number, isUnread: boolean): void {
    this.move(id, isUnread ? State.unread : State.done);
    this.requestUrls.delete(id);
    if (isUnread && this.needs[id] === Need.page) this.refetch(id);
  }

  refetch(id: number): void {
    this.move(id, State.open);
    this.toRefetch.add(id);
  }

  /** Queues a URL that is wanted, unless the gate objects. Also returns an open one to the queue. */
  enqueue(id: number): void {
    const job = this.job(id);
    const objection = this.forbiddenIds.has(id) ? 'action' : this.gate(job, false);
    if (objection) {
      this.skip(id, objection);
      return;
    }
    if (this.skips[id] !== null) this.changed.add(id);
    this.skips[id] = null;
    this.move(id, State.queued);
    const lane = laneOf(job);
    if (lane !== 'document') this.lanes[lane].push(id);
    else {
      const level = this.levels.get(job.depth) ?? new Queue();
      level.push(id);
      this.levels.set(job.depth, level);
      this.shallowest = Math.min(this.shallowest, job.depth);
    }
  }

  /** Asks the gate again about a URL that it turned away. */
  reconsider(id: number): void {
    if (this.states[id] === State.idle && this.needs[id] !== Need.none) this.enqueue(id);
  }

  setRequestUrl(id: number, url: string): void {
    if (!this.isFinished(id)) this.requestUrls.set(id, url);
  }

  /** Keeps a URL from being requested until it is finished or queued again. Fails for one that is open or held. */
  hold(id: number): boolean {
    if (this.states[id] === State.open || this.states[id] === State.held) return false;
    this.move(id, State.held);
    return true;
  }

  /** Passes to `plainId` all that was asked of `aliasId`, and forgets the latter. */
  merge(aliasId: number, plainId: number): void {
    const { need, depth, parent } = this.job(aliasId);
    const skip = this.skips[aliasId];
    if (this.forbiddenIds.has(aliasId)) this.forbid(plainId);
    if (need !== Need.none) this.offer(plainId, need, depth, parent);
    else if (skip) this.pass(plainId, skip);
    this.move(aliasId, State.idle);
    this.needs[aliasId] = Need.none;
    this.skips[aliasId] = null;
    for (const ids of [this.changed, this.stale, this.toRefetch]) ids.delete(aliasId);
  }

  replaceParents(replacements: Map<number, number>): void {
    for (const [id, parent] of this.parents.entries()) this.parents[id] = replacements.get(parent) ?? parent;
  }

  refreshed(id: number): void {
    this.stale.delete(id);
    this.changed.add(id);
  }

  takeChanges(): Entry[] {
    const entries = [...this.changed].map((id) => {
      const { need, depth, parent } = this.job(id);
      return { id, need, depth, parent, skip: this.skips[id] ?? null, stale: this.stale.has(id) };
    });
    this.changed.clear();
    return entries;
  }

  /** Takes back a stored entry. The caller then has it finished, or queued. */
  restore({ id, need, depth, parent, skip, stale }: Entry): void {
    this.needs[id] = need;
    this.depths[id] = depth;
    this.parents[id] = parent;
    this.skips[id] = skip;
    if (skip === 'action' && need !== Need.none) this.forbiddenIds.add(id);
    if (stale) this.stale.add(id);
  }

  /** Frees the memory for the analysis. Only `queued` may be read afterwards. */
  release(): void {
    for (const list of [this.urls, this.internal, this.needs, this.depths, this.parents, this.states, this.skips])
      list.length = 0;
    for (const index of [this.ids, this.levels, this.requestUrls]) index.clear();
  }

  private move(id: number, state: State): void {
    const before = this.states[id];
    if (before === State.open) this.openDocuments.delete(id);
    this.queued += Number(state === State.queued) - Number(before === State.queued);
    this.states[id] = state;
  }

  /** The queue whose first entry goes next. A URL that moved to another queue left an entry behind, dropped here. */
  private head(lane: Lane): Queue<number> | undefined {
    if (lane !== 'document') {
      const isHere = (id: number) => lane === 'external' || this.needs[id] === Need.resource;
      return this.trim(this.lanes[lane], isHere);
    }
    for (let level = this.levels.get(this.shallowest); level; level = this.levels.get(this.shallowest)) {
      if (this.trim(level, (id) => this.depths[id] === this.shallowest)) return this.mustWait() ? undefined : level;
      this.levels.delete(this.shallowest);
      this.shallowest = Math.min(UNLINKED, ...this.levels.keys());
    }
    return undefined;
  }

  private trim(queue: Queue<number>, isHere: (id: number) => boolean): Queue<number> | undefined {
    for (let id = queue.peek(); id !== undefined; id = queue.peek()) {
      if (this.states[id] === State.queued && isHere(id)) return queue;
      queue.shift();
    }
    return undefined;
  }

  private mustWait(): boolean {
    if (!this.isStrict) return false;
    for (const id of this.openDocuments) if ((this.depths[id] as number) + 1 < this.shallowest) return true;
    return false;
  }
}
