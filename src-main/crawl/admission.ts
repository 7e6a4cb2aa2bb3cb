import type { SkipReason } from '../../src-shared/audit.ts';
import type { Settings } from '../../src-shared/settings.ts';
import { findAdminArea, looksLikeAction } from '../page/actions.ts';
import { type Job, Need } from './frontier.ts';
import type { RobotsKeeper } from './robots-keeper.ts';
import type { Scope } from './scope.ts';
import type { TrapDetector } from './traps/trap-detector.ts';

export const isPage = ({ internal, need }: Job): boolean => internal && need === Need.page;

/** Every reason for which a wanted URL is not requested, in one place. */
export class Admission {
  /** The start URL and its redirects, which no setting keeps out. */
  readonly entrance = new Set<string>();
  /** A sitemap or the user vouches for these, so they are no trap. */
  readonly vouchedFor = new Set<number>();
  /** Pages that have a place under the page limit. */
  readonly counted = new Set<number>();

  /** When a fix is verified: the URLs to fetch again. */
  only: Set<number> | null = null;

  constructor(
    private readonly settings: Settings,
    private readonly scope: Scope,
    private readonly robots: RobotsKeeper,
    private readonly getTrapDetector: () => TrapDetector,
    private readonly avoidsActions: boolean,
  ) {}

  objection(job: Job, isLeaving: boolean): SkipReason | null {
    if (this.only && !this.only.has(job.id)) return 'queued';
    const objection = this.entrance.has(job.url) ? null : this.judge(job, isLeaving);
    if (!objection && isLeaving) this.count(job);
    return objection;
  }

  count(job: Job): void {
    if (this.settings.maxPages !== null && isPage(job)) this.counted.add(job.id);
  }

  /** An administration area is crawled only where the user asked for it. */
  private isInOtherAdminArea({ url, need, depth }: Job): boolean {
    const area = need !== Need.resource && depth > 0 && findAdminArea(url);
    return Boolean(area) && !this.entrance.values().some((startUrl) => findAdminArea(startUrl) === area);
  }

  private judge(job: Job, isLeaving: boolean): SkipReason | null {
    const { id, url, internal, depth } = job;
    const { obeyRobots, maxDepth, maxPages, source } = this.settings;
    const objection = this.scope.objection(url, internal, isPage(job));
    if (objection || !internal) return objection;
    if (this.avoidsActions && (looksLikeAction(url) || this.isInOtherAdminArea(job))) return 'action';
    const closed = obeyRobots && this.robots.known(url)?.objection(url);
    if (closed) return closed;
    if (!isPage(job)) return null;
    if (source === 'links' && maxDepth !== null && depth > maxDepth) return 'depth-limit';
    if (!isLeaving) return null;
    if (maxPages !== null && this.counted.size >= maxPages && !this.counted.has(id)) return 'page-limit';
    return this.vouchedFor.has(id) ? null : this.getTrapDetector().getSkipReason(job);
  }
}
