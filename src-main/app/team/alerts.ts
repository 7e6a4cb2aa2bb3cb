import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { AuditState } from '../../../src-shared/projects.ts';
import { AlertSettings, type AlertsView, type Channel } from '../../../src-shared/team/alerts.ts';
import type { FailedStart } from '../../../src-shared/team/queue.ts';
import { messageOf, UserError } from '../../../src-shared/user-error.ts';
import { readSecret, writeSecret } from '../secret-file.ts';
import type { ApiPart, Services } from '../services.ts';
import { channelsOf, type Destination, SENDERS } from './alert-channels.ts';
import { type Alert, endingAlert, failedStartAlert, TEST_ALERT } from './alert-news.ts';

const RETRIES_AFTER_MS = [5_000, 60_000, 10 * 60_000];

const Stored = AlertSettings.extend({ password: z.string().default('') });

const reasonOf = (error: unknown) =>
  (messageOf(error).split('\n')[0] || (error as NodeJS.ErrnoException).code || 'no answer').replace(/\.$/, '');

/** Email and a webhook for what happens while nobody watches. */
export async function openAlerts(services: Services) {
  const { dataDir, cipher } = services.host;
  const path = join(dataDir, 'alerts.secret');
  let stored: Destination = (await readSecret(path, Stored, cipher)) ?? Stored.parse({});
  const undelivered = new Map<Channel, AlertsView['undelivered'][number]>();
  const sending = new Set<Promise<unknown>>();
  const closing = new AbortController();

  async function deliver(alert: Alert, channel: Channel): Promise<void> {
    for (const waitMs of [0, ...RETRIES_AFTER_MS]) {
      if (waitMs > 0 && !(await sleep(waitMs, true, { signal: closing.signal }).catch(() => false))) return;
      if (!channelsOf(stored).includes(channel)) return;
      try {
        await SENDERS[channel](alert, stored);
        undelivered.delete(channel);
        return;
      } catch (error) {
        undelivered.set(channel, { channel, at: new Date().toISOString(), message: reasonOf(error) });
        console.error(`The ${channel} “${alert.title}” was not delivered: ${reasonOf(error)}.`);
      }
    }
  }

  function raise(alert: Alert): void {
    for (const channel of channelsOf(stored)) {
      const delivery: Promise<unknown> = deliver(alert, channel).then(() => sending.delete(delivery));
      sending.add(delivery);
    }
  }

  function destinationOf({ settings, password }: { settings: AlertSettings; password?: string }): Destination {
    if (settings.smtpHost && (!settings.sender || settings.recipients.length === 0)) {
      throw new UserError('Email needs a sender and at least one recipient.');
    }
    // A password was given for one mail server, and does not follow the settings to another.
    return { ...settings, password: password ?? (settings.smtpHost === stored.smtpHost ? stored.password : '') };
  }

  const api: ApiPart<'alerts'> = {
    async 'alerts.read'() {
      const { password, ...settings } = stored;
      return { settings, hasPassword: password !== '', undelivered: [...undelivered.values()] };
    },

    async 'alerts.save'(input) {
      const next = destinationOf(input);
      if (!(await writeSecret(path, next, cipher))) throw new UserError('The system’s keychain refused to store this.');
      stored = next;
      undelivered.clear();
    },

    async 'alerts.test'(input) {
      const to = destinationOf(input);
      const channels = channelsOf(to);
      if (channels.length === 0) throw new UserError('Give a mail server or a webhook first.');
      const outcomes = channels.map((channel) =>
        SENDERS[channel](TEST_ALERT, to).catch((error) => `The ${channel} was not delivered: ${reasonOf(error)}.`),
      );
      const faults = (await Promise.all(outcomes)).filter(Boolean);
      if (faults.length > 0) throw new UserError(faults.join(' '));
    },
  };

  return {
    api,

    failedToStart(failure: FailedStart): void {
      if (stored.onFailure) raise(failedStartAlert(failure));
    },

    /** Resolves once the audits have been read. Delivery goes on by itself. */
    async ended(id: string, state: AuditState): Promise<void> {
      const alert = channelsOf(stored).length > 0 && (await endingAlert(services, id, state, stored));
      if (alert) raise(alert);
    },

    /** Lets what is on its way arrive, and tries nothing again. */
    async close(): Promise<void> {
      closing.abort();
      await Promise.all(sending);
    },
  };
}
