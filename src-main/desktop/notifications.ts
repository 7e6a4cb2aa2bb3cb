import { app, type BrowserWindow, Notification } from 'electron';

const MAX_RETAINED_COUNT = 100;

/**
 * Electron holds a shown notification weakly, and a collected one emits no click. They are not released on `close`,
 * because Windows emits that when a notification moves to the Action Center, where it can still be clicked.
 */
const retainedNotifications: Notification[] = [];

function requestAttention(window: BrowserWindow, isUrgent: boolean): void {
  if (app.dock) app.dock.bounce(isUrgent ? 'critical' : 'informational');
  else if (!window.isDestroyed()) window.flashFrame(true);
}

/** Where the system shows no notification, as for an unsigned Mac build, the dock or taskbar icon signals instead. */
export function showNotification(
  window: BrowserWindow,
  { title, message, urgent = false }: { title: string; message: string; urgent?: boolean },
  onClick: () => void,
): void {
  if (!Notification.isSupported()) {
    requestAttention(window, urgent);
    return;
  }
  const notification = new Notification({ title, body: message });
  if (retainedNotifications.push(notification) > MAX_RETAINED_COUNT) retainedNotifications.shift();
  notification.on('click', onClick);
  notification.on('failed', () => requestAttention(window, urgent));
  notification.show();
}
