import { z } from 'zod';
import { SEVERITIES } from '../checks.ts';

const line = z.string().trim().max(2_000);
// Looser than z.email(), which refuses names that only a company's own mail server knows, such as ops@localhost.
const mailbox = line.regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'must be an email address');
const orEmpty = (schema: z.ZodType<string, string>, error: string) =>
  line.refine((text) => text === '' || schema.safeParse(text).success, error).default('');

export const AlertSettings = z.object({
  /** Empty for no email. */
  smtpHost: line.default(''),
  smtpPort: z.int().min(1).max(65_535).default(587),
  security: z.enum(['starttls', 'tls', 'none']).default('starttls'),
  smtpUser: line.default(''),
  sender: orEmpty(mailbox, 'must be an email address'),
  recipients: z.array(mailbox).max(50).default([]),
  /** Empty for no webhook. */
  webhook: orEmpty(z.url({ protocol: /^https?$/ }), 'must be an http:// or https:// address'),
  onSafeguard: z.boolean().default(true),
  onFailure: z.boolean().default(true),
  onNewProblems: z.boolean().default(true),
  /** New problems that are less severe raise no alert. */
  leastSeverity: z.enum(SEVERITIES).exclude(['info']).default('low'),
});
export type AlertSettings = z.infer<typeof AlertSettings>;

export type Channel = 'email' | 'webhook';

export interface AlertsView {
  settings: AlertSettings;
  /** The password itself is never sent back. */
  hasPassword: boolean;
  /** Channels whose last alert did not arrive. */
  undelivered: { channel: Channel; at: string; message: string }[];
}
