import { randomUUID } from 'node:crypto';
import { BrowserWindow, session } from 'electron';
import { PRINT_OPTIONS, type Printer, WHEN_READY } from '../export/report/printer.ts';
import { confine } from './guard.ts';
import { UI_ADDRESS } from './window.ts';

/** By address, while they are printed. A data URL would be too small for one. */
const documents = new Map<string, string>();

/** A session in memory, apart from the interface's, that loads those documents and nothing else. */
function printSession() {
  const printing = session.fromPartition('printing');
  const scheme = new URL(UI_ADDRESS).protocol.slice(0, -1);
  if (!printing.protocol.isProtocolHandled(scheme)) {
    const headers = { 'content-type': 'text/html; charset=utf-8' };
    printing.protocol.handle(scheme, ({ url }) => new Response(documents.get(url), { headers }));
    printing.webRequest.onBeforeRequest(({ url }, answer) =>
      answer({ cancel: !documents.has(url) && !url.startsWith('data:') }),
    );
  }
  return printing;
}

export async function openPrinter(): Promise<Printer> {
  const window = new BrowserWindow({
    show: false,
    webPreferences: { session: printSession(), sandbox: true, spellcheck: false, backgroundThrottling: false },
  });
  confine(window, UI_ADDRESS);
  const closed = new AbortController();

  async function print(address: string): Promise<Uint8Array> {
    await window.loadURL(address);
    await window.webContents.executeJavaScript(WHEN_READY);
    return window.webContents.printToPDF(PRINT_OPTIONS);
  }

  return {
    print(document) {
      const address = UI_ADDRESS + randomUUID();
      documents.set(address, document);
      // A call to a window that is destroyed meanwhile may never answer.
      return new Promise<Uint8Array>((resolve, reject) => {
        closed.signal.onabort = () => reject(closed.signal.reason);
        print(address).then(resolve, reject);
      }).finally(() => documents.delete(address));
    },
    async close() {
      closed.abort();
      if (!window.isDestroyed()) window.destroy();
    },
  };
}
