import { existsSync } from 'node:fs';
import puppeteer, { type Browser, type CDPSession, type Target } from 'puppeteer-core';
import type { Access } from '../../src-shared/settings.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { findChrome, QUIET_CHROME_FLAGS } from './find-chrome.ts';
import { createProfile } from './profile.ts';

/** Sitewalk answers Chrome's requests itself. Whatever slips past that is sent here, and so nowhere. */
export const NO_NETWORK = 'socks5://0.0.0.0:0';

const UNWANTED_FEATURES = [
  // Each of these keeps a page alive after it has been read, or builds a new frame or process for the next.
  'BackForwardCache',
  'RenderDocument',
  'ProactivelySwapBrowsingInstance',
  'SpareRendererForSitePerProcess',
  'PaintHolding',
  'Prerender2',
  // Parts of Chrome's own window, which it would load as web pages for every instance.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'PreloadTopChromeWebUI',
  'InitialWebUI',
  // It would load https:// for a page that is on http://.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
];

const FLAGS = [
  ...QUIET_CHROME_FLAGS,
  `--proxy-server=${NO_NETWORK}`,
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  `--disable-features=${UNWANTED_FEATURES}`,
  '--no-startup-window',
  '--disable-gpu',
];

// Puppeteer's own handling of tabs costs several round trips a page, so it is kept to the browser itself.
const COMMON = {
  defaultViewport: null,
  targetFilter: (target: Target) => target.type() === 'browser',
  protocolTimeout: 0,
};

export interface Chrome {
  session: CDPSession;
  isAlive(): boolean;
  close(): Promise<void>;
}

const firstLine = (error: unknown) =>
  (messageOf((error as { error?: unknown }).error ?? error).split('\n')[0] ?? '').replace(/[:.]\s*$/, '');

async function adopt(browser: Browser, close: () => Promise<void>): Promise<Chrome> {
  return { session: await browser.target().createCDPSession(), isAlive: () => browser.connected, close };
}

async function launch(executablePath: string): Promise<Chrome> {
  const profile = await createProfile();
  try {
    const browser = await puppeteer.launch({
      ...COMMON,
      executablePath,
      args: FLAGS,
      ignoreDefaultArgs: ['--disable-popup-blocking', 'about:blank'],
      userDataDir: profile.folder,
      env: { ...process.env, TMPDIR: profile.folder, XDG_CONFIG_HOME: profile.folder },
      // Chrome exits when this pipe closes, and opens no port that another program could use.
      pipe: true,
      waitForInitialPage: false,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    const child = browser.process();
    if (child?.pid) profile.watch(child.pid);
    child?.once('exit', () => profile.dispose());
    return await adopt(browser, async () => {
      child?.kill('SIGKILL');
      await profile.dispose();
    });
  } catch (error) {
    await profile.dispose();
    throw new UserError(`${executablePath} did not start as a Chrome: ${firstLine(error)}.`, { kind: 'get-chrome' });
  }
}

async function connect(endpoint: string): Promise<Chrome> {
  try {
    const address = endpoint.startsWith('http') ? { browserURL: endpoint } : { browserWSEndpoint: endpoint };
    const browser = await puppeteer.connect({ ...COMMON, ...address });
    return await adopt(browser, () => browser.disconnect());
  } catch (error) {
    // The rest of the address may hold a token.
    const host = /\/\/(?:[^/@]*@)?([^/?]+)/.exec(endpoint)?.[1] ?? 'that endpoint';
    throw new UserError(`Cannot connect to the browser at ${host}: ${firstLine(error).replaceAll(endpoint, host)}.`);
  }
}

/** One browser, local or remote, started again whenever it has died. */
export class BrowserSource {
  private chrome: Promise<Chrome> | undefined;

  private constructor(
    private readonly start: () => Promise<Chrome>,
    readonly isRemote = false,
  ) {}

  static async all({ chromePath, chromeEndpoints }: Access): Promise<BrowserSource[]> {
    if (chromeEndpoints.length > 0)
      return chromeEndpoints.map((endpoint) => new BrowserSource(() => connect(endpoint), true));
    if (chromePath && !existsSync(chromePath)) throw new UserError(`There is no program at ${chromePath}.`);
    const path = chromePath || (await findChrome());
    if (!path)
      throw new UserError('Rendering needs Chrome, Edge or Chromium, and none was found.', { kind: 'get-chrome' });
    return [new BrowserSource(() => launch(path))];
  }

  get(): Promise<Chrome> {
    const revive = async (chrome: Chrome) => (chrome.isAlive() ? chrome : chrome.close().then(this.start));
    this.chrome = this.chrome?.then(revive, this.start) ?? this.start();
    return this.chrome;
  }

  async close(): Promise<void> {
    await this.chrome?.then((chrome) => chrome.close()).catch(() => undefined);
  }
}
