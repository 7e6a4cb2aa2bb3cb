import type { Ending } from '../../src-shared/audit.ts';
import { containsSecrets } from '../../src-shared/credentials.ts';
import type { LogEntry, Progress } from '../../src-shared/progress.ts';
import type { RulesInput } from '../../src-shared/rules.ts';
import {
  Access,
  type AccessInput,
  type Pacing,
  PacingChange,
  Settings,
  type SettingsInput,
} from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { analyse } from '../analysis/analyse.ts';
import { checkColumnNames } from '../analysis/tables.ts';
import { isSameHost, parseAddress } from '../crawl/address.ts';
import { Crawler, type CrawlParts } from '../crawl/crawler.ts';
import { Approach } from '../crawl/landing.ts';
import { Line } from '../crawl/line.ts';
import { noTallies } from '../crawl/meter.ts';
import { RobotsKeeper } from '../crawl/robots-keeper.ts';
import { Scope } from '../crawl/scope.ts';
import { ParserPool } from '../page/pool.ts';
import { type AuditFile, checkNewAudit, createAudit, openAudit } from '../store/audit-file.ts';
import { fileError } from '../store/files.ts';
import { writeNotes } from '../store/notes.ts';
import { checkRules } from './judge.ts';
import { validated } from './validated.ts';

export interface AuditRun {
  siteUrl: string;
  /** For reading what is committed so far. It is closed when the run is done. */
  file: AuditFile;
  progress(): Progress;
  /** The URLs crawled since the last call. */
  takeLog(): LogEntry[];
  adjust(change: PacingChange): void;
  pause(): void;
  stop(): void;
  /** Resolves once the audit is analysed and its file closed. */
  done: Promise<Ending>;
}

export interface NewAudit {
  file: string;
  settings: SettingsInput;
  access?: AccessInput;
  rules?: RulesInput;
  overwrite?: boolean;
  /** Gives up while the site has not answered yet. */
  signal?: AbortSignal;
  isSample?: boolean;
}

const changed = (pacing: Pacing, change: PacingChange): Pacing => ({
  ...pacing,
  ...Object.fromEntries(Object.entries(PacingChange.parse(change)).filter(([, value]) => value !== undefined)),
});

/** Collects what a run opens, and closes it all again, whether the run ends or never begins. */
class Belongings {
  private readonly closers: (() => unknown)[] = [];

  keep<Thing>(thing: Thing, close: (thing: Thing) => unknown): Thing {
    this.closers.unshift(() => close(thing));
    return thing;
  }

  async close(): Promise<void> {
    for (const close of this.closers.splice(0)) await close();
  }

  async guard<Value>(work: () => Promise<Value>): Promise<Value> {
    return work().catch(async (error: unknown) => {
      await this.close();
      throw error;
    });
  }
}

async function openBrowser(settings: Settings, access: Access, line: Line, robots: RobotsKeeper, own: Belongings) {
  if (settings.crawler === 'html') return null;
  const { ChromeReader } = await import('../render/chrome-reader.ts');
  return own.keep(await ChromeReader.open(settings, access, line, robots), (reader) => reader.close());
}

function launch(crawler: Crawler, { file, line, pool }: CrawlParts, own: Belongings, only?: string[]): AuditRun {
  line.shareHostOf(file.notes.origin.siteUrl);
  let step: Progress['step'] = null;
  const finish = async () => {
    await crawler.run();
    const onStep = (next: Progress['step']) => {
      step = next;
    };
    await Promise.all([pool.close(), analyse(file, { onStep, only })]);
    // The analysis changes the ending of a crawl that read no page.
    return file.notes.state.ending;
  };
  return {
    siteUrl: file.notes.origin.siteUrl,
    file,
    progress: () => (step ? { ...crawler.progress(), phase: 'analysing', step } : crawler.progress()),
    takeLog: () => line.meter.takeLog(),
    adjust(change) {
      line.scheduler.pacing = validated(() => changed(line.scheduler.pacing, change));
    },
    pause: () => crawler.halt({ kind: 'paused' }),
    stop: () => crawler.halt({ kind: 'stopped' }),
    done: finish().finally(() => own.close()),
  };
}

/** Takes a login out of the typed addresses, so that it is never stored. */
function readAddresses(given: Settings, access: Access) {
  const list = given.source === 'list' ? given.list.filter(Boolean).map(parseAddress) : [];
  const [first] = list;
  if (given.source === 'list' && !first) throw new UserError('The list has no URLs.');
  const start = first ?? parseAddress(given.address);
  const { candidates } = start;
  // Credentials go only to the first entry's host, so a login in an entry of another host is not used.
  const { login } = list.find((entry) => entry.login && isSameHost(entry, start)) ?? start;
  const bare = (address: string) => address.replace(/^((?:[a-z]+:)?\/\/)?[^/?#]*@/i, '$1');
  const addresses = {
    address: bare(given.address),
    sitemaps: given.sitemaps.map(bare),
    list: list.map((entry) => entry.candidates[0]),
  };
  return {
    candidates,
    list,
    settings: { ...given, ...addresses },
    access: { ...access, basicAuth: access.basicAuth ?? login },
  };
}

/** Resolves once the site has answered and the file exists. Until then a failure leaves no file, and any old one whole. */
export function startAudit({
  file: path,
  overwrite = false,
  signal,
  isSample = false,
  ...given
}: NewAudit): Promise<AuditRun> {
  const own = new Belongings();
  return own.guard(async () => {
    const { candidates, list, settings, access } = validated(() =>
      readAddresses(Settings.parse(given.settings), Access.parse(given.access ?? {})),
    );
    // Bad patterns and hosts are refused before the site hears from Sitewalk.
    new Scope(candidates[0], settings);
    const rules = checkRules(given.rules ?? {});
    checkColumnNames(settings.extractors);
    if (settings.extractors.length > 0) (await import('../page/custom.ts')).compileExtractors(settings.extractors);
    await checkNewAudit(path, overwrite);
    const pool = own.keep(new ParserPool(settings), (workers) => workers.close());
    const pacing = PacingChange.parse(settings) as Pacing;
    const tallies = noTallies();
    const line = own.keep(new Line(candidates.at(-1) as string, settings, access, pacing, tallies), (open) =>
      open.cut(),
    );
    line.shareHostOf(candidates[0]);
    const giveUp = () => line.cut();
    signal?.throwIfAborted();
    signal?.addEventListener('abort', giveUp);
    const robots = new RobotsKeeper(line, settings);
    const browser = await openBrowser(settings, access, line, robots, own);
    await line.admitNamedHosts();
    const landing = await new Approach(line, robots, settings, access).land(candidates, list);
    signal?.removeEventListener('abort', giveUp);

    const { startUrl, siteUrl, showsLoginForm, staging } = landing;
    line.credentials.restrictTo(new URL(startUrl));
    settings.list = landing.listUrls;
    if (landing.sitemapUrl) settings.sitemaps = [...new Set([landing.sitemapUrl, ...settings.sitemaps])];
    const origin = {
      settings,
      startUrl,
      siteUrl,
      showsLoginForm,
      staging,
      isSample,
      startedAt: new Date().toISOString(),
      usedCredentials: containsSecrets(access),
    };
    const state = {
      ending: { kind: 'interrupted' } as const,
      pacing,
      tallies,
      probes: null,
      sitemapsRead: false,
      certificateFaults: [],
      certificateDates: null,
    };
    const file = own.keep(await createAudit(path, { origin, state, rules }), ({ db }) => db.close());
    const parts = { file, line, robots, pool, browser, scope: new Scope(siteUrl, settings), lastTextId: 0 };
    const crawler = new Crawler(parts);
    crawler.begin(landing);
    return launch(crawler, parts, own);
  });
}

export interface Resumption {
  file: string;
  pacing?: PacingChange;
  access?: AccessInput;
  /** Fetch only these URLs, and run only these checks. */
  recheck?: { ids: Set<number>; checks: string[] };
}

export function resumeAudit(given: Resumption): Promise<AuditRun> {
  const own = new Belongings();
  return own.guard(async () => {
    const access = validated(() => Access.parse(given.access ?? {}));
    const file = own.keep(await openAudit(given.file, 'READ_WRITE'), ({ db }) => db.close());
    const { db, notes } = file;
    const { settings, startUrl, siteUrl, usedCredentials, isSample } = notes.origin;
    const { ending } = notes.state;
    if (ending.kind === 'blocked') throw new UserError(`${given.file} has nothing to resume: ${ending.message}`);
    const isOver = ending.kind === 'finished';
    if (isSample && !isOver) throw new UserError('The sample site is no longer running; start the demo again.');
    if (usedCredentials !== containsSecrets(access) && !isOver) {
      if (!usedCredentials) throw new UserError('This audit began without credentials; start a new one to use them.');
      throw new UserError('This audit used credentials, which its file does not hold.', { kind: 'give-credentials' });
    }
    const pacing = validated(() => changed(notes.state.pacing, given.pacing ?? {}));
    const pool = own.keep(new ParserPool(settings), (workers) => workers.close());
    const line = own.keep(new Line(startUrl, settings, access, pacing, notes.state.tallies), (open) => open.cut());
    const robots = new RobotsKeeper(line, settings);
    const browser = isOver ? null : await openBrowser(settings, access, line, robots, own);
    await line.admitNamedHosts();
    const lastTextId = (await db.one<{ id: number | null }>('SELECT max(id) AS id FROM texts'))?.id ?? 0;
    const parts = { file, line, robots, pool, browser, scope: new Scope(siteUrl, settings), lastTextId };
    const crawler = new Crawler(parts);
    await crawler.resume(given.recheck?.ids);
    if (isOver) crawler.halt(ending);
    await db
      .transaction(() => writeNotes(db, { checks: undefined }))
      .catch((error) => {
        throw fileError('write', given.file, error);
      });
    return launch(crawler, parts, own, given.recheck?.checks);
  });
}
