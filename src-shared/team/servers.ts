import type { Caller } from '../roles.ts';
import type { QueueView } from './queue.ts';

export interface Space {
  freeBytes: number;
  totalBytes: number;
}

export interface MachineStatus {
  version: string;
  caller: Caller;
  queue: QueueView;
  processors: number;
  memory: Space;
  disk: Space;
}

/** `refused`: the server is there, but does not accept the key. */
export type Connection = 'connecting' | 'open' | 'lost' | 'refused';

export interface RegisteredServer {
  id: string;
  name: string;
  /** Without the key. */
  origin: string;
  connection: Connection;
  /** Null unless it is connected. */
  status: MachineStatus | null;
}

export interface UserKey {
  id: string;
  name: string;
  createdAt: string;
  usedAt: string | null;
}
