import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../../src-shared/settings.ts';
import { originOf } from '../page/references.ts';
import type { Line } from './line.ts';
import { crawlDelaySeconds } from './robots.ts';
import { fetchRobots, type RobotsFile, RobotsPolicy } from './robots-file.ts';
import { openedRobots } from './staging.ts';

const RETRY_MS = 1_000;

/** The robots.txt of every internal origin, each fetched once. */
export class RobotsKeeper {
  /** Files that the audit does not hold yet. */
  unsaved: RobotsFile[] = [];
  /** Under `asLive`, by origin: the served rule that closes it. */
  readonly rulesSetAside = new Map<string, string | null>();
  private readonly policies = new Map<string, RobotsPolicy>();
  private readonly loading = new Map<string, Promise<RobotsPolicy>>();

  constructor(
    private readonly line: Line,
    private readonly settings: Settings,
  ) {}

  known(url: string): RobotsPolicy | undefined {
    return this.policies.get(originOf(url));
  }

  async load(url: string): Promise<RobotsPolicy> {
    const origin = originOf(url);
    const policy = this.policies.get(origin) ?? this.loading.get(origin) ?? this.fetch(origin);
    if (policy instanceof Promise) this.loading.set(origin, policy);
    return policy;
  }

  adopt(file: RobotsFile): RobotsPolicy {
    const policy = new RobotsPolicy(file);
    const { scheduler } = this.line;
    this.policies.set(file.origin, policy);
    scheduler.crawlDelayMs = Math.max(scheduler.crawlDelayMs, crawlDelaySeconds(policy.parsed) * 1000);
    return policy;
  }

  /** For a scheme that was only a guess: what became of it says nothing about the site. */
  forget(url: string): void {
    const origin = originOf(url);
    for (const known of [this.policies, this.loading]) known.delete(origin);
    this.unsaved = this.unsaved.filter((file) => file.origin !== origin);
    this.line.scheduler.governor.release();
  }

  private async fetch(origin: string): Promise<RobotsPolicy> {
    let file = await fetchRobots(this.line.file, origin);
    // So much hangs on this file that one hiccup must not decide it.
    if (file.state === 'unreachable' && this.line.scheduler.longHoldMs === 0) {
      await sleep(RETRY_MS, undefined, { signal: this.line.signal });
      file = await fetchRobots(this.line.file, origin);
    }
    if (this.settings.asLive && file.state !== 'no-server') file = this.asIfLive(file);
    this.unsaved.push(file);
    return this.adopt(file);
  }

  private asIfLive(served: RobotsFile): RobotsFile {
    // Its Crawl-delay still protects the server.
    this.adopt(served);
    const { body, rule } = openedRobots(served.body);
    this.rulesSetAside.set(served.origin, rule);
    const { liveRobots } = this.settings;
    if (!liveRobots) return { ...served, body };
    return { ...served, state: 'read', detail: 'it was supplied', body: Buffer.from(liveRobots) };
  }
}
