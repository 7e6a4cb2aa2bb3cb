import { AUTOMATED_BROWSER_NOTICE } from '../../src-shared/credentials.ts';
import type { AccessInput } from '../../src-shared/settings.ts';
import { notesIn } from '../store/audit-file.ts';
import { accessOf, type Flags } from './flags.ts';

export const startUrlOf = async (file: string): Promise<string> => (await notesIn(file)).origin.startUrl;

/** The access that the flags give, with the cookies of a login through a window if they ask for one. */
export async function accessFor(flags: Flags, site: () => Promise<string>): Promise<AccessInput> {
  const access = accessOf(flags);
  if (!flags.login) return access;
  const [{ captureLogin }, address] = await Promise.all([import('../render/sign-in.ts'), site()]);
  const done = new AbortController();
  process.stdin.once('data', () => done.abort());
  console.error('Sign in in the browser window. Then close it, or press Enter here.');
  console.error(
    `${AUTOMATED_BROWSER_NOTICE} In that case, sign in with your own browser and pass its Cookie header to --cookie.`,
  );
  const page = flags.login === true ? undefined : flags.login;
  const { cookies, cookieAttributes } = await captureLogin({ ...access, address, page, done: done.signal }).finally(
    () => process.stdin.destroy(),
  );
  return { ...access, cookies: [access.cookies, cookies].filter(Boolean).join('; '), cookieAttributes };
}
