import { type BrowserWindow, shell } from 'electron';

const isGranted = (permission: string) => permission === 'clipboard-sanitized-write';

/** Keeps a window and its frames at addresses that begin with `home`, with no windows of its own and no device. */
export function confine({ webContents }: BrowserWindow, home: string): void {
  const { session } = webContents;
  session.setPermissionRequestHandler((_contents, permission, grant) => grant(isGranted(permission)));
  session.setPermissionCheckHandler((_contents, permission) => isGranted(permission));
  webContents.on('will-frame-navigate', (event) => {
    if (!event.url.startsWith(home)) event.preventDefault();
  });
  webContents.setWindowOpenHandler(({ url }) => {
    if (/^https?:\/\//.test(url)) shell.openExternal(url).catch(console.error);
    return { action: 'deny' };
  });
}
