import type { LookupFunction, Socket } from 'node:net';
import { createSecureContext, type DetailedPeerCertificate, type PeerCertificate, TLSSocket } from 'node:tls';
import { buildConnector } from 'undici';
import { isIncompleteChain } from './certificate-chain.ts';
import { runWithLenientHttp2 } from './http2-session.ts';
import { isForwarded, openTunnel, type ProxyServer, toProxyError } from './proxy.ts';
import { trackConnectionReuse } from './resend.ts';
import { getTrustedRoots } from './trusted-roots.ts';

const CONNECT_OPTIONS = {
  timeout: 60_000,
  autoSelectFamily: true,
  // Node abandons an address after this long (by default 500 ms) even if the others then fail. 4 s allows two SYN
  // retransmissions, and leaves time for a second address within the default TTFB limit.
  autoSelectFamilyAttemptTimeout: 4_000,
};

export type ConnectionMode = 'plain' | 'verified' | 'unverified';

export interface ConnectorOptions {
  mode: ConnectionMode;
  proxy: ProxyServer | null;
  lookup: LookupFunction;
  onVerified(hostname: string, certificate: PeerCertificate): void;
}

/** Returns the connecting socket, which undici destroys to cancel the attempt. Its own type omits that. */
type Connector = (target: buildConnector.Options, callback: buildConnector.Callback) => Socket;

// Loading the roots takes tens of milliseconds, which plain HTTP need not wait for.
const getTlsOptions = (needsRoots: boolean) =>
  needsRoots ? { secureContext: createSecureContext({ ca: getTrustedRoots() }) } : {};

function createSiteConnector({ mode, lookup, onVerified }: ConnectorOptions): Connector {
  const connect = buildConnector({
    ...CONNECT_OPTIONS,
    ...getTlsOptions(mode === 'verified'),
    rejectUnauthorized: mode !== 'unverified',
    lookup,
  }) as Connector;
  return (target, callback) => {
    let leaf: DetailedPeerCertificate | undefined;
    const socket = connect(target, (...result) => {
      const error: NodeJS.ErrnoException | null = result[0];
      if (error?.code && leaf && isIncompleteChain(error.code, target.hostname, leaf)) error.code = 'INCOMPLETE_CHAIN';
      if (!error && leaf?.valid_to) onVerified(target.hostname, leaf);
      callback(...result);
    });
    // Node's own listener destroys the socket, and the certificate with it, if verification fails.
    if (mode === 'verified' && socket instanceof TLSSocket)
      socket.prependOnceListener('secure', () => {
        leaf = socket.getPeerCertificate(true);
      });
    return socket;
  };
}

function createProxyConnector(proxy: ProxyServer, connectToSite: Connector): Connector {
  const tlsOptions = getTlsOptions(proxy.protocol === 'https:');
  const connectToProxy = buildConnector({ ...CONNECT_OPTIONS, ...tlsOptions, allowH2: false }) as Connector;
  return (target, callback) => {
    const isSecure = target.protocol === 'https:';
    const proxyTarget = { ...proxy, host: proxy.hostname.includes(':') ? undefined : proxy.hostname };
    const socket = connectToProxy(proxyTarget, async (...[connectError]) => {
      try {
        if (connectError) throw connectError;
        if (!isForwarded(proxy, target.protocol)) {
          const timeoutError = new Error(`it opened no tunnel within ${CONNECT_OPTIONS.timeout / 1000} s`);
          using _timer = setTimeout(() => socket.destroy(timeoutError), CONNECT_OPTIONS.timeout);
          await openTunnel(socket, proxy, target.hostname, Number(target.port) || (isSecure ? 443 : 80));
        }
        if (isSecure) connectToSite({ ...target, httpSocket: socket }, callback);
        else callback(null, socket);
      } catch (error) {
        socket.destroy();
        callback(toProxyError(error), null);
      }
    });
    return socket;
  };
}

/** Opens the connections of an undici `Agent`, directly or through `options.proxy`. */
export function createConnector(options: ConnectorOptions): Connector {
  const connectToSite = createSiteConnector(options);
  const connect = options.proxy ? createProxyConnector(options.proxy, connectToSite) : connectToSite;
  return (target, callback) =>
    connect(target, (...result) => {
      const [, socket] = result;
      if (socket instanceof TLSSocket && socket.alpnProtocol === 'h2')
        return runWithLenientHttp2(() => callback(...result));
      if (socket) trackConnectionReuse(socket);
      callback(...result);
    });
}
