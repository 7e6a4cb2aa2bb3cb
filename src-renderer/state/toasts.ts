import { create } from 'zustand';
import { messageOf } from '../../src-shared/user-error.ts';

const GOOD_NEWS_MS = 4_000;
const UNDO_TIMEOUT_MS = 15_000;

export interface Toast {
  id: number;
  tone: 'good' | 'bad';
  text: string;
  undo?(): Promise<unknown>;
}

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.id !== id) }));
}

/** Bad news stays until it is dismissed. */
export function toast(tone: Toast['tone'], text: string): void {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((other) => other.text !== text), { id, tone, text }],
  }));
  if (tone === 'good') setTimeout(() => dismissToast(id), GOOD_NEWS_MS);
}

/** Reports a completed action, with an Undo button that calls `undo`. */
export function showUndoToast(text: string, undo: () => Promise<unknown>): void {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { id, tone: 'good', text, undo }] }));
  setTimeout(() => dismissToast(id), UNDO_TIMEOUT_MS);
}

export const toastError = (error: unknown): void => toast('bad', messageOf(error));
