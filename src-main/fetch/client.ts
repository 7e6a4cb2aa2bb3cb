import { Agent, type Dispatcher } from 'undici';
import { originOf, pathAndQueryOf, resolveUrl } from '../page/references.ts';
import type { AddressGuard } from './addresses.ts';
import { type ConnectionMode, createConnector } from './connector.ts';
import type { Credentials } from './credentials.ts';
import { ACCEPT_ENCODING } from './decompress.ts';
import { Exchange, type Wish } from './exchange.ts';
import { MAX_HEADER_BYTES } from './http2-session.ts';
import { getProxyHeaders, isForwarded, type ProxyServer, parseProxy } from './proxy.ts';
import { isResendable } from './resend.ts';
import { type Failure, type FetchResult, type Response, statusOf } from './result.ts';

export interface ClientOptions {
  userAgent: string;
  proxy: string;
  guard: AddressGuard;
  credentials: Credentials;
  /** Whether the user accepts an invalid certificate from this origin. */
  trusts(origin: string): boolean;
}

export interface Request extends Wish {
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer;
}

const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8';
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export const isRedirect = (status: number): boolean => REDIRECTS.has(status);

/** Where a redirect leads, or null. Headers arrive as Latin-1, so bytes past ASCII are escaped as they were sent. */
export function redirectTarget(url: string, response: Response): string | null {
  const location = isRedirect(response.status) ? response.headers.location?.[0] : undefined;
  if (!location?.trim()) return null;
  return resolveUrl(
    location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`),
    url,
  );
}

// Exchange keeps the deadlines: undici's own are coarse, and miss a body that trickles for ever.
const createAgent = (connect: Agent.Options['connect']) =>
  new Agent({ connect, maxHeaderSize: MAX_HEADER_BYTES, headersTimeout: 0, bodyTimeout: 0 });

/**
 * Fetches one URL and follows no redirect. A broken site is a result, not an error. A request is sent again only if it
 * met the routine end of a connection.
 */
export class HttpClient {
  /** Origins whose certificate a browser would refuse, or would have to complete. */
  readonly certificateFaults = new Map<string, Failure>();
  /** When each valid certificate began and ends, by host name. */
  readonly certificateDates = new Map<string, { from: string; to: string }>();
  private readonly transports = new Map<ConnectionMode, { connect: Agent.Options['connect']; agent: Agent }>();
  private readonly resendAgents = new Set<Agent>();
  private readonly refusedOrigins = new Map<string, boolean>();
  private readonly open = new Set<Exchange>();
  private readonly proxy: ProxyServer | null;
  private isClosed = false;

  constructor(private readonly options: ClientOptions) {
    this.proxy = options.proxy ? parseProxy(options.proxy) : null;
  }

  async fetch(url: string, request: Request): Promise<FetchResult> {
    const origin = originOf(url);
    if (this.refuses(origin)) return { kind: 'failed', cause: 'private-address', detail: 'private address' };
    const { credentials, trusts } = this.options;
    const verifies = !trusts(origin) && !this.allowsIncompleteChain(origin);
    const result = await this.send(url, request, verifies);
    if (this.proxy && isForwarded(this.proxy, url) && statusOf(result) === 407)
      return { kind: 'failed', cause: 'proxy', detail: 'Proxy: it requires authentication (407)' };
    if (result.kind === 'response') credentials.renew(origin, result);
    else if (result.cause === 'certificate' || result.cause === 'incomplete-chain') {
      this.certificateFaults.set(origin, result);
      if (this.allowsIncompleteChain(origin)) return this.send(url, request, false);
    }
    return result;
  }

  /** Ends every request at once. None leaves afterwards. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const exchange of this.open) exchange.cancel();
    const agents = [...this.transports.values().map(({ agent }) => agent), ...this.resendAgents];
    this.transports.clear();
    await Promise.all(agents.map((agent) => agent.destroy()));
  }

  /**
   * Browsers download a missing intermediate, so such a site is read without verification. An audit with a login never
   * does that for any origin, because its pages can put a token into any URL, header, cookie or body.
   */
  private allowsIncompleteChain(origin: string): boolean {
    return this.certificateFaults.get(origin)?.cause === 'incomplete-chain' && !this.options.credentials.hasSecrets;
  }

  private refuses(origin: string): boolean {
    let refused = this.refusedOrigins.get(origin);
    if (refused === undefined) {
      refused = this.options.guard.refuses(new URL(origin).hostname);
      this.refusedOrigins.set(origin, refused);
    }
    return refused;
  }

  private send(url: string, request: Request, verifies: boolean): Promise<FetchResult> {
    const origin = originOf(url);
    const headers = {
      accept: ACCEPT,
      ...request.headers,
      'user-agent': this.options.userAgent,
      'accept-encoding': ACCEPT_ENCODING,
    };
    this.options.credentials.addTo(headers, origin);
    const { method = 'GET', body } = request;
    const options: Dispatcher.DispatchOptions = { origin, path: pathAndQueryOf(url), method, headers, body };
    if (this.proxy && isForwarded(this.proxy, url)) {
      options.path = origin + options.path;
      Object.assign(headers, getProxyHeaders(this.proxy));
    }
    return this.dispatchRequest(
      options,
      request,
      url.startsWith('http:') ? 'plain' : verifies ? 'verified' : 'unverified',
    );
  }

  private async dispatchRequest(options: Dispatcher.DispatchOptions, request: Request, mode: ConnectionMode) {
    const { promise, resolve } = Promise.withResolvers<FetchResult>();
    let resendAgent: Agent | undefined;
    const exchange = new Exchange(request, resolve, (error, elapsedMs) => {
      if (resendAgent || !isResendable(error, options.method, elapsedMs)) return false;
      // The first request of a new connection cannot meet a routine close, so a second failure is the server's fault.
      resendAgent = createAgent(this.getTransport(mode).connect);
      this.resendAgents.add(resendAgent);
      resendAgent.dispatch(options, exchange);
      return true;
    });
    this.open.add(exchange);
    if (this.isClosed) exchange.cancel();
    else this.getTransport(mode).agent.dispatch(options, exchange);
    const result = await promise;
    this.open.delete(exchange);
    if (resendAgent && this.resendAgents.delete(resendAgent)) void resendAgent.destroy();
    return result;
  }

  private getTransport(mode: ConnectionMode) {
    return this.transports.getOrInsertComputed(mode, () => {
      const connect = createConnector({
        mode,
        proxy: this.proxy,
        lookup: this.options.guard.lookup,
        onVerified: (hostname, { valid_from, valid_to }) =>
          this.certificateDates.set(hostname, { from: valid_from, to: valid_to }),
      });
      return { connect, agent: createAgent(connect) };
    });
  }
}
