import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';
import type { Headers } from '../page/read-page.ts';
import { decompress } from './decompress.ts';
import { type FetchResult, failureFrom, type Response } from './result.ts';

export interface Wish {
  /** How many bytes of such a body to keep, or 0 for none. */
  keep(status: number, type: string): number;
  ttfbLimitMs: number;
  /** Called when the request is written to its connection, and again if it is resent. */
  onSent?(): void;
  signal?: AbortSignal;
}

const BODY_LIMIT_MS = 60_000;
// An unwanted body is read to its end only if that is cheaper than a new connection, or shows a size that checks need.
// zstd decodes only whole blocks of up to 128 KiB, so sniffing needs that much.
const DRAIN = { bytes: 64_000, zstdBytes: 140_000, imageBytes: 2_100_000, ms: 2_000 };

const HUNG_UP = new Error('Sitewalk hung up');

/** One request and its answer, with a deadline and a size limit on every part. */
export class Exchange implements Dispatcher.DispatchHandler {
  private controller: Dispatcher.DispatchController | undefined;
  private timer: NodeJS.Timeout;
  private sentAt = 0;
  private response: Response | undefined;
  private chunks: Buffer[] | null = null;
  private maxBytes = 0;
  private maxOpeningBytes = DRAIN.bytes;
  private hasFirstByte = false;
  private isOver = false;

  constructor(
    private readonly wish: Wish,
    private readonly settle: (result: FetchResult | Promise<FetchResult>) => void,
    /** Called for an error before the first byte. Returns true if it dispatched this exchange again. */
    private readonly tryResend: (error: Error, elapsedMs: number) => boolean,
  ) {
    this.timer = setTimeout(() => this.timeOut(`no first byte within ${wish.ttfbLimitMs / 1000} s`), wish.ttfbLimitMs);
    wish.signal?.addEventListener('abort', () => this.cancel());
  }

  cancel(): void {
    this.hangUp({ kind: 'failed', cause: 'reset', detail: 'cancelled' });
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.isOver) {
      controller.abort(HUNG_UP);
      return;
    }
    this.sentAt = performance.now();
    this.wish.onSent?.();
  }

  onResponseStarted(): void {
    this.hasFirstByte = true;
  }

  onResponseStart(_controller: Dispatcher.DispatchController, status: number, raw: IncomingHttpHeaders): void {
    if (status < 200 || this.isOver) return;
    const headers: Headers = Object.create(null);
    for (const name in raw) {
      const value = raw[name] ?? '';
      headers[name] = typeof value === 'string' ? [value] : value;
    }
    const type = (headers['content-type']?.at(-1) ?? '').split(/[;,]/, 1)[0]?.trim().toLowerCase() ?? '';
    const declared = headers['content-length'] ? Number(headers['content-length'][0]) : Number.NaN;
    const bytes = Number.isSafeInteger(declared) ? declared : null;
    const ttfbMs = performance.now() - this.sentAt;
    const response: Response = {
      kind: 'response',
      status,
      headers,
      type,
      body: null,
      opening: [],
      tooLarge: false,
      bytes,
      received: 0,
      ttfbMs,
    };
    this.response = response;

    const keep = this.wish.keep(status, type);
    this.chunks = keep > 0 ? [] : null;
    if (headers['content-encoding']?.some((value) => /zstd/i.test(value))) this.maxOpeningBytes = DRAIN.zstdBytes;
    this.maxBytes = keep || (bytes === null && type.startsWith('image/') ? DRAIN.imageBytes : this.maxOpeningBytes);
    clearTimeout(this.timer);
    if (keep > 0 && bytes !== null && bytes > keep) this.hangUp({ ...response, tooLarge: true });
    else if (keep > 0 && status === 200) {
      this.timer = setTimeout(() => this.timeOut(`no complete page within ${BODY_LIMIT_MS / 1000} s`), BODY_LIMIT_MS);
    } else this.timer = setTimeout(() => this.hangUp(response), DRAIN.ms);
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    const { response } = this;
    if (!response) return;
    if (!this.chunks && response.received < this.maxOpeningBytes) response.opening.push(chunk);
    response.received += chunk.length;
    if (response.received <= this.maxBytes) this.chunks?.push(chunk);
    else this.hangUp({ ...response, tooLarge: this.chunks !== null });
  }

  onResponseEnd(): void {
    const { response, chunks } = this;
    if (!response || this.isOver) return;
    response.bytes = response.received;
    if (chunks) response.body = Buffer.concat(chunks);
    const encodings = response.headers['content-encoding'];
    this.finish(response.body?.length && encodings ? this.decoded(response, response.body, encodings) : response);
  }

  onResponseError(_controller: Dispatcher.DispatchController | undefined, error: Error): void {
    if (!this.isOver && !this.hasFirstByte && this.tryResend(error, performance.now() - this.sentAt)) return;
    const needsBody = this.chunks !== null && this.response?.status === 200;
    this.finish(this.response && !needsBody ? this.response : failureFrom(error));
  }

  private async decoded(response: Response, body: Buffer, encodings: string[]): Promise<FetchResult> {
    try {
      const plain = await decompress(body, encodings, this.maxBytes);
      return { ...response, body: plain, bytes: plain.length };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const tooLarge = code === 'ERR_BUFFER_TOO_LARGE';
      if (tooLarge || response.status !== 200) return { ...response, body: null, tooLarge };
      return { kind: 'failed', cause: 'undecodable', detail: message };
    }
  }

  private timeOut(detail: string): void {
    this.hangUp({ kind: 'failed', cause: 'timeout', detail });
  }

  private hangUp(result: FetchResult): void {
    if (this.isOver) return;
    this.finish(result);
    this.controller?.abort(HUNG_UP);
  }

  private finish(result: FetchResult | Promise<FetchResult>): void {
    if (this.isOver) return;
    this.isOver = true;
    this.chunks = null;
    clearTimeout(this.timer);
    this.settle(result);
  }
}
