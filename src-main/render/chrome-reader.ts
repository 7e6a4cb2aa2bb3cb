import type { Access, Settings } from '../../src-shared/settings.ts';
import type { Line } from '../crawl/line.ts';
import type { RobotsKeeper } from '../crawl/robots-keeper.ts';
import type { PageReader, Read, Reading } from '../crawl/visitor.ts';
import type { Response } from '../fetch/result.ts';
import type { ReadJob } from '../page/jobs.ts';
import type { Parsed } from '../page/pool.ts';
import { BrowserSource } from './browser.ts';
import { assessCompleteness } from './completeness.ts';
import { EndpointRegistry } from './endpoints.ts';
import { ResourceLoader } from './resource-loader.ts';
import { Sampler } from './sampler.ts';
import { RenderFailure } from './tab.ts';
import { Tabs } from './tabs.ts';

const VITALS_PER_TEMPLATE = 2;
/** Under `auto` most pages need no tab, and must not queue behind those that do. */
const AUTO_BACKLOG = 48;

/** Reads pages through Chrome: all of them, or under `auto` those whose template needs it. */
export class ChromeReader implements PageReader {
  private readonly sampler = new Sampler();
  private readonly measured = new Map<string, number>();

  private constructor(
    private readonly settings: Settings,
    private readonly line: Line,
    private readonly loader: ResourceLoader,
    private readonly endpoints: EndpointRegistry,
    readonly tabs: Tabs,
  ) {}

  /** Fails here, before the crawl, if there is no browser to be had. */
  static async open(settings: Settings, access: Access, line: Line, robots: RobotsKeeper): Promise<ChromeReader> {
    const sources = await BrowserSource.all(access);
    const loader = new ResourceLoader(settings, line, robots);
    const endpoints = new EndpointRegistry();
    const tabs = new Tabs(sources, { settings, line, loader, endpoints });
    await Promise.all(sources.map((source) => source.get())).catch(async (error: unknown) => {
      await tabs.close();
      throw error;
    });
    return new ChromeReader(settings, line, loader, endpoints, tabs);
  }

  get capacity(): number {
    return this.line.scheduler.pacing.threads + (this.settings.crawler === 'auto' ? AUTO_BACKLOG : 2);
  }

  get endpointControls(): PageReader['endpointControls'] {
    return this.endpoints.controls;
  }

  set endpointControls(controls: PageReader['endpointControls']) {
    for (const [endpoint, pageUrl] of controls) this.endpoints.recordSuccess(endpoint, pageUrl);
  }

  getEndpointControl(endpoint: string) {
    return this.endpoints.getControl(endpoint);
  }

  async testEndpoint(endpoint: string, pageUrl: string, page: Response) {
    try {
      const { outcomes } = await this.tabs.use(false, (tab) => tab.render(pageUrl, page, true));
      const failure = [...outcomes.lateRequests, ...outcomes.failures].find((failed) => failed.endpoint === endpoint);
      return { failure: failure ?? null, workingUrl: outcomes.workingEndpoints.get(endpoint) ?? null };
    } catch (error) {
      this.line.signal.throwIfAborted();
      // A crashed tab is no evidence about the endpoint.
      if (error instanceof RenderFailure) return { failure: null, workingUrl: null };
      throw error;
    }
  }

  answerFor(url: string): Response | undefined {
    return this.loader.getCached(url);
  }

  async readPage(page: ReadJob, response: Response, read: Read): Promise<Reading> {
    const { crawler, vitals } = this.settings;
    const job = { ...page, namesTemplate: crawler === 'auto' || vitals };
    if (!job.namesTemplate) return this.render(job, response, read, null);
    const raw = await read(job);
    const template = raw.page?.template;
    let reading: Reading = { parsed: raw };
    if (!template) return reading;
    const render = async () => {
      reading = await this.render(job, response, read, raw);
      return reading.error !== undefined || reading.isInDoubt === true || reading.parsed?.page?.needsChrome === true;
    };
    // An empty shell needs no sample to prove it.
    if (crawler === 'chrome' || raw.page?.isShell) await render();
    else await this.sampler.consider(template, render);
    return reading;
  }

  close(): Promise<void> {
    return this.tabs.close();
  }

  private async render(job: ReadJob, response: Response, read: Read, raw: Parsed | null): Promise<Reading> {
    const template = raw?.page?.template ?? '';
    const count = this.measured.get(template) ?? 0;
    const measuresVitals = this.settings.vitals && count < VITALS_PER_TEMPLATE;
    if (measuresVitals) this.measured.set(template, count + 1);
    const attempt = () => this.tabs.use(measuresVitals, (tab) => tab.render(job.url, response));
    try {
      // The fault may have been another page's, which took the browser down. Trying again asks nothing of the site.
      const { outcomes, ...rendering } = await attempt().catch((error: unknown) => {
        this.line.signal.throwIfAborted();
        if (error instanceof RenderFailure) return attempt();
        throw error;
      });
      // A page cut off from its scripts by a pause is not the page.
      this.line.signal.throwIfAborted();
      return assessCompleteness(job.url, await read({ ...job, rendering }), outcomes, this.endpoints);
    } catch (error) {
      this.line.signal.throwIfAborted();
      if (!(error instanceof RenderFailure)) throw error;
      return { parsed: raw ?? (await read(job)), error: 'render-failed', detail: error.message };
    }
  }
}
