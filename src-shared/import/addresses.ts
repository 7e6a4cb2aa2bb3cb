export const FULL = /^https?:\/\/[^\s/]/i;
/** example.com/page, with no scheme. A bare file name such as export.csv is none. */
const BARE =
  /^(?![^/]+\.(csv|xlsx?|txt|html?|php|pdf)$)(localhost|([\p{L}\d-]+\.)+\p{L}{2,}|\d+(\.\d+){3})(:\d+)?(\/|$)/iu;

export const isUrl = (cell: string): boolean => FULL.test(cell) || BARE.test(cell);
export const isPath = (cell: string): boolean => /^\/(?!\/)/.test(cell);
export const isUrlOrPath = (cell: string): boolean => isUrl(cell) || isPath(cell);

export const URL_HEADING = /^(urls?|address|(top |landing )?pages?|page url|full url|loc|links?)$/i;
