import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BrowserWindow, nativeTheme, protocol } from 'electron';
import { lookup } from 'mrmime';
import { UI_FOLDER, UI_HEADERS } from '../app/ui-files.ts';
import { shippedFile } from '../store/paths.ts';
import { confine } from './guard.ts';

const SCHEME = 'app';
export const UI_ADDRESS = `${SCHEME}://sitewalk/`;

/** Must be called before the app is ready. */
export function registerUiScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

async function answer({ url }: Request): Promise<Response> {
  // Parsing has resolved every dot segment, and the path is not decoded, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const file = join(UI_FOLDER, pathname === '/' ? 'index.html' : pathname);
  const body = url.startsWith(UI_ADDRESS) ? await readFile(file).catch(() => null) : null;
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { ...UI_HEADERS, 'content-type': lookup(file) ?? 'text/plain' } });
}

export function createWindow(): BrowserWindow {
  protocol.handle(SCHEME, answer);
  const window = new BrowserWindow({
    width: 1400,
    height: 880,
    minWidth: 1024,
    minHeight: 640,
    icon: shippedFile('assets/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111416' : '#f6f7f7',
    webPreferences: {
      preload: shippedFile('dist/main/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The dictionaries would be downloaded from Google.
      spellcheck: false,
    },
  });
  confine(window, UI_ADDRESS);
  return window;
}
