import type { Access, CookieAttributes } from '../../src-shared/settings.ts';
import type { Response } from './result.ts';

type CookieFlags = Omit<CookieAttributes, 'name' | 'value'>;
export type CookiePair = [name: string, value: string, flags: CookieFlags];

/** A Cookie header carries no flags, so any cookie in it may be the login. */
const GIVEN_COOKIE_FLAGS: CookieFlags = { urlPrefix: '/', httpOnly: true, secure: false };
/** Browsers send Secure cookies to loopback hosts over plain HTTP too. */
const SECURE_ORIGIN = /^https:|^http:\/\/(([\w.-]+\.)?localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

function parseCookie(text: string): [name: string, value: string] {
  const index = text.indexOf('=');
  return [text.slice(0, Math.max(index, 0)).trim(), text.slice(index + 1).trim()];
}

function parseSetCookie(header: string): CookiePair {
  const [cookie = '', ...attributes] = header.split(';');
  const [name, value] = parseCookie(cookie);
  const hasFlag = (flag: string) => attributes.some((text) => text.split('=', 1)[0]?.trim().toLowerCase() === flag);
  return [name, value, { urlPrefix: '/', httpOnly: hasFlag('httponly'), secure: hasFlag('secure') }];
}

const isUsable = ([name, value]: CookiePair) =>
  name !== '' && value !== '' && value !== 'deleted' && /^[ -~]*$/.test(name + value);

export function cookiesSetBy(response: Response): CookiePair[] {
  return (response.headers['set-cookie'] ?? []).map(parseSetCookie).filter(isUsable);
}

type CookieJar = Map<string, CookiePair>;

/** Decides which secrets and cookies go with a request. The crawler otherwise keeps no cookies, like Googlebot. */
export class Credentials {
  private readonly headers: Record<string, string> = {};
  private readonly login: CookieJar = new Map();
  /** By origin: cookies without which a site redirects in a loop. */
  private readonly redirectCookies = new Map<string, CookieJar>();
  private origins = new Set<string>();

  constructor(typed: URL, access: Access) {
    this.restrictTo(typed);
    if (access.basicAuth) {
      const { user, password } = access.basicAuth;
      this.headers.authorization = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
    }
    const cookies = [access.cookies.replace(/^cookie:/i, '')];
    for (const { name, value } of access.headers) {
      if (name.toLowerCase() === 'cookie') cookies.push(value);
      else this.headers[name.toLowerCase()] = value;
    }
    for (const text of cookies.join(';').split(';')) {
      if (!text.trim()) continue;
      const [name, value] = parseCookie(text);
      const flags = access.cookieAttributes.findLast((cookie) => cookie.name === name && cookie.value === value);
      this.login.set(name, [name, value, flags ?? GIVEN_COOKIE_FLAGS]);
    }
  }

  /** Sends secrets only to the origin of `startUrl`, and to its host over HTTPS. */
  restrictTo(startUrl: URL): void {
    this.origins = new Set([startUrl.origin, `https://${startUrl.host}`]);
  }

  covers(origin: string): boolean {
    return this.origins.has(origin);
  }

  /** Whether the audit has a login for any origin. */
  get hasSecrets(): boolean {
    return this.login.size + Object.keys(this.headers).length > 0;
  }

  holdsSecretsFor(origin: string): boolean {
    return this.covers(origin) && this.hasSecrets;
  }

  getCookies(origin: string): CookiePair[] {
    const login = this.covers(origin) ? this.login : [];
    return [...new Map([...(this.redirectCookies.get(origin) ?? []), ...login]).values()].filter(
      ([name, , { secure }]) => !secure || !this.login.has(name) || SECURE_ORIGIN.test(origin),
    );
  }

  addTo(headers: Record<string, string>, origin: string): void {
    if (this.covers(origin)) Object.assign(headers, this.headers);
    // Chrome ignores ports and schemes when it picks cookies, so the login is taken out of what it sends.
    const own = (headers.cookie?.split(';') ?? []).map(parseCookie).filter(([name]) => !this.login.has(name));
    const cookies = new Map([...this.getCookies(origin), ...own].map(([name, value]) => [name, value]));
    if (cookies.size > 0)
      headers.cookie = [...cookies].map(([name, value]) => (name ? `${name}=${value}` : value)).join('; ');
    else delete headers.cookie;
  }

  /**
   * Adopts the new values of login cookies, since some sites replace the session id with every response. Also adds
   * HttpOnly to the Set-Cookie headers in `response` that renew an HttpOnly cookie, as Chrome may receive them next.
   */
  renew(origin: string, response: Response): void {
    const headers = response.headers['set-cookie'];
    if (!headers || !this.covers(origin)) return;
    for (const [index, header] of headers.entries()) {
      const cookie = parseSetCookie(header);
      const [name, value, { httpOnly }] = cookie;
      const flags = this.login.get(name)?.[2];
      if (!flags) continue;
      if (flags.httpOnly && !httpOnly) headers[index] = `${header}; HttpOnly`;
      if (isUsable(cookie)) this.login.set(name, [name, value, { ...flags, httpOnly: flags.httpOnly || httpOnly }]);
    }
  }

  addPass(origin: string, cookies: CookiePair[]): void {
    const jar = this.redirectCookies.getOrInsertComputed(origin, () => new Map());
    for (const cookie of cookies) jar.set(cookie[0], cookie);
  }
}
