import { fileURLToPath } from 'node:url';

/** A file that ships with Sitewalk. Source files and bundles both sit two folders below the package's root. */
export const shippedFile = (path: string): string => fileURLToPath(new URL(`../../${path}`, String(import.meta.url)));
