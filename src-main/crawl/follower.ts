import type { Settings } from '../../src-shared/settings.ts';
import { LIMITS } from '../page/limits.ts';
import { Column, Flag, isHop, isResource, Kind, ROW_WIDTH } from '../page/references.ts';
import { type Frontier, type Job, Need, UNLINKED } from './frontier.ts';

/** Decides what each kind of reference asks of the frontier. */
export class Follower {
  /** How many redirects lead to a URL, for those that any does. */
  private readonly hops = new Map<number, number>();

  constructor(
    private readonly frontier: Frontier,
    private readonly settings: Pick<Settings, 'source' | 'followNofollow' | 'checkResources' | 'expected'>,
    private readonly avoidsActions: boolean,
  ) {}

  /** Returns the internal pages to which this URL is now the shortest way. */
  follow(sourceId: number, rows: Int32Array): number[] {
    const { frontier, settings } = this;
    const source = frontier.job(sourceId);
    const depth = Math.min(source.depth + 1, UNLINKED);
    const goesFurther = source.internal && settings.source === 'links';
    const found: number[] = [];
    for (let at = 0; at < rows.length; at += ROW_WIDTH) {
      const target = rows[at + Column.target] as number;
      const kind = rows[at + Column.kind] as number;
      const flags = rows[at + Column.flags] as number;
      if (isHop(kind)) this.hop(source, target);
      else if (isResource(kind)) {
        // A script's request may need what only that script knows, so it is never repeated.
        if (kind === Kind.data) frontier.pass(target, 'robots');
        else if (!settings.checkResources) frontier.pass(target, 'resources-off');
        else frontier.offer(target, kind === Kind.frame ? Need.document : Need.resource, depth, sourceId);
      } else if (!goesFurther) frontier.pass(target, 'not-followed');
      else if (kind !== Kind.link) {
        if (frontier.offer(target, Need.page, UNLINKED, sourceId) && frontier.isInternal(target)) found.push(target);
      } else if (flags & Flag.acts && this.avoidsActions) frontier.forbid(target);
      else if (flags & Flag.mayAct && this.avoidsActions) frontier.pass(target, 'action');
      else if (flags & Flag.nofollow && !settings.followNofollow) frontier.pass(target, 'nofollow');
      else if (!frontier.isInternal(target)) frontier.offer(target, Need.document, depth, sourceId);
      else if (frontier.offer(target, Need.page, depth, sourceId)) found.push(target);
    }
    return found;
  }

  private hop(source: Job, target: number): void {
    const { frontier } = this;
    const count = (this.hops.get(source.id) ?? 0) + 1;
    if (count > LIMITS.redirectHops) {
      frontier.pass(target, 'redirect-limit');
      return;
    }
    const crosses = source.internal !== frontier.isInternal(target) && source.need !== Need.resource;
    // A migration test must know whether the page at the end is indexable.
    const isLeaving = source.internal && this.settings.expected.length === 0;
    const need = crosses ? (isLeaving ? Need.document : Need.page) : source.need;
    if (frontier.offer(target, need, source.depth, source.id)) this.hops.set(target, count);
  }
}
