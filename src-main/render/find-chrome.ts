import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, win32 } from 'node:path';
import { messageOf, UserError } from '../../src-shared/user-error.ts';

const downloadFolder = () => join(homedir(), '.cache', 'sitewalk', 'chrome');

/** Where Chrome, Edge and Chromium install themselves, the most wanted first. */
export function chromeCandidates(platform: NodeJS.Platform, env: NodeJS.ProcessEnv, home: string): string[] {
  if (platform === 'darwin') {
    return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((name) =>
      ['/', home].map((root) => posix.join(root, `Applications/${name}.app/Contents/MacOS/${name}`)),
    );
  }
  if (platform === 'win32') {
    const roots = [env.PROGRAMFILES, env['ProgramFiles(x86)'], env.LOCALAPPDATA].filter((root) => root !== undefined);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
      'Chromium/Application/chrome.exe',
    ].flatMap((program) => roots.map((root) => win32.join(root, program)));
  }
  const folders = (env.PATH ?? '').split(':').filter(Boolean);
  const onPath = ['google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'].flatMap((name) =>
    folders.map((folder) => posix.join(folder, name)),
  );
  return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge', ...onPath];
}

/** An installed browser, else one that `downloadChrome` fetched, else null. */
export async function findChrome(): Promise<string | null> {
  const installed = chromeCandidates(process.platform, process.env, homedir()).find((path) => existsSync(path));
  if (installed) return installed;
  const { getInstalledBrowsers } = await import('@puppeteer/browsers');
  return (await getInstalledBrowsers({ cacheDir: downloadFolder() })).at(-1)?.executablePath ?? null;
}

/** Fetches Google's current headless Chrome for Testing, and returns the path of its program. */
export async function downloadChrome(): Promise<string> {
  const { Browser, detectBrowserPlatform, install, resolveBuildId } = await import('@puppeteer/browsers');
  const browser = Browser.CHROMEHEADLESSSHELL;
  const platform = detectBrowserPlatform();
  if (!platform) throw new UserError('Google offers no Chrome download for this kind of computer.');
  try {
    const buildId = await resolveBuildId(browser, platform, 'stable');
    return (await install({ browser, buildId, cacheDir: downloadFolder() })).executablePath;
  } catch (error) {
    throw new UserError(`Chrome could not be downloaded: ${messageOf(error).split('\n')[0]}`);
  }
}

/** Keeps Chrome from calling home, and from work that an audit never needs. */
export const QUIET_CHROME_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-pings',
  // Chrome refuses to start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
