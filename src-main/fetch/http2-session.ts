import http2, { type ClientHttp2Session, type IncomingHttpHeaders } from 'node:http2';

export const MAX_HEADER_BYTES = 256_000;
const MAX_HEADER_LINES = 10_000;

/** Node joins or drops repeated lines, which would extend the bot name of one X-Robots-Tag line to the next. */
function restoreHeaderLines(headers: IncomingHttpHeaders, _flags: number, rawHeaders: string[]): void {
  const linesByName = new Map<string, string[]>();
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name = '', value = ''] = rawHeaders.slice(index, index + 2);
    if (!name.startsWith(':')) linesByName.getOrInsert(name, []).push(value.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, ''));
  }
  for (const [name, lines] of linesByName) headers[name] = lines.length > 1 ? lines : lines[0];
}

function keepHeaderLines(session: ClientHttp2Session): ClientHttp2Session {
  const openStream = session.request.bind(session);
  session.request = (headers, options) => openStream(headers, options).once('response', restoreHeaderLines);
  return session;
}

/**
 * Runs `openSession` so that the HTTP/2 session it opens reads the same response headers as HTTP/1.1 and Chromium do.
 * By default Node drops a header whose value ends in a space, and resets a stream with more than 128 header lines.
 * undici has no option for these, so `http2.connect` is replaced for the duration of this synchronous call.
 */
export function runWithLenientHttp2(openSession: () => void): void {
  const { connect } = http2;
  http2.connect = ((authority: URL, options: http2.ClientSessionOptions) =>
    keepHeaderLines(
      connect(authority, {
        ...options,
        strictFieldWhitespaceValidation: false,
        maxHeaderListPairs: MAX_HEADER_LINES,
        settings: { ...options.settings, maxHeaderListSize: MAX_HEADER_BYTES },
      }),
    )) as typeof connect;
  try {
    openSession();
  } finally {
    http2.connect = connect;
  }
}
