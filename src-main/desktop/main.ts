import { basename } from 'node:path';
import { app, type BrowserWindow, dialog, ipcMain, Menu, powerSaveBlocker } from 'electron';
import type { AppEvent, Reply } from '../../src-shared/contract.ts';
import { messageOf } from '../../src-shared/user-error.ts';
import { openApp } from '../app/app.ts';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from './channels.ts';
import { desktopHost } from './desktop-host.ts';
import { menuTemplate } from './menu.ts';
import { showNotification } from './notifications.ts';
import { watchOpenedFiles } from './opened-files.ts';
import { createWindow, registerUiScheme, UI_ADDRESS } from './window.ts';

const REFUSED: Reply = { ok: false, problem: { message: 'Only the Sitewalk window may make requests.' } };

const REPEATED_CRASH_MS = 30_000;
const RELOAD_DELAY_MS = 250;

let wakeLock: number | null = null;

function keepAwake(wanted: boolean): void {
  if (wanted) wakeLock ??= powerSaveBlocker.start('prevent-app-suspension');
  else if (wakeLock !== null) {
    powerSaveBlocker.stop(wakeLock);
    wakeLock = null;
  }
}

function bringForward(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.focus();
}

const isInFront = (window: BrowserWindow) => !window.isDestroyed() && window.isFocused();

function announce(window: BrowserWindow, event: AppEvent): void {
  if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event);
  if (event.type === 'projects') {
    keepAwake(event.projects.some(({ audits }) => audits.some(({ state }) => state.kind === 'running')));
  }
  const news = event.type === 'relayed' ? event.event : event;
  if (news.type === 'alert' && (news.urgent || !isInFront(window))) {
    showNotification(window, news, () => bringForward(window));
  }
}

/** The engine lives in this process, so a crawl goes on while the page is loaded again. */
function reloadAfterCrashes(window: BrowserWindow): void {
  let lastCrashAt = 0;
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    // A screen that crashes whenever it is shown must not be shown again.
    const isRepeated = Date.now() - lastCrashAt < REPEATED_CRASH_MS;
    lastCrashAt = Date.now();
    setTimeout(() => {
      if (window.isDestroyed()) return;
      if (isRepeated) window.loadURL(UI_ADDRESS).catch(console.error);
      else window.webContents.reload();
    }, RELOAD_DELAY_MS);
  });
}

async function start(): Promise<void> {
  const onOpenedFile = watchOpenedFiles();
  await app.whenReady();
  // Windows shows notifications only for the id that the installer registered (appId in electron-builder.yml).
  if (process.platform === 'win32') app.setAppUserModelId('app.sitewalk.desktop');
  const window = createWindow();
  reloadAfterCrashes(window);
  // Not 'window-all-closed', which a hidden window that prints a report would hold up.
  window.on('closed', () => app.quit());
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(window.webContents)));
  const sitewalk = await openApp(desktopHost(window), (event) => announce(window, event));

  ipcMain.handle(REQUEST_CHANNEL, ({ sender, senderFrame }, request: unknown) => {
    const ours = !window.isDestroyed() && sender === window.webContents && senderFrame?.url.startsWith(UI_ADDRESS);
    return ours ? sitewalk.dispatch(request) : REFUSED;
  });
  app.on('second-instance', () => bringForward(window));
  // Quitting waits until running audits are paused and saved, however often it is asked for.
  let isClosing = false;
  const closeAndExit = (event: { preventDefault(): void }) => {
    event.preventDefault();
    if (isClosing) return;
    isClosing = true;
    void sitewalk
      .close()
      .catch(console.error)
      .then(() => app.exit(0));
  };
  app.on('will-quit', closeAndExit);
  // Windows emits no 'will-quit' at shutdown or sign-out, and continues with either once the app has exited.
  window.on('query-session-end', closeAndExit);
  // Loading fails only if the window is closed meanwhile, which is no reason for an error box.
  await window.loadURL(UI_ADDRESS).catch(console.error);
  onOpenedFile((path) =>
    sitewalk.openFile(path).then(
      (id) => {
        bringForward(window);
        return window.loadURL(`${UI_ADDRESS}#/audit/${id}`).catch(console.error);
      },
      (error: unknown) => dialog.showErrorBox(`${basename(path)} cannot be opened`, messageOf(error)),
    ),
  );
}

if (app.requestSingleInstanceLock()) {
  registerUiScheme();
  start().catch((error: unknown) => {
    dialog.showErrorBox('Sitewalk cannot start', messageOf(error));
    app.exit(1);
  });
} else {
  app.quit();
}
