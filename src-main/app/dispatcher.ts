import { z } from 'zod';
import { type Api, inputs, type Method, type Reply } from '../../src-shared/contract.ts';
import { type Caller, mayCall, roleFor } from '../../src-shared/roles.ts';
import { messageOf, type Problem, UserError } from '../../src-shared/user-error.ts';
import { toUserError } from '../store/files.ts';

const Request = z.object({ method: z.enum(Object.keys(inputs) as Method[]), input: z.unknown().optional() });

function sentenceFor({ issues: [issue] }: z.ZodError): string {
  const field = issue?.path.findLast((part) => typeof part === 'string') ?? 'input';
  const words = field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return `The value of “${words}” cannot be used (${issue?.message.replace(/^./, (first) => first.toLowerCase())}).`;
}

export function problemOf(error: unknown): Problem {
  const userError = toUserError(error);
  if (userError) return { message: userError.message, remedy: userError.remedy };
  console.error(error);
  return { message: `Something went wrong in Sitewalk: ${messageOf(error)}` };
}

export type Dispatch = (request: unknown, caller: Caller) => Promise<Reply>;
type OnBehalfOf = <Value>(caller: Caller, work: () => Value) => Value;

/** Checks each request and its caller's role, and gives every failure one shape, whichever transport carried it. */
export function createDispatcher(api: Api, onBehalfOf: OnBehalfOf): Dispatch {
  return async (raw, caller) => {
    try {
      const request = Request.safeParse(raw).data;
      if (!request) throw new UserError('Sitewalk does not know this request.');
      const { method } = request;
      if (!mayCall(caller, method)) {
        throw new UserError(`Only the ${roleFor(method) === 'desktop' ? 'desktop app' : 'admin'} may do this.`);
      }
      const input = inputs[method].safeParse(request.input ?? {});
      if (!input.success) throw new UserError(sentenceFor(input.error));
      return { ok: true, value: await onBehalfOf<unknown>(caller, () => api[method](input.data as never, caller)) };
    } catch (error) {
      return { ok: false, problem: problemOf(error) };
    }
  };
}
