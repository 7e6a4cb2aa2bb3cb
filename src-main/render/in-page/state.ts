import { hook } from './hook.ts';

/** Keeps one page's cookies and storage from the next. Clearing in the browser is slow, so it notes when that is needed. */
export class State {
  isUsed = false;
  /** The page has been read; what it writes while it unloads must not reach the next one. */
  isSealed = false;

  constructor() {
    // A sandboxed frame may not even look at its storage.
    if (window === window.top && window.origin !== 'null') {
      localStorage.clear();
      sessionStorage.clear();
      window.name = '';
    }
    const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
    const mayWrite = () => {
      this.isUsed = true;
      return !this.isSealed;
    };
    Object.defineProperty(Document.prototype, 'cookie', {
      ...cookie,
      set(value) {
        if (mayWrite()) cookie?.set?.call(this, value);
      },
    });
    const stores: [object | undefined, string][] = [
      [IDBFactory.prototype, 'open'],
      [window.CacheStorage?.prototype, 'open'],
      [window.CookieStore?.prototype, 'set'],
      [window.StorageManager?.prototype, 'getDirectory'],
    ];
    for (const [owner, name] of stores) hook(owner, name, (call) => (mayWrite() ? call() : undefined));
    // Googlebot runs no service workers and opens no windows either.
    hook(window.ServiceWorkerContainer?.prototype, 'register', () => new Promise(() => {}));
    hook(window, 'open', () => null);
    hook(window, 'print', () => undefined);
  }
}
