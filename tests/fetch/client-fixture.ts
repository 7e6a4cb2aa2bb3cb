import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { onTestFinished, vi } from 'vitest';
import { AddressGuard } from '../../src-main/fetch/addresses.ts';
import { type ClientOptions, HttpClient, type Request } from '../../src-main/fetch/client.ts';
import { Credentials } from '../../src-main/fetch/credentials.ts';
import { Access } from '../../src-shared/settings.ts';

/** Returns a function that fetches through one `HttpClient`, which is closed when the test ends. */
export async function createFetcher(options: Partial<ClientOptions> = {}) {
  const guard = options.guard ?? new AddressGuard();
  await guard.admit('127.0.0.1');
  const credentials = new Credentials(new URL('http://127.0.0.1/'), Access.parse({}));
  const client = new HttpClient({ userAgent: 'test', proxy: '', guard, credentials, trusts: () => false, ...options });
  onTestFinished(() => client.close());
  return (url: string, request: Partial<Request> = {}) =>
    client.fetch(url, { keep: () => 1_000_000, ttfbLimitMs: 30_000, ...request });
}

/** Replaces the operating system's certificate store until the test ends. */
export function mockSystemStore(readStore: () => string[]): void {
  const { getCACertificates } = tls;
  const spy = vi.spyOn(tls, 'getCACertificates');
  spy.mockImplementation((type) => (type === 'system' ? readStore() : getCACertificates(type)));
  onTestFinished(() => spy.mockRestore());
}

export function trustRoots(...paths: string[]): void {
  mockSystemStore(() => paths.map((path) => readFileSync(path, 'utf8')));
}
