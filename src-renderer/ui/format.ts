import { capitalised } from '../../src-shared/words.ts';

const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });

export const count = (value: number): string => WHOLE.format(value);

export const total = (counts: Record<string, number>): number =>
  Object.values(counts).reduce((sum, value) => sum + value, 0);

/** Tenths only where they still matter. */
export const decimal = (value: number): string => (value < 100 ? TENTHS : WHOLE).format(value);

const PRECISE = new Intl.NumberFormat('en', {
  maximumSignificantDigits: 4,
  maximumFractionDigits: 2,
  roundingPriority: 'morePrecision',
});

/** For a figure of unknown scale, such as a rate of clicks. */
export const precise = (value: number): string => PRECISE.format(value);

export const compact = (value: number): string => COMPACT.format(value);

/** Between the figures as they are shown, so that it adds up. */
export function difference(before: number, after: number): string {
  const change = Math.round(after) - Math.round(before);
  return change === 0 ? 'no change' : `${change > 0 ? '+' : '−'}${count(Math.abs(change))}`;
}

export const day = (iso: string): string => DAY.format(new Date(iso));

export const moment = (iso: string): string => MOMENT.format(new Date(iso));

export const clock = (iso: string): string => CLOCK.format(new Date(iso));

export const milliseconds = (ms: number): string => `${count(ms)} ms`;

export function fileSize(bytes: number): string {
  if (bytes < 1_000) return `${bytes} B`;
  return bytes < 1_000_000 ? `${decimal(bytes / 1_000)} KB` : `${decimal(bytes / 1_000_000)} MB`;
}

/** `client-error` as "Client error". */
export const words = (id: string): string => capitalised(id.replace(/[-_]/g, ' '));

/** The path alone for a URL of the audited origin. Any other stays whole, since its scheme or host may be the fault. */
export function shortUrl(url: string, siteUrl: string): string {
  const { origin } = new URL(siteUrl);
  return url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
}

/** The same for each URL in a text. */
export const shortUrlsIn = (text: string, siteUrl: string): string =>
  linesOf(text)
    .map((line) => ` ${line}`.replaceAll(` ${new URL(siteUrl).origin}/`, ' /').slice(1))
    .join('\n');

export const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** A URL of the site as people type one: whole, without its scheme, or as a path. */
export function absoluteUrl(typed: string, siteUrl: string): string {
  const text = typed.trim();
  const { protocol, hostname } = new URL(siteUrl);
  const startsWithHost = text.replace(/^www\./, '').startsWith(hostname.replace(/^www\./, ''));
  const url = URL.parse(startsWithHost ? `${protocol}//${text}` : text, siteUrl);
  return url?.href.replace(/#.*/, '') ?? text;
}
