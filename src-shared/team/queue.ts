import { z } from 'zod';
import type { Problem } from '../user-error.ts';

const MAX_CAPACITY = 4_096;
const LEAST_USUAL_CAPACITY = 8;

/** What the admin decides about the computer that crawls. */
export const ServerSettings = z.object({
  /** In threads. Null follows the processors. */
  capacity: z.int().min(1).max(MAX_CAPACITY).nullable().default(null),
  /** Kept for people who read results. Crawls never get them. */
  reserved: z.int().min(0).max(MAX_CAPACITY).default(1),
  concurrent: z.boolean().default(false),
  maxPages: z.int().min(1).nullable().default(null),
  maxMinutes: z.number().positive().nullable().default(null),
  /** Whether users may reach the server's own network, and use proxies and remote browsers. */
  ownNetwork: z.boolean().default(false),
  /** Names and addresses on that network that users may audit all the same. */
  allowedHosts: z.array(z.string().trim().min(1).max(300)).max(200).default([]),
});
export type ServerSettings = z.infer<typeof ServerSettings>;

export const capacityOf = ({ capacity }: ServerSettings, processors: number): number =>
  capacity ?? Math.max(processors, LEAST_USUAL_CAPACITY);

/** The least and the most threads to reserve for this many people. */
export function suggestedReserve(people: number): [number, number] {
  if (people <= 1) return [1, 1];
  const least = Math.ceil(people / 4) + 1;
  return [least, least + 1];
}

export interface Wait {
  reason: string;
  /** With this many threads or fewer, it would start now. */
  fitsNow: number;
}

export interface QueuedAudit {
  id: string;
  site: string;
  threads: number;
  chrome: boolean;
  /** The name of the key that asked for it. */
  by: string;
  scheduled: boolean;
  queuedAt: string;
  /** Where it gets less than was asked for. */
  notes: string[];
  /** Null once it runs. */
  wait: Wait | null;
}

/** An audit whose turn came, and that could not begin. */
export interface FailedStart {
  id: string;
  site: string;
  at: string;
  problem: Problem;
}

export interface QueueView {
  capacity: number;
  reserved: number;
  /** Neither reserved nor in use. */
  free: number;
  concurrent: boolean;
  /** Set while audits hold every thread that crawls may have. */
  warning: string | null;
  /** Running and waiting ones; the latter in their order. */
  audits: QueuedAudit[];
  failures: FailedStart[];
}

/** The answer to starting or resuming an audit. */
export interface Placement {
  id: string;
  wait: Wait | null;
  warnings: string[];
}
