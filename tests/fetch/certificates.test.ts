import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { SMTPServer } from 'smtp-server';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SENDERS } from '../../src-main/app/team/alert-channels.ts';
import { Credentials } from '../../src-main/fetch/credentials.ts';
import { Access } from '../../src-shared/settings.ts';
import { issueChain, serveSecurely } from '../support/certificates.ts';
import { listen } from '../support/site.ts';
import { createFetcher, mockSystemStore, trustRoots } from './client-fixture.ts';

const ROUTES = { '/': 'Home' };

describe('a certificate whose issuer is unknown', () => {
  test('is read if it is the only one sent and has a CA Issuers URL', async () => {
    const { url } = await serveSecurely(ROUTES, 'incomplete');
    expect(await (await createFetcher())(url)).toMatchObject({ status: 200 });
  });

  test('is also read under the error code that BoringSSL gives for it', async () => {
    const { url } = await serveSecurely(ROUTES, 'incomplete');
    const { destroy } = tls.TLSSocket.prototype;
    const spy = vi.spyOn(tls.TLSSocket.prototype, 'destroy');
    onTestFinished(() => spy.mockRestore());
    let replacedCount = 0;
    spy.mockImplementation(function (this: tls.TLSSocket, error?: NodeJS.ErrnoException) {
      if (error?.code === 'UNABLE_TO_VERIFY_LEAF_SIGNATURE') {
        error.code = 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY';
        replacedCount++;
      }
      return destroy.call(this, error);
    });
    expect(await (await createFetcher())(url)).toMatchObject({ status: 200 });
    expect(replacedCount).toBe(1);
  });

  test.each(['incomplete-without-ca-issuers', 'incomplete-for-other-host', 'complete', 'self-signed'] as const)(
    'is invalid, and gets no request, if its chain is %s',
    async (chain) => {
      const { url, hits } = await serveSecurely(ROUTES, chain);
      expect(await (await createFetcher())(url)).toMatchObject({ cause: 'certificate' });
      expect(hits).toEqual([]);
    },
  );
});

test.each([
  ['cookies', { cookies: 'session=secret' }],
  ['a password', { basicAuth: { user: 'user', password: 'secret' } }],
  ['a header', { headers: [{ name: 'X-Token', value: 'secret' }] }],
])('an audit with %s sends no request over an unverified connection to any host', async (_name, access) => {
  const [site, api] = [await serveSecurely(ROUTES, 'incomplete'), await serveSecurely(ROUTES, 'incomplete')];
  const fetchUrl = await createFetcher({ credentials: new Credentials(new URL(site.url), Access.parse(access)) });
  // A logged-in page can put a token of its own into any part of a request.
  const pageRequest = { method: 'POST', headers: { authorization: 'Bearer token' }, body: Buffer.from('token') };
  expect(await fetchUrl(site.url)).toMatchObject({ cause: 'incomplete-chain' });
  expect(await fetchUrl(api.url, pageRequest)).toMatchObject({ cause: 'incomplete-chain' });
  expect(await fetchUrl(`${api.url}?token`)).toMatchObject({ cause: 'incomplete-chain' });
  expect([...site.hits, ...api.hits]).toEqual([]);
});

describe('the system’s certificate store', () => {
  test('an expired copy of an intermediate in it does not fail a valid site', async () => {
    const { key, cert, root, intermediate } = issueChain('complete');
    const expiredPem = execFileSync('openssl', [
      'x509',
      '-in',
      intermediate.certificate,
      '-key',
      intermediate.key,
      '-days',
      '-1',
    ]);
    mockSystemStore(() => [String(expiredPem), readFileSync(root, 'utf8')]);
    const server = tls.createServer({ key, cert }, (socket) => socket.end('HTTP/1.1 204 No Content\r\n\r\n'));
    const { port } = await listen(server);
    expect(await (await createFetcher())(`https://127.0.0.1:${port}/`)).toMatchObject({ status: 204 });
  });

  test('an entry that cannot be parsed is skipped', async () => {
    const { url, root } = await serveSecurely(ROUTES, 'complete');
    mockSystemStore(() => ['not a certificate', readFileSync(root, 'utf8')]);
    expect(await (await createFetcher())(url)).toMatchObject({ status: 200 });
  });

  test('if it cannot be read, Node’s own roots are used', async () => {
    const { url, root } = await serveSecurely(ROUTES, 'complete');
    const defaultRoots = tls.getCACertificates('default');
    tls.setDefaultCACertificates([readFileSync(root, 'utf8')]);
    onTestFinished(() => tls.setDefaultCACertificates(defaultRoots));
    mockSystemStore(() => {
      throw new Error('X509 to PEM conversion');
    });
    expect(await (await createFetcher())(url)).toMatchObject({ status: 200 });
  });

  const ALERT = { title: 'Health fell', message: 'From 90 to 70.', problems: [] } as never;

  test('webhooks trust it', async () => {
    const { url, root, hits } = await serveSecurely(ROUTES, 'complete');
    const sendWebhook = () => SENDERS.webhook(ALERT, { webhook: url } as never);
    await expect(sendWebhook()).rejects.toThrow(/certificate/);
    trustRoots(root);
    await sendWebhook();
    expect(hits).toHaveLength(1);
  });

  test.each(['tls', 'starttls'])('email over %s trusts it', async (security) => {
    const { key, cert, root } = issueChain('complete');
    let messageCount = 0;
    const smtp = new SMTPServer({
      key,
      cert,
      secure: security === 'tls',
      authOptional: true,
      disableReverseLookup: true,
      onData(stream, _session, callback) {
        messageCount++;
        stream.resume().on('end', callback);
      },
    }).on('error', () => {});
    const { port } = await listen(smtp.server);
    const addresses = { sender: 'a@site.test', recipients: ['b@site.test'] };
    const sendEmail = () =>
      SENDERS.email(ALERT, { smtpHost: '127.0.0.1', smtpPort: port, security, ...addresses } as never);
    await expect(sendEmail()).rejects.toThrow(/certificate/);
    trustRoots(root);
    await sendEmail();
    expect(messageCount).toBe(1);
  });
});
