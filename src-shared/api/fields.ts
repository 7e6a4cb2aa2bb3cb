import { z } from 'zod';
import { MAX_LIST_BYTES } from '../defaults.ts';
import { Access } from '../settings.ts';
import { TableView } from '../tables.ts';

/** The largest request is a URL list in base64. */
export const MAX_MESSAGE_BYTES = Math.ceil(MAX_LIST_BYTES / 3) * 4 + 1_000;

export const nothing = z.object({});
export const one = z.object({ id: z.uuid() });
export const text = z.string().trim().min(1).max(16_000);
export const base64 = z.string().max(MAX_MESSAGE_BYTES);
export const oneUrl = one.extend({ url: text });
export const oneSegment = one.extend({ segment: text.optional() });
/** `base` is the earlier audit, which the `changes` table needs. */
export const oneView = one.extend({ view: TableView, base: z.uuid().optional() });
export const credentials = Access.pick({
  basicAuth: true,
  cookies: true,
  cookieAttributes: true,
  headers: true,
  host: true,
}).optional();
/** Chosen by the caller, so that it can cancel a request that has not answered yet. */
export const ticket = z.string().max(100);

/** How a file reached the user. */
export type Delivery = { kind: 'saved'; name: string } | { kind: 'download'; href: string } | { kind: 'cancelled' };
