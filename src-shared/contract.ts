import type { z } from 'zod';
import { type ExportsOutputs, exportsInputs } from './api/exports.ts';
import { type JobsOutputs, jobsInputs } from './api/jobs.ts';
import { type MapOutputs, mapInputs } from './api/map.ts';
import { type NoticesEvent, type NoticesOutputs, noticesInputs } from './api/notices.ts';
import { type ResultsOutputs, resultsInputs } from './api/results.ts';
import { type TeamEvent, type TeamOutputs, teamInputs } from './api/team.ts';
import { type WorkspaceEvent, type WorkspaceOutputs, workspaceInputs } from './api/workspace.ts';
import type { Caller } from './roles.ts';
import type { Problem } from './user-error.ts';

export { type Delivery, MAX_MESSAGE_BYTES } from './api/fields.ts';
export type { AppState } from './api/workspace.ts';

/** Every request the interface can make. No method takes the path of a file to read or write. roles.ts says who may call each. */
export const inputs = {
  ...workspaceInputs,
  ...resultsInputs,
  ...mapInputs,
  ...exportsInputs,
  ...jobsInputs,
  ...teamInputs,
  ...noticesInputs,
} as const;

/** All of it survives JSON. A method that is not listed answers nothing. */
type Outputs = WorkspaceOutputs &
  ResultsOutputs &
  MapOutputs &
  ExportsOutputs &
  JobsOutputs &
  TeamOutputs &
  NoticesOutputs;

export type Method = keyof typeof inputs;
export type Input<M extends Method> = z.input<(typeof inputs)[M]>;
// biome-ignore lint/suspicious/noConfusingVoidType: it becomes the type of a promise.
export type Output<M extends Method> = M extends keyof Outputs ? Outputs[M] : void;
export type Api = { [M in Method]: (input: z.output<(typeof inputs)[M]>, caller: Caller) => Promise<Output<M>> };

export type Reply = { ok: true; value?: unknown } | { ok: false; problem: Problem };

export type AppEvent =
  | WorkspaceEvent
  | TeamEvent
  | NoticesEvent
  /** What a registered server has sent to the desktop app. */
  | { type: 'relayed'; server: string; event: AppEvent };

/** What the interface needs of IPC or a WebSocket. */
export interface Transport {
  request(request: { method: Method; input: unknown }): Promise<Reply>;
  subscribe(listener: (event: AppEvent) => void): void;
}

/** From the server to a browser. */
export type SocketMessage = { id: number; reply: Reply } | { event: AppEvent };
