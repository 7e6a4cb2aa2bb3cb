import type { Protocol } from 'puppeteer-core';
import type { Credentials } from '../fetch/credentials.ts';
import { originOf } from '../page/references.ts';

/**
 * The cookies that scripts may read while Chrome renders `url`. Chrome is not given the HttpOnly ones: the HTTP client
 * adds them to the page's requests.
 */
export function getBrowserCookies(credentials: Credentials, url: string): Protocol.Network.CookieParam[] {
  return credentials
    .getCookies(originOf(url))
    .filter(([, , { httpOnly }]) => !httpOnly)
    .map(([name, value, { urlPrefix: path, secure, sameSite }]) => ({ name, value, url, path, secure, sameSite }));
}
