import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { ExportProgress } from '../../src-shared/api/exports.ts';
import type { Delivery } from '../../src-shared/contract.ts';
import { call, newTicket } from '../api/client.ts';
import { receiveFile } from '../api/files.ts';

const POLL_MS = 250;

export interface RunningExport extends ExportProgress {
  ticket: string;
}

/** By the place that started each, and not in a component: an export goes on while the user looks elsewhere. */
export const useExports = create<Record<string, RunningExport | undefined>>(() => ({}));

/** Whether this user's Excel expects semicolons. */
export const useSemicolons = create(persist(() => ({ semicolons: false }), { name: 'csv' }));

export async function runExport<Result extends Delivery>(
  place: string,
  start: (job: { ticket: string; semicolons: boolean }) => Promise<Result>,
): Promise<Result> {
  const ticket = newTicket();
  useExports.setState({ [place]: { ticket, done: 0, total: 0 } });
  const poll = async () => {
    const progress = await call('exports.progress', { ticket }).catch(() => null);
    if (progress && useExports.getState()[place]?.ticket === ticket)
      useExports.setState({ [place]: { ticket, ...progress } });
  };
  const timer = setInterval(poll, POLL_MS);
  try {
    const delivery = await start({ ticket, ...useSemicolons.getState() });
    receiveFile(delivery);
    return delivery;
  } finally {
    clearInterval(timer);
    useExports.setState({ [place]: undefined });
  }
}
