import { realTimeout } from './clock.ts';
import { hook } from './hook.ts';

const MAX_TURNS = 50;
const FRAME_LIMIT_MS = 200;

const post = MessagePort.prototype.postMessage;
const nextFrame = window.requestAnimationFrame.bind(window);

/** A turn of the event loop, behind whatever the page has queued. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve();
    post.call(port2, null, {});
  });
}

/** Two, since observers report after the frame in which they were laid out. */
export function nextFrames(limitMs: number): Promise<unknown> {
  return new Promise((resolve) => {
    nextFrame(() => nextFrame(resolve));
    realTimeout(resolve, limitMs);
  });
}

/** Watches for the kinds of work, other than timers, after which a page may still change. */
export class Activity {
  /** Promises of the browser's that have not settled. */
  pending = 0;
  /** It uses a worker or a database, whose progress cannot be seen. */
  isOpaque = false;
  private events = 0;
  private wantsFrame = false;
  private observesLayout = false;
  private changes = 0;
  private observer: MutationObserver | undefined;

  constructor() {
    const promised: [object | undefined, string[]][] = [
      [window, ['fetch', 'createImageBitmap']],
      [Response.prototype, ['text', 'json', 'blob', 'arrayBuffer', 'bytes']],
      [Blob.prototype, ['text', 'arrayBuffer']],
      [ReadableStreamDefaultReader.prototype, ['read']],
      [WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']],
      [window.SubtleCrypto?.prototype, ['digest', 'decrypt', 'importKey']],
      [IDBFactory.prototype, ['databases']],
      [window.CacheStorage?.prototype, ['open', 'match', 'keys']],
      [window.Cache?.prototype, ['match', 'put']],
      [window.CookieStore?.prototype, ['get', 'getAll']],
      [window.ServiceWorkerContainer?.prototype, ['getRegistration', 'getRegistrations']],
      [HTMLImageElement.prototype, ['decode']],
      [Reflect.get(window, 'scheduler'), ['postTask', 'yield']],
    ];
    for (const [owner, names] of promised)
      for (const name of names) hook(owner, name, (call) => this.track(call() as Promise<unknown>));
    const noting = (owner: object, name: string, note: () => void) =>
      hook(owner, name, (call) => {
        note();
        return call();
      });
    // React and others split their work into messages to themselves.
    for (const owner of [MessagePort.prototype, window]) noting(owner, 'postMessage', () => this.events++);
    noting(window, 'requestAnimationFrame', () => (this.wantsFrame = true));
    for (const name of ['IntersectionObserver', 'ResizeObserver'])
      noting(window, name, () => (this.observesLayout = true));
    noting(window, 'Worker', () => (this.isOpaque = true));
    noting(IDBFactory.prototype, 'open', () => (this.isOpaque = true));
  }

  /** Lets queued work run. Returns whether the page had none left, and did not change meanwhile. */
  async rest(): Promise<boolean> {
    this.observer ??= new MutationObserver(() => this.changes++);
    this.observer.observe(document, { subtree: true, childList: true, characterData: true });
    const { changes } = this;
    if (this.wantsFrame || this.observesLayout) {
      this.wantsFrame = false;
      await nextFrames(FRAME_LIMIT_MS);
    }
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const { events } = this;
      await nextTurn();
      await nextTurn();
      if (this.events === events) return this.pending === 0 && this.changes === changes;
    }
    return false;
  }

  private track(promise: Promise<unknown>): Promise<unknown> {
    this.pending++;
    return promise.finally(() => {
      this.pending--;
      this.events++;
    });
  }
}
