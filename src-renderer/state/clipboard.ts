import { toast } from './toasts.ts';

/** `what` names the text in the confirmation. Works also over plain HTTP, where a page has no `navigator.clipboard`. */
export function copy(text: string, what: string): void {
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', fill, { capture: true });
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill, { capture: true });
  if (copied) toast('good', `${what} copied`);
  else toast('bad', 'The browser did not allow copying.');
}
