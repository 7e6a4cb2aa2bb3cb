import { ZodError } from 'zod';
import { UserError } from '../../src-shared/user-error.ts';

/** Words a schema's first complaint as one sentence. */
export function validated<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    const issue = error instanceof ZodError && error.issues[0];
    if (!issue) throw error;
    throw new UserError(
      `${issue.path.length > 0 ? `The setting ${issue.path.join('.')} is` : 'The settings are'} not valid: ${issue.message}.`,
    );
  }
}
