/** A crawled address may have any scheme, and others could start programs. */
export const isWebUrl = (url: string): boolean => /^https?:\/\//i.test(url);

export function openInBrowser(url: string): void {
  if (isWebUrl(url)) open(url, '_blank', 'noreferrer');
}
