import { shippedFile } from '../store/paths.ts';

export const UI_FOLDER = shippedFile('dist/renderer');

/** Sent with the interface by both the server and the desktop app. */
export const UI_HEADERS = {
  'content-security-policy':
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  // The server's key is part of the page's address.
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};
