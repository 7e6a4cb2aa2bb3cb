import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer, { type Browser, type Cookie } from 'puppeteer-core';
import type { Access, CookieAttributes } from '../../src-shared/settings.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { parseAddress } from '../crawl/address.ts';
import { findChrome, QUIET_CHROME_FLAGS } from './find-chrome.ts';
import { createProfile } from './profile.ts';

const POLL_MS = 250;

export interface SignIn extends Partial<Pick<Access, 'chromePath' | 'proxy'>> {
  /** The site that will be audited. Only its cookies are kept. */
  address: string;
  /** Where the window opens, if not there. */
  page?: string;
  /** Says that the user has finished, as closing the window does. */
  done: AbortSignal;
}

/** Closing the window ends Chrome, and its session cookies with it, so they are read all along. */
async function watchCookies(browser: Browser, done: AbortSignal): Promise<Cookie[]> {
  let cookies: Cookie[] = [];
  for (let isLast = false; !isLast;) {
    await sleep(POLL_MS);
    isLast = done.aborted;
    const read = await browser.cookies().catch(() => []);
    // On macOS, Chrome outlives its last window.
    if (!browser.connected || !browser.targets().some((target) => target.type() === 'page')) break;
    if (read.length > 0) cookies = read;
  }
  return cookies;
}

type Login = Pick<Access, 'cookies' | 'cookieAttributes'>;

function createLogin(cookies: Cookie[]): Login {
  // Of two cookies with one name the last is used, which should be the one with the widest path.
  const cookieAttributes = cookies
    .toSorted((a, b) => b.path.length - a.path.length)
    .map(
      ({ name, value, path, httpOnly = false, secure, sameSite }): CookieAttributes => ({
        name,
        value,
        urlPrefix: path,
        httpOnly,
        secure,
        sameSite: sameSite === 'Default' ? undefined : sameSite,
      }),
    );
  return { cookies: cookieAttributes.map(({ name, value }) => `${name}=${value}`).join('; '), cookieAttributes };
}

/** Opens a browser window with an empty profile, in which the user signs in. Returns the site's cookies. */
export async function captureLogin({ address, page, done, chromePath, proxy }: SignIn): Promise<Login> {
  const { candidates } = parseAddress(address);
  const { hostname } = new URL(candidates[0]);
  // With no scheme typed, Chrome itself moves up to HTTPS where it can.
  const site = candidates.at(-1) as string;
  const start = page?.startsWith('/')
    ? new URL(page, site).href
    : (parseAddress(page || site).candidates.at(-1) as string);
  const executablePath = chromePath || (await findChrome());
  if (!executablePath || /headless-shell/.test(executablePath))
    throw new UserError(
      'Signing in needs Chrome, Edge or Chromium installed; or sign in with your own browser and give its cookies.',
    );
  const profile = await createProfile();
  try {
    const browser = await puppeteer
      .launch({
        executablePath,
        headless: false,
        defaultViewport: null,
        args: [...QUIET_CHROME_FLAGS, ...(proxy ? [`--proxy-server=${proxy.replace(/\/\/[^/]*@/, '//')}`] : []), start],
        // Hides the automation banner. `navigator.webdriver` remains true, because the debugging pipe sets it too.
        ignoreDefaultArgs: ['--enable-automation'],
        userDataDir: profile.folder,
        pipe: true,
        handleSIGINT: false,
      })
      .catch((error: unknown) => {
        throw new UserError(
          `No browser window could be opened, as on a computer with no screen: ${messageOf(error).split('\n')[0]}`,
        );
      });
    const pid = browser.process()?.pid;
    if (pid) profile.watch(pid);
    const cookies = await watchCookies(browser, done);
    const own = cookies.filter(
      ({ domain }) => domain === hostname || (domain.startsWith('.') && `.${hostname}`.endsWith(domain)),
    );
    if (own.length > 0) return createLogin(own);
    const elsewhere = cookies.find(({ domain }) => domain.endsWith(`.${hostname}`))?.domain.replace(/^\./, '');
    throw new UserError(
      elsewhere
        ? `The login belongs to ${elsewhere}, and cookies go only to the host that you typed; give that address.`
        : `${hostname} set no cookie, so there is no login to crawl with. If the sign-in page refused this browser, sign in with your own and give its cookies.`,
    );
  } finally {
    await profile.dispose();
  }
}
