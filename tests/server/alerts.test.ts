import { readdir, readFile, stat } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { expect, test, vi } from 'vitest';
import { SENDERS } from '../../src-main/app/team/alert-channels.ts';
import { TEST_ALERT } from '../../src-main/app/team/alert-news.ts';
import { AlertSettings } from '../../src-shared/team/alerts.ts';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { siteForTest } from '../support/browser-site.ts';
import { listen } from '../support/site.ts';

const PASSWORD = 'mail-password';

/** A real SMTP server that wants a login, and a webhook. */
async function receivers() {
  const emails: (Email & { envelope: string[] })[] = [];
  const posts: unknown[] = [];
  const smtp = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: ({ username, password }, _session, done) =>
      password === PASSWORD ? done(null, { user: username }) : done(new Error('Wrong password')),
    async onData(stream, { envelope }, done) {
      emails.push({
        ...(await PostalMime.parse(await buffer(stream))),
        envelope: envelope.rcptTo.map((to) => to.address),
      });
      done();
    },
  });
  const hook = createServer(async (request, response) => {
    if (request.url === '/hook') posts.push(await json(request));
    response.writeHead(request.url === '/hook' ? 204 : 404).end();
  });
  const settings = AlertSettings.parse({
    smtpHost: '127.0.0.1',
    smtpPort: (await listen(smtp.server)).port,
    security: 'none',
    smtpUser: 'sitewalk',
    sender: 'sitewalk@example.com',
    recipients: ['seo@example.com'],
    webhook: `http://127.0.0.1:${(await listen(hook)).port}/hook`,
  });
  const received = (count: number) => vi.waitUntil(() => emails.length >= count && posts.length >= count, WAIT_OPTIONS);
  return { settings, emails, posts, received };
}

async function alertingApp(change: Partial<AlertSettings> = {}) {
  const [app, to] = [await open(), await receivers()];
  await app.call('alerts.save', { settings: { ...to.settings, ...change }, password: PASSWORD });
  return { app, ...to };
}

test('new problems are mailed and posted; old ones are not', async () => {
  const { app, emails, posts, received } = await alertingApp();
  let isBroken = false;
  const site = await siteForTest(
    3,
    ({ url }, response) => isBroken && url === '/item/002' && response.writeHead(404).end(),
  );
  await app.audit(site.url);
  await app.audit(site.url);
  isBroken = true;
  const audit = await app.audit(site.url);
  await received(2);
  await app.close();

  expect(emails.map(({ text }) => text?.includes('first audit of the site'))).toEqual([true, false]);
  expect(emails[1]).toMatchObject({
    envelope: ['seo@example.com'],
    subject: expect.stringMatching(/^The audit of 127\.0\.0\.1:\d+ found \d new problems?$/),
    text: expect.stringContaining('(high): 1 URL'),
  });
  expect(posts[1]).toMatchObject({
    event: 'new-problems',
    audit,
    problems: expect.arrayContaining([expect.objectContaining({ check: 'response/internal-4xx', urls: 1 })]),
  });
  expect(JSON.stringify(posts[1])).not.toContain('titles/');
});

test('a pause by the safeguard, and a queued audit that cannot start, are each reported', async () => {
  const { app, emails, posts, received } = await alertingApp();
  const busy = await siteForTest(50, ({ url }, response) => {
    return url === '/item/010' && response.writeHead(429, { 'retry-after': '3600' }).end();
  });
  const gone = await siteForTest(0);
  gone.close();
  await app.call('audits.start', { settings: { address: busy.url, rate: 10 } });
  await app.call('audits.start', { settings: { address: gone.url } });
  await received(2);
  expect(emails.map(({ subject }) => subject).sort()).toEqual([
    expect.stringContaining('could not start'),
    expect.stringContaining('The safeguard paused'),
  ]);
  expect(posts).toContainEqual(
    expect.objectContaining({ event: 'safeguard', message: expect.stringContaining('429') }),
  );
  expect(posts).toContainEqual(expect.objectContaining({ event: 'failed' }));
});

test('an audit that robots.txt blocks is reported as failed', async () => {
  const { app, emails, received } = await alertingApp();
  const site = await siteForTest(
    1,
    ({ url }, response) => url === '/robots.txt' && response.end('User-agent: *\nDisallow: /'),
  );
  await app.audit(site.url);
  await received(1);
  expect(emails).toMatchObject([
    { subject: expect.stringMatching(/failed$/), text: expect.stringContaining('Disallow') },
  ]);
});

test('a site’s text stays text in the headers, the body and a chat message', async () => {
  const { settings, emails, posts } = await receivers();
  const quoted = 'Shop\r\nBcc: other@example.com\r\n.\r\n<b>bold</b> <!channel>';
  const alert = { ...TEST_ALERT, title: quoted, message: quoted };
  for (const send of Object.values(SENDERS)) await send(alert, { ...settings, password: PASSWORD });
  expect(emails).toMatchObject([{ envelope: ['seo@example.com'], text: expect.stringContaining('\n.\n<b>bold</b>') }]);
  expect([emails[0]?.bcc, emails[0]?.html]).toEqual([undefined, undefined]);
  expect(posts).toMatchObject([{ message: quoted, text: expect.not.stringContaining('<') }]);
});

test('a test says why it failed, and no password goes out unencrypted unasked or to another server', async () => {
  const { app, settings, emails } = await alertingApp();
  const send = (change: Partial<AlertSettings>, password?: string) =>
    app.call('alerts.test', { settings: { ...settings, ...change }, password });
  await expect(send({}, 'other')).rejects.toThrow(/email was not delivered.*Wrong password/);
  await expect(send({ security: 'starttls' })).rejects.toThrow(/email was not delivered.*STARTTLS/);
  await expect(send({ smtpHost: 'localhost' })).rejects.toThrow('email was not delivered');
  expect(emails).toEqual([]);
  await expect(send({ webhook: `${settings.webhook}/gone` })).rejects.toThrow(/^The webhook.*answered 404\.$/);
  expect(emails).toHaveLength(1);
  await expect(send({ recipients: ['a@example.com\r\nRCPT'] })).rejects.toThrow('must be an email address');
});

test('an alert that did not arrive is shown, and the secrets are in one file that only its owner reads', async () => {
  const { app, settings } = await alertingApp({ smtpUser: '' });
  await app.audit((await siteForTest(1)).url);
  await vi.waitUntil(async () => (await app.call('alerts.read', {})).undelivered[0]?.channel === 'email', WAIT_OPTIONS);
  await app.close();

  const view = await (await open(app.dataDir)).call('alerts.read', {});
  expect(view).toMatchObject({ hasPassword: true, settings: { webhook: settings.webhook } });
  expect(JSON.stringify(view)).not.toContain(PASSWORD);
  for (const name of (await readdir(app.dataDir)).filter((name) => name.endsWith('.json'))) {
    expect(await readFile(join(app.dataDir, name), 'utf8')).not.toMatch(/mail-password|\/hook/);
  }
  if (process.platform !== 'win32') expect((await stat(join(app.dataDir, 'alerts.secret'))).mode & 0o077).toBe(0);
});
