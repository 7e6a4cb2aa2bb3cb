import type { Problem, Remedy } from '../../src-shared/user-error.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, safeguard: 3, failOn: 4, interrupted: 130 } as const;

export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const REMEDIES: Record<Remedy['kind'], string> = {
  'audit-instead': 'give that address to audit it',
  'ignore-robots': 'with the owner’s consent, add --ignore-robots',
  'as-live': 'with the owner’s consent, add --as-live to audit it as if it were live',
  'trust-certificate': 'add --trust-certificate to accept it',
  'give-credentials': 'pass --auth, --cookie, --header or --login',
  'use-chrome': 'run it again with --crawler chrome',
  'get-chrome': 'name one with --chrome PATH, or run “sitewalk get-chrome” to download one',
  'name-decimal-mark': 'say which with --decimal point or --decimal comma',
  'name-encoding': 'name it with --encoding, such as windows-1252 or shift_jis, or save the file as UTF-8',
  'name-site': 'name the site with --on',
  overwrite: 'add --force to replace it',
};

/** Crawled text must not reach the terminal as control codes. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

export const tallyLine = (count: number, name: string, meaning: string, width = 14): string =>
  `${count.toLocaleString('en').padStart(8)}  ${name.padEnd(width)}  ${meaning}`;

export const withRemedy = ({ message, remedy }: Problem): string =>
  printable(remedy ? `${message.replace(/\.$/, '')}; ${REMEDIES[remedy.kind]}.` : message);
