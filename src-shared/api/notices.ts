import { z } from 'zod';
import { nothing } from './fields.ts';

/** A report that a file of the workspace was damaged, and what was done about it. */
export const WorkspaceNotice = z.object({
  id: z.uuid(),
  createdAt: z.iso.datetime(),
  message: z.string(),
  isAdminOnly: z.boolean(),
});
export type WorkspaceNotice = z.infer<typeof WorkspaceNotice>;

export const noticesInputs = {
  'notices.list': nothing,
  'notices.dismiss': z.object({ ids: z.array(z.uuid()) }),
} as const;

export interface NoticesOutputs {
  'notices.list': WorkspaceNotice[];
}

/** The list has changed. It is not attached, since it differs by role. */
export type NoticesEvent = { type: 'notices' };
