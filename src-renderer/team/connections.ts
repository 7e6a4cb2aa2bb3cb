import type { Connection } from '../../src-shared/team/servers.ts';
import type { Tone } from '../ui/labels.ts';

export const CONNECTIONS: Record<Connection, { label: string; tone: Tone }> = {
  connecting: { label: 'Connecting', tone: 'plain' },
  open: { label: 'Connected', tone: 'good' },
  lost: { label: 'Reconnecting', tone: 'warn' },
  refused: { label: 'Key refused', tone: 'bad' },
};
