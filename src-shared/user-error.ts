/** What the user can do about an error, so that the app can offer a button and the command line a flag. */
export type Remedy =
  | { kind: 'audit-instead'; url: string }
  | { kind: 'ignore-robots' }
  | { kind: 'as-live' }
  | { kind: 'trust-certificate' }
  | { kind: 'give-credentials' }
  | { kind: 'use-chrome' }
  | { kind: 'get-chrome' }
  | { kind: 'name-decimal-mark' }
  /** `sample` holds some of the file's non-ASCII lines, in base64. */
  | { kind: 'name-encoding'; sample: string }
  | { kind: 'name-site' }
  | { kind: 'overwrite' };

export interface Problem {
  message: string;
  remedy?: Remedy;
}

/** A job that cannot be done for a reason outside Sitewalk. The message is shown as it is, with no stack trace. */
export class UserError extends Error implements Problem {
  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
