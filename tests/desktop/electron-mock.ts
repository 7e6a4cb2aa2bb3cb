import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { Page } from 'puppeteer-core';
import { listen } from '../support/site.ts';

// A mock of the `electron` module, whose window is a real Chromium page. It runs the built main and preload
// bundles, and proves nothing about Electron itself: its sandbox, dialogs and keychain are imitated.

const APP_ORIGIN = 'app://sitewalk';

type Handler = (event: unknown, request: unknown) => unknown;
type WindowOptions = { show?: boolean; webPreferences: { preload: string } };

/** Gives the preload bundle what a sandboxed one has, and no more. */
const inSandbox = (preload: string) => `{
  const listeners = [];
  window.receiveIpc = (channel, message) => listeners.forEach(([name, listen]) => name === channel && listen({}, message));
  const electron = {
    contextBridge: { exposeInMainWorld: (name, api) => { window[name] = api; } },
    ipcRenderer: {
      invoke: (channel, message) => window.invokeIpc(channel, structuredClone(message)),
      on: (channel, listen) => listeners.push([channel, listen]),
    },
  };
  const require = (name) => {
    if (name !== 'electron') throw new Error('A sandboxed preload cannot require ' + name);
    return electron;
  };
  (() => { ${preload}
 })();
}`;

export async function runMainBundle(bundle: string, page: Page, folder: string) {
  const seen = {
    windowOptions: undefined as WindowOptions | undefined,
    notifications: [] as { title: string; body: string }[],
    notificationRefs: [] as WeakRef<EventEmitter>[],
    dockBounces: [] as string[],
    focusCount: 0,
    saveDialogCount: 0,
    opened: [] as string[],
    printed: 0,
    awake: new Set<number>(),
  };
  const handlers = new Map<string, Handler>();
  let answer: (request: { url: string }) => Promise<Response>;

  // Chromium cannot be taught a new scheme, so a loopback server carries the app's own.
  const bridge = createServer(async (request, response) => {
    const reply = await answer({ url: APP_ORIGIN + request.url });
    response.writeHead(reply.status, [...reply.headers].flat()).end(Buffer.from(await reply.arrayBuffer()));
  });
  const bridgeOrigin = `http://127.0.0.1:${(await listen(bridge)).port}`;

  const permissions = () => ({
    allows: (_contents: unknown, _permission: string): boolean => true,
    setPermissionRequestHandler() {},
    setPermissionCheckHandler(handler: (contents: unknown, permission: string) => boolean) {
      this.allows = handler;
    },
  });

  const webContents = Object.assign(new EventEmitter(), {
    session: permissions(),
    openWindow: (_details: { url: string }): unknown => ({ action: 'allow' }),
    reload: () => page.reload(),
    setWindowOpenHandler(handler: (details: { url: string }) => unknown) {
      webContents.openWindow = handler;
    },
    send(channel: string, message: unknown) {
      const call = `window.receiveIpc(...${JSON.stringify([channel, structuredClone(message)])})`;
      // As in Electron, a message to a page that is gone is dropped.
      page.evaluate(call).catch(() => undefined);
    },
  });

  const invoke = async (channel: string, message: unknown, from = page.url().replace(bridgeOrigin, APP_ORIGIN)) =>
    structuredClone(await handlers.get(channel)?.({ sender: webContents, senderFrame: { url: from } }, message));

  const switches = new Map<string, string>();
  const app = Object.assign(new EventEmitter(), {
    commandLine: { getSwitchValue: (name: string) => switches.get(name) ?? '' },
    dock: { bounce: (type: string) => seen.dockBounces.push(type) },
    requestSingleInstanceLock: () => true,
    setAppUserModelId() {},
    whenReady: async () => undefined,
    getPath: (name: string) => (name === 'downloads' ? folder : join(folder, name)),
    quit: () => app.emit('will-quit', { preventDefault() {} }),
    exit: (status: number) => app.emit('exited', status),
  });

  let answerPrinter: typeof answer;
  const printSession = {
    ...permissions(),
    protocol: {
      isProtocolHandled: () => answerPrinter !== undefined,
      handle(_scheme: string, handler: typeof answer) {
        answerPrinter = handler;
      },
    },
    webRequest: { onBeforeRequest() {} },
  };

  function hiddenWindow() {
    const tab = page.browser().newPage();
    let isDestroyed = false;
    return {
      loadURL: async (url: string) => (await tab).setContent(await (await answerPrinter({ url })).text()),
      webContents: {
        session: printSession,
        on() {},
        setWindowOpenHandler() {},
        executeJavaScript: async (script: string) => (await tab).evaluate(script),
        async printToPDF(options: Record<string, boolean>) {
          seen.printed++;
          return (await tab).pdf({
            ...options,
            outline: options.generateDocumentOutline,
            tagged: options.generateTaggedPDF,
          });
        },
      },
      isDestroyed: () => isDestroyed,
      destroy() {
        isDestroyed = true;
        void tab.then((opened) => opened.close()).then(() => page.bringToFront());
      },
    };
  }

  class BrowserWindow {
    webContents = webContents;
    constructor(private readonly options: WindowOptions) {
      // biome-ignore lint/correctness/noConstructorReturn: the app has two kinds of window, and Electron one class.
      if (options.show === false && !options.webPreferences.preload) return hiddenWindow() as never;
      seen.windowOptions = options;
    }
    isDestroyed = () => false;
    isFocused = () => true;
    isMinimized = () => false;
    focus = () => seen.focusCount++;
    on = (name: string, listener: () => void) => app.on(`window ${name}`, listener);
    async loadURL(url: string) {
      if (page.url().startsWith(bridgeOrigin)) return void (await page.goto(url.replace(APP_ORIGIN, bridgeOrigin)));
      await page.exposeFunction('invokeIpc', invoke);
      await page.evaluateOnNewDocument(inSandbox(readFileSync(this.options.webPreferences.preload, 'utf8')));
      await page.goto(url.replace(APP_ORIGIN, bridgeOrigin));
      app.emit('loaded');
    }
  }

  class Notification extends EventEmitter {
    static isSupported = () => true;
    constructor(private readonly options: { title: string; body: string }) {
      super();
    }
    show() {
      seen.notifications.push(this.options);
      // As in Electron, showing a notification does not keep it from being garbage-collected.
      seen.notificationRefs.push(new WeakRef(this));
    }
  }

  let lastBlocker = 0;
  const electron = {
    app,
    BrowserWindow,
    Notification,
    Menu: { buildFromTemplate: (template: unknown) => template, setApplicationMenu() {} },
    nativeTheme: { shouldUseDarkColors: false },
    ipcMain: { handle: (channel: string, handler: Handler) => handlers.set(channel, handler) },
    session: {
      fromPartition: () => printSession,
    },
    shell: { openExternal: async (url: string) => seen.opened.push(url) },
    protocol: {
      registerSchemesAsPrivileged() {},
      handle(_scheme: string, handler: typeof answer) {
        answer = handler;
      },
    },
    dialog: {
      async showSaveDialog(_window: unknown, { defaultPath }: { defaultPath: string }) {
        seen.saveDialogCount++;
        return { canceled: false, filePath: defaultPath };
      },
      showErrorBox: (title: string, message: string) => app.emit('error', new Error(`${title}: ${message}`)),
    },
    powerSaveBlocker: {
      start: () => seen.awake.add(++lastBlocker) && lastBlocker,
      stop: (id: number) => seen.awake.delete(id),
    },
    safeStorage: {
      encryptStringAsync: async (text: string) => Buffer.from(text).reverse(),
      decryptStringAsync: async (bytes: Buffer) => ({ result: Buffer.from(bytes).reverse().toString() }),
    },
  };

  const require = createRequire(import.meta.url);
  require.cache[require.resolve('electron')] = { exports: electron, loaded: true } as NodeJS.Module;
  require(resolve(bundle));
  await once(app, 'loaded');

  return {
    app,
    seen,
    switches,
    webContents,
    invoke,
    /** Closes the window, and resolves with the exit status. */
    async quit(): Promise<number> {
      const exited = once(app, 'exited');
      app.emit('window closed');
      return (await exited)[0];
    },
  };
}
