import { Agent, request } from 'undici';
import { USER_AGENTS } from '../../../src-shared/defaults.ts';
import type { AlertSettings, Channel } from '../../../src-shared/team/alerts.ts';
import { counted } from '../../../src-shared/words.ts';
import { getTrustedRoots } from '../../fetch/trusted-roots.ts';
import type { Alert } from './alert-news.ts';

const TIMEOUT_MS = 10_000;

export type Destination = AlertSettings & { password: string };

function textOf({ message, problems }: Alert): string {
  const lines = problems.map(({ title, severity, urls }) => `- ${title} (${severity}): ${counted(urls, 'URL')}`);
  return [message, lines.join('\n')].filter(Boolean).join('\n\n');
}

async function sendEmail(alert: Alert, to: Destination): Promise<void> {
  const { createTransport } = await import('nodemailer');
  await createTransport({
    host: to.smtpHost,
    port: to.smtpPort,
    secure: to.security === 'tls',
    // Otherwise a server that offers no STARTTLS would be sent the password in the clear.
    requireTLS: to.security === 'starttls',
    ignoreTLS: to.security === 'none',
    tls: { ca: getTrustedRoots() },
    auth: to.smtpUser ? { user: to.smtpUser, pass: to.password } : undefined,
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    socketTimeout: TIMEOUT_MS,
  }).sendMail({
    from: { name: 'Sitewalk', address: to.sender },
    to: to.recipients,
    subject: alert.title,
    // Plain text only, since a message may quote the site.
    text: `${alert.title}.\n\n${textOf(alert)}\n`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  });
}

async function sendWebhook(alert: Alert, { webhook }: Destination): Promise<void> {
  // Chat services show `text`, and would take what is in angle brackets for a link or a mention.
  const text = `${alert.title}.\n${textOf(alert)}`
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  await using resources = new AsyncDisposableStack();
  const dispatcher = resources.adopt(new Agent({ connect: { ca: getTrustedRoots() } }), (agent) => agent.destroy());
  const { statusCode, body } = await request(webhook, {
    dispatcher,
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': USER_AGENTS.sitewalk },
    body: JSON.stringify({ ...alert, text }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await body.dump();
  if (statusCode >= 300) throw new Error(`it answered ${statusCode}`);
}

export const SENDERS: Record<Channel, typeof sendEmail> = { email: sendEmail, webhook: sendWebhook };

export const channelsOf = ({ smtpHost, webhook }: AlertSettings): Channel[] => [
  ...(smtpHost ? (['email'] as const) : []),
  ...(webhook ? (['webhook'] as const) : []),
];
