import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import type { BrowserSource } from './browser.ts';
import { takeInstance } from './instances.ts';
import { RenderFailure, Tab, type TabSetup } from './tab.ts';

/** A renderer process gathers garbage that only its end frees. */
const PAGES_PER_TAB = 250;

/** Lends out Chrome instances, as many at once as there are threads, spread over the browsers. */
export class Tabs {
  private readonly idle: Tab[] = [];
  private readonly all = new Set<Tab>();
  private readonly waiting: { isAlone: boolean; grant(): void }[] = [];
  private busy = 0;
  private isTakenAlone = false;
  private opened = 0;
  private isClosed = false;

  constructor(
    private readonly sources: BrowserSource[],
    private readonly setup: TabSetup,
  ) {}

  /** Vitals get a new tab, and no other page renders meanwhile, or its work would count against them. */
  async use<Value>(measuresVitals: boolean, work: (tab: Tab) => Promise<Value>): Promise<Value> {
    await new Promise<void>((grant) => {
      this.waiting.push({ isAlone: measuresVitals, grant });
      this.grant();
    });
    const release = this.sources[0]?.isRemote ? null : await takeInstance();
    let tab: Tab | undefined;
    let isReusable = false;
    try {
      tab = await this.take(measuresVitals);
      const value = await work(tab);
      isReusable =
        !measuresVitals &&
        tab.pagesRendered < PAGES_PER_TAB &&
        this.all.size <= this.setup.line.scheduler.pacing.threads;
      return value;
    } finally {
      if (tab && isReusable) this.idle.push(tab);
      else if (tab) await this.discard(tab);
      release?.();
      this.busy--;
      this.isTakenAlone = false;
      this.grant();
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const tab of this.all) void this.discard(tab);
    await Promise.all(this.sources.map((source) => source.close()));
  }

  private grant(): void {
    for (let next = this.waiting[0]; next && !this.isTakenAlone; next = this.waiting[0]) {
      if (this.busy >= (next.isAlone ? 1 : this.setup.line.scheduler.pacing.threads)) return;
      this.busy++;
      this.isTakenAlone = next.isAlone;
      this.waiting.shift();
      next.grant();
    }
  }

  private async take(measuresVitals: boolean): Promise<Tab> {
    for (let tab = measuresVitals ? undefined : this.idle.shift(); tab; tab = this.idle.shift()) {
      if (tab.isUsable) return tab;
      void this.discard(tab);
    }
    if (this.isClosed) throw new RenderFailure('Sitewalk is closing');
    const source = this.sources[this.opened++ % this.sources.length] as BrowserSource;
    const open = async () => Tab.open(await source.get(), { ...this.setup, measuresVitals });
    // The browser may have been dying just then. If a fresh one fails too, no page is to blame.
    const tab = await open()
      .catch(() => sleep(500).then(() => (this.isClosed ? Promise.reject(new Error('closed')) : open())))
      .catch((error: unknown) => {
        throw error instanceof UserError ? error : new UserError(`Chrome cannot open a tab: ${messageOf(error)}.`);
      });
    this.all.add(tab);
    return tab;
  }

  private discard(tab: Tab): Promise<void> {
    this.all.delete(tab);
    return tab.close();
  }
}
