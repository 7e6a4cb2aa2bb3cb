import type { AppEvent } from '../../src-shared/contract.ts';
import { isDesktop } from '../api/client.ts';
import { go, hrefs, useRoute } from './route.ts';
import { toast } from './toasts.ts';

/** Null where this page has no say: the desktop app notifies by itself, and plain HTTP pages may not. */
export const notificationPermission = (): NotificationPermission | null =>
  isDesktop || !isSecureContext || !('Notification' in window) ? null : Notification.permission;

export function announce({ id, title, message, urgent }: Extract<AppEvent, { type: 'alert' }>): void {
  // The audit's own screen says it already.
  if (useRoute.getState().id !== id) toast(urgent ? 'bad' : 'good', urgent ? `${title}. ${message}` : title);
  if (notificationPermission() === 'granted' && (urgent || !document.hasFocus())) {
    new Notification(title, { body: message }).onclick = () => {
      window.focus();
      go(hrefs.audit(id));
    };
  }
}
